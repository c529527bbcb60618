import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../app/core/random.ts';
import { State } from '../../app/core/view.ts';
import { openTogether, withProject } from '../../app/formats/open-together.ts';
import { openScene } from '../../app/formats/open.ts';
import { colouring, marking, settingOrigin } from '../../app/project/commands.ts';
import { convertFiles } from '../../app/project/convert-files.ts';
import { exportSize } from '../../app/project/export-size.ts';
import { exportProject } from '../../app/project/export.ts';
import { History } from '../../app/project/history.ts';
import { perform, together } from '../../app/project/project.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { NEUTRAL } from '../../app/scene/grade.ts';
import { transformOf } from '../../app/scene/transform.ts';
import { draw, maxDifference, psnr } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { expectClose, savedAsPly, worldPositions } from '../support/formats.ts';
import { ply, splatRow } from '../support/ply.ts';
import { randomCommand, twoScans } from '../support/projects.ts';
import { splatsOf } from '../support/splats.ts';

const size = { width: 64, height: 48 };
const CAMERA = { eye: [1, -1.5, -4], target: [0, 0, 0], up: [0, -1, 0], near: 0.01, size };
const pictureOf = (scene) => drawReference(scene, size, composeShot(scene, CAMERA).view);
const after = ({ project }, ...commands) => perform(project, together(commands))[0];
const placing = (placement, object = 0) => ({
  type: 'place',
  object,
  transform: transformOf(placement),
});

async function exported(opened, project, name = 'out.ply', options = {}) {
  const path = join(folderWith(), name);
  const notes = await exportProject(opened, project, path, options);
  return { path, notes, scene: (await openScene(path)).scene };
}

test.each([1, 2, 3, 4, 5, 6])("an export's picture is the project's (%d)", async (seed) => {
  const { opened } = await twoScans();
  const [history, random] = [new History(opened.project), seededRandom(seed)];
  for (let step = 0; step < 30; step++) history.run(randomCommand(history.project, opened, random));
  history.run({ type: 'hide', object: 0 });
  const shown = withProject(opened, history.project).scene;
  const { scene } = await exported(opened, history.project);
  expect(maxDifference(pictureOf(scene), pictureOf(shown))).toBeLessThanOrEqual(1);
  expect(psnr(pictureOf(shown), pictureOf(opened.scene))).toBeLessThan(25);
  if (seed === 1) expect(psnr(await draw(shown, CAMERA), pictureOf(scene))).toBeGreaterThan(50);
});

test('the crop is exact for an object that is turned freely', async () => {
  const at = [
    [1, 0, 0],
    [0.7, 0.7, 0],
    [0.7, -0.7, 0],
    [0, 1, 0],
  ];
  const opened = await openTogether([await savedAsPly(splatsOf(at.map((each) => ({ at: each }))))]);
  const crop = { min: [0.5, 0.5, -1], max: [0.9, 0.9, 1] };
  const project = after(opened, placing({ rotate: [0, 0, 45] }), { type: 'cut', cut: { crop } });
  const { scene, notes } = await exported(opened, project);
  expectClose(worldPositions(scene), [Math.SQRT1_2, Math.SQRT1_2, 0]);
  expect(notes).toEqual(['kept 1 of 4 splats']);
});

test.each(['blender', 'blender-lean'])(
  "for %s, the origin is Blender's and up is Z",
  async (program) => {
    const at = [
      [9, 4, 2],
      [10, 4, 2],
    ];
    const opened = await openTogether([
      await savedAsPly(splatsOf(at.map((each) => ({ at: each, scale: [1, 1, 1] })))),
    ]);
    const project = after(opened, settingOrigin(opened.project, at[0]).command, {
      type: 'stand',
      up: [1, 0, 0],
    });
    const { path, scene } = await exported(opened, project, 'out.ply', { for: program });
    expectClose(worldPositions(scene), [0, 0, 0, 0, 0, 1]);
    expect(readFileSync(path, 'latin1').match(/^property/gm)).toHaveLength(
      program === 'blender' ? 62 : 14,
    );
  },
);

test("one file that has not been moved keeps its rows' other properties", async () => {
  const rows = [1, 2, 3].map((x) => splatRow({ x, label: 7 * x }));
  const opened = await openTogether([fileWith('in.ply', ply(rows))]);
  const project = after(opened, marking(opened.project, 0, Uint8Array.of(0, 1, 0), State.HIDDEN));
  const { path, scene, notes } = await exported(opened, project);
  expect([scene.count, notes[0]]).toEqual([2, 'left out what is hidden of "in.ply"']);
  expect(readFileSync(path, 'latin1')).toMatch('property float label');
});

test('points keep their columns when moved, and their colours when joined and graded', async () => {
  const path = fileWith('a.csv', 'x,y,z,red,green,blue,class\n500001,2,3,200,100,0,6\n');
  const opened = await openTogether([path, path]);
  const project = after(opened, placing({ rotate: [0, 0, 90], translate: [0, -500000, 0] }));
  const alone = await exported(opened, project, 'out.ply', { only: 0 });
  expectClose(worldPositions(alone.scene), [-2, 1, 3]);
  expect(readFileSync(alone.path, 'latin1')).toMatch(/property \w+ class/);

  const greying = colouring(1, { ...NEUTRAL, saturation: 0 }, opened.scene.parts[1]);
  const both = await exported(opened, after(opened, greying));
  expect([...both.scene.colours]).toEqual([200, 100, 0, 114, 114, 114]);
  expect(both.notes).toContain('dropped "class"');
});

test('the size is known beforehand', async () => {
  const { opened } = await twoScans(1500);
  const project = after(opened, { type: 'cut', cut: { minOpacity: 0.3 } });
  for (const [name, options] of [
    ['a.ply', {}],
    ['a.ply', { for: 'blender' }],
    ['a.ply', { for: 'blender-lean', only: 1 }],
    ['a.compressed.ply', { shDegree: 2 }],
    ['a.splat', { decimate: '50%' }],
    ['a.glb', {}],
  ]) {
    const { path, scene } = await exported(opened, project, name, options);
    const { count, bytes, isExact } = exportSize(opened, project, name, options);
    expect([name, count, isExact]).toEqual([name, scene.count, true]);
    expect(Math.abs(bytes - statSync(path).size)).toBeLessThan(4000);
  }
});

test('flags give the same whether they are applied at once or kept in a project', async () => {
  const { a, b, folder } = await twoScans();
  const flags = {
    cut: { crop: { min: [-1, -1, -1], max: [0.5, 1, 0.8] }, maxSize: 0.15 },
    ...{ rotate: [10, 20, 30], scale: 1.2, translate: [0.1, 0, 0], removeFloaters: true },
  };
  const [direct, project, later] = ['1.ply', 'p.vitrail', '2.ply'].map((name) =>
    join(folder, name),
  );
  await convertFiles([a, b], direct, flags);
  await convertFiles([a, b], project, flags);
  await convertFiles([project], later);
  const [first, second] = await Promise.all([direct, later].map((path) => openScene(path)));
  expect(first.scene.count).toBeLessThan(300);
  expectClose(worldPositions(second.scene), worldPositions(first.scene), 1e-5);
  expectClose(second.scene.harmonics, first.scene.harmonics, 1e-5);
});

test('what cannot be written is refused, or left out with a note', async () => {
  const { a, folder } = await twoScans();
  const [out, cloud] = [join(folder, 'out.ply'), fileWith('a.xyz', '1 2 3\n')];
  await expect(convertFiles([a, cloud], out)).rejects.toThrow('both splats and points');
  await expect(convertFiles([a, cloud], a, { overwrite: true })).rejects.toThrow(
    'one of the inputs',
  );
  await expect(convertFiles([a], `${out}.vitrail`, { shDegree: 0 })).rejects.toThrow('--sh-degree');
  await expect(convertFiles(['demo:tiles'], `${out}.vitrail`)).rejects.toThrow('cannot hold a map');
  expect(await convertFiles([a, 'demo:triangle'], out)).toEqual([
    `${out}: left out "demo:triangle", which is a mesh`,
  ]);
  await expect(convertFiles([a, a], out)).rejects.toThrow('give --overwrite');
});
