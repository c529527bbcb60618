import {
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { exportShown } from '../../../app/formats/convert/export-shown.ts';
import { openTogether } from '../../../app/formats/open-together.ts';
import { openScene } from '../../../app/formats/open.ts';
import { openerUntil } from '../../../app/formats/thread/open.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import { converted, expectClose, worldPositions } from '../../support/formats.ts';
import { movingParams, npz } from '../../support/npz.ts';
import { ply, splatRow } from '../../support/ply.ts';
import { plyAt } from '../points/support.ts';

let lifetime;
beforeEach(() => (lifetime = new AbortController()));
afterEach(() => lifetime.abort());

const open = (path, options = {}) =>
  openTogether([path], {}, options, openerUntil(lifetime.signal));

async function exported(opened, edits = {}, { shown = opened.scene, job = {} } = {}) {
  const path = join(folderWith(), 'out.ply');
  const before = structuredClone(shown);
  const notes = await exportShown(opened, shown, path, edits, job);
  expect(JSON.stringify(shown)).toBe(JSON.stringify(before));
  expect(readdirSync(dirname(path))).toEqual(['out.ply']);
  return { path, notes: notes.join('\n') };
}

const checkpointAt = (x) =>
  ply([splatRow({ x: 50, label: 1 }), splatRow({ x, label: 2 })], { comments: ['step 7'] });
const CUT = { cut: { crop: { min: [-9, -9, -9], max: [9, 9, 9] } } };
const SURVEY = '1,4200020.001,500010.123,30.5,7\n2,4200021.002,500011.456,31.5,8\n';

test.each([
  ['a.ply', checkpointAt(1), CUT],
  ['a.ply', checkpointAt(1), { rotate: [0, 0, 90] }],
  ['a.csv', SURVEY, { columns: 'id,y,x,z,class' }],
  ['params.npz', npz(movingParams(4)), { frame: 1.5 }],
])('an unchanged %s gives what convert gives: %#', async (name, contents, edits) => {
  const input = fileWith(name, contents);
  const { columns, ...others } = edits;
  const opened = await open(input, { columns });
  const shown = await opened.sceneAt({ seconds: 1.5, fps: 1, trails: true });
  const ours = await exported(opened, others, { shown });
  const theirs = await converted(input, 'out.ply', edits);
  expect(readFileSync(ours.path)).toEqual(readFileSync(theirs.path));
  expect(ours.notes).toBe(theirs.notes.replaceAll(`${theirs.path}: `, ''));
});

const CHANGES = {
  'saved over': (path) => writeFileSync(path, checkpointAt(2)),
  'cut short': (path) => writeFileSync(path, 'ply\n'),
  deleted: (path) => rmSync(path),
  'replaced by one of the same size and date': (path) => {
    const { atime, mtime } = statSync(path);
    writeFileSync(`${path}.new`, checkpointAt(2));
    utimesSync(`${path}.new`, atime, mtime);
    renameSync(`${path}.new`, path);
  },
};

describe.each(Object.keys(CHANGES))('what is shown is written if the file is %s', (change) => {
  test.each([0, 0.2, 0.7])('at %d of the export', async (moment) => {
    const input = fileWith('a.ply', checkpointAt(1));
    const opened = await open(input);
    let isChanged = false;
    const onProgress = (_, fraction) => {
      if (isChanged || fraction < moment) return;
      isChanged = true;
      CHANGES[change](input);
    };
    onProgress('', 0);
    const { path, notes } = await exported(opened, CUT, { job: { onProgress } });
    expectClose(worldPositions((await openScene(path)).scene), [1, 0, 0]);
    expect(notes).toMatch(/a.ply has changed or gone[^]*kept 1 of 2 splats\ndropped "label"$/);
    expect(readFileSync(path, 'latin1')).toContain('comment step 7\n');
  });
});

test('points from memory keep their axes, and say what is lost', async () => {
  const input = fileWith('a.csv', SURVEY);
  const opened = await open(input, { columns: 'id,y,x,z,class' });
  rmSync(input);
  const { path, notes } = await exported(opened, { translate: [0, 0, 1] });
  const { x, y, z } = plyAt(path).values;
  expectClose([x[1], y[1], z[1]], [500011.456, 4200021.002, 32.5]);
  expect(notes).toMatch(/rounded by up to .*\ndropped "id", "class"$/);
});

test("a frame's trails are not written from memory", async () => {
  const input = fileWith('params.npz', npz(movingParams(4)));
  const theirs = await converted(input, 'out.ply', { frame: 2 });
  const opened = await open(input);
  const shown = await opened.sceneAt({ seconds: 2, fps: 1, trails: true });
  expect(shown.count).toBeGreaterThan(opened.scene.count);
  rmSync(input);
  const ours = await exported(opened, { frame: 2 }, { shown });
  expect(readFileSync(ours.path)).toEqual(readFileSync(theirs.path));
});

test('a frame that is added to a folder does not shift the one that is shown', async () => {
  const frame = (x) => ply([splatRow({ x })]);
  const folder = folderWith({ '2.ply': frame(2), '3.ply': frame(3) });
  const opened = await open(folder);
  writeFileSync(join(folder, '1.ply'), frame(1));
  const { path } = await exported(opened, { frame: 0 });
  expect((await openScene(path)).scene.positions[0]).toBe(2);
});

test('an output that exists is left alone', async () => {
  const [opened, output] = [await open('demo:splats'), fileWith('out.ply', 'precious')];
  await expect(exportShown(opened, opened.scene, output, {}, {})).rejects.toThrow('it exists');
});
