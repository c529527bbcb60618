import { writeFileSync } from 'node:fs';
import { exportShown } from '../../app/formats/convert/export-shown.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import { cloudsIn, editsFor } from '../../app/project/edits.ts';
import { objectsOf } from '../../app/scene/group.ts';
import { findSubject } from '../../app/scene/subject.ts';
import { fileWith } from '../support/files.ts';
import { expectClose, worldPositions } from '../support/formats.ts';

const tile = (name, west) => {
  const rows = Array.from(
    { length: 100 },
    (_, i) => `${west + (i % 10) / 1e4},${48 + Math.floor(i / 10) / 1e4},30`,
  );
  return fileWith(name, `lon,lat,z\n${rows.join('\n')}`);
};

/** Two tiles side by side, and the exports of both opened together again. */
async function exported(project, isSavedOver) {
  const opened = await openTogether([tile('w.csv', 2), tile('e.csv', 2.001)]);
  const { scene, sources, paths } = opened;
  if (isSavedOver) for (const path of paths) writeFileSync(path, '');
  const whole = { objects: objectsOf(scene), cut: {}, ...project };
  for (const each of cloudsIn(scene)) {
    const source = sources[each.object];
    const edits = editsFor(whole, findSubject(scene), each, source);
    await exportShown(source, each.cloud, `${source.path}.ply`, edits, {});
  }
  const again = await openTogether(paths.map((path) => `${path}.ply`));
  return [scene, again.scene].map(({ parts }) => parts.map((part) => [...worldPositions(part)]));
}

describe.each([false, true])('tiles in degrees, saved over: %s', (isSavedOver) => {
  test('each export holds what the box held of it, in its place', async () => {
    const crop = { min: [-99, -99, 0], max: [70, 99, 99] };
    const [[, shown], [, written]] = await exported({ cut: { crop } }, isSavedOver);
    const inBox = shown.filter((_, at) => shown[at - (at % 3)] <= 70);
    expect(inBox.length).toBe(3 * 40);
    expectClose(written, inBox, 1e-3);
  });

  test('levelled, they still meet', async () => {
    const gapsOf = ([west, east]) =>
      [0, 27, 297].map((at) => Math.hypot(...[0, 1, 2].map((k) => east[at + k] - west[27 + k])));
    const [shown, written] = await exported({ up: [0.2, 0, 1] }, isSavedOver);
    expectClose(gapsOf(written), gapsOf(shown), 1e-3);
    expect(Math.abs(written[1][2] - shown[1][2])).toBeGreaterThan(1);
  });
});
