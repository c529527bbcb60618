// Splats as programs other than trainers of INRIA's kind write them.
import { readFileSync } from 'node:fs';
import { openScene } from '../../../app/formats/open.ts';
import { baseColourOf } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { converted, expectClose, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { ply, splatRow, without } from '../../support/ply.ts';

const sceneOf = async (...args) => (await openBytes('a.ply', ply(...args))).scene;
const headerOf = (path) => readFileSync(path, 'latin1').split('end_header')[0];

describe('opacity_linear', () => {
  const rows = [0.25, 1.5].map((opacity_linear, x) => splatRow({ x, opacity_linear }));
  const alone = rows.map((row) => without(row, /^opacity$/));
  const input = () => fileWith('in.ply', ply(alone));

  test('is read as it is, and wins over a logit', async () => {
    for (const each of [rows, alone]) expectClose((await sceneOf(each)).opacities, [0.25, 1.5]);
  });

  test('is never below 0, and a splat with none that is finite is skipped', async () => {
    const odd = [-1, NaN, Infinity].map((opacity_linear) => splatRow({ opacity_linear }));
    expectClose((await sceneOf(odd)).opacities, [0]);
  });

  test("is dimmed by Mip-Splatting's filter", async () => {
    const row = splatRow({ opacity_linear: 1.5, filter_3D: 0.75 * Math.exp(-2) });
    expectClose((await sceneOf([row])).opacities, [1.5 * 0.8 ** 3]);
  });

  test.each([{}, { scale: 2 }])('is kept in a PLY, with the edits %j', async (edits) => {
    const { path, notes } = await converted(input(), 'a.ply', edits);
    expectClose((await openScene(path)).scene.opacities, [0.25, 1.5]);
    expect(notes).not.toMatch('widened');
  });

  test('is written only where an opacity passes 1', async () => {
    const cut = { crop: { min: [0, 0, 0], max: [0, 0, 0] } };
    const { path } = await converted(input(), 'a.ply', { cut, scale: 2 });
    expect(headerOf(path)).toMatch(/float opacity\n/);
  });

  test.each([
    ['a.ply', { for: 'blender' }],
    ['a.compressed.ply', {}],
    ['a.spz', {}],
    ['a.splat', {}],
    ['a.glb', {}],
  ])('becomes width in %s %j, with a note', async (name, edits) => {
    const { path, notes } = await converted(input(), name, edits);
    expectClose((await openScene(path)).scene.opacities.toSorted(), [0.25, 1], 1 / 510);
    expect(notes).toMatch('widened 1 splat');
    expect(headerOf(path)).not.toMatch('opacity_linear');
  });

  test('survives damage', () => fuzz(fileWith('a.ply', ''), ply(alone)));
});

describe('nerfstudio', () => {
  const coloured = (white) => [
    { ...without(splatRow(), /^f_dc/), blue: white, red: 0.2 * white, green: 0 },
  ];
  const typed = (type) => ({ types: { red: type, green: type, blue: type } });

  test.each([
    ['Vertical Axis: z', [0, 0, 1]],
    ['Vertical axis: z', [0, 0, -1]],
  ])('is told from Brush: "%s" is %j', async (comment, up) => {
    expect((await sceneOf([splatRow()], { comments: [comment] })).up).toEqual(up);
  });

  test.each([
    ['uchar', 255],
    ['ushort', 65535],
    ['float', 1],
  ])('plain colours may be a %s', async (type, white) => {
    const { harmonics } = await sceneOf(coloured(white), typed(type));
    expectClose(harmonics.map(baseColourOf), [0.2, 0, 1]);
  });

  test('survives damage', () => fuzz(fileWith('a.ply', ''), ply(coloured(255), typed('uchar'))));
});

describe('CloudCompare', () => {
  const rest = Object.fromEntries(Array.from({ length: 9 }, (_, i) => [`f_rest_${i}`, i / 10]));
  const row = splatRow({ x: 1, f_dc_1: 0.5, rot_2: 1, ...rest, label: 7 });
  const resaved = (source) => ({
    ...Object.fromEntries(
      Object.entries(source).map(([name, value]) => [name.replace(/^../, 'scalar_$&'), value]),
    ),
    ...{ red: 1, green: 1, blue: 1 },
  });

  test('splats are the same as before it saved them', async () => {
    expect(await sceneOf([resaved(row)])).toEqual(await sceneOf([row]));
  });

  test('a copy of their rows has the names that other viewers know', async () => {
    const input = fileWith('a.ply', ply([resaved(row)]));
    const { path } = await converted(input, 'b.ply', { shDegree: 0 });
    expect(headerOf(path).match(/\w*(f_dc_0|f_rest|label)/g)).toEqual(['f_dc_0', 'scalar_label']);
  });

  test('a cloud with only some of their fields is points', async () => {
    expect((await sceneOf([resaved(without(row, /^rot/))])).kind).toBe('points');
  });

  test('survives damage', () => fuzz(fileWith('a.ply', ''), ply([resaved(row)])));
});
