import fc from 'fast-check';
import { openScene } from '../../../app/formats/open.ts';
import { summarise } from '../../../app/project/summary.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { fileWith } from '../../support/files.ts';
import { converted, expectClose } from '../../support/formats.ts';
import { ply } from '../../support/ply.ts';
import { asPly, geoKeys, lasOf, plyAt, record } from '../points/support.ts';

test('a survey 2,000 km wide keeps its millimetres, however it is cut and moved', () => {
  const stored = fc.integer({ min: -1e9, max: 1e9 });
  return fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(stored, stored, stored), { minLength: 1, maxLength: 30 }),
      fc.integer({ min: -180, max: 180 }),
      fc.boolean(),
      async (points, degrees, isText) => {
        const world = points.map(([x, y, z]) => [5e5 + x / 1000, 4e6 + y / 1000, z / 1000]);
        const outside = [5e5, 6e6, 0];
        const [name, contents] = isText
          ? ['a.csv', `x,y,z\n${[outside, ...world].join('\n')}`]
          : [
              'a.las',
              lasOf(
                0,
                [[0, 2e9, 0], ...points].map((point) => record(0, point)),
              ),
            ];
        const crop = { min: [-1e7, -1e7, -1e7], max: [1e7, 5.5e6, 1e7] };
        const edits = { cut: { crop }, rotate: [0, 0, degrees], translate: [0.001, -7, 1e5] };
        const { values } = await asPly(name, contents, edits);
        const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
        expectClose(
          values.x,
          world.map(([x, y]) => cos * x - sin * y + 0.001),
        );
        expectClose(
          values.y,
          world.map(([x, y]) => sin * x + cos * y - 7),
        );
        expectClose(
          values.z,
          world.map(([, , z]) => z + 1e5),
        );
      },
    ),
    { numRuns: 20 },
  );
});

const SURVEY = [
  'Name,Y,X,Z,Class,GPS time,Höhe über Grund,NormalX,NormalY,NormalZ,R,G,B,Class,scale_0,Gap',
  'A,4200020.001,500010.123,30.5,2,123456789.000001,-3,1,0,0,1,0,0,300,1,',
  'B,4200021.002,500011.456,31.5,6,123456789.000002,4,0,0,1,0,1,1,5,2,0.1',
].join('\n');

test('a text cloud keeps each column of numbers, and names the rest', async () => {
  const { values, types, notes, path } = await asPly('a.csv', SURVEY);
  expect(values).toEqual({
    ...{ x: [500010.123, 500011.456], y: [4200020.001, 4200021.002], z: [30.5, 31.5] },
    ...{ nx: [1, 0], ny: [0, 0], nz: [0, 1], red: [1, 0], green: [0, 1], blue: [0, 1] },
    ...{ Class: [2, 6], GPS_time: [123456789.000001, 123456789.000002], Class_14: [300, 5] },
    ...{ Hohe_uber_Grund: [-3, 4], column_15: [1, 2], Gap: [NaN, 0.1] },
  });
  expect(types).toMatchObject({ nx: 'float', red: 'float', Class: 'uchar', Gap: 'double' });
  expect(notes).toMatch(/^\S+ dropped "Name": only columns of single numbers are kept$/);
  expect([...(await openScene(path)).scene.colours]).toEqual([255, 0, 0, 0, 255, 255]);
});

test('normals turn with the points, and are neither moved nor stretched', async () => {
  const { values } = await asPly('a.csv', SURVEY, {
    rotate: [0, 0, 90],
    scale: 3,
    translate: [5, 5, 5],
  });
  expectClose([...values.nx, ...values.ny, ...values.nz], [0, 0, 1, 0, 0, 1]);
});

test('the result opens upright and from the same side, and stays so when it is turned', async () => {
  const input = fileWith('a.xyz', '1 2 3\n4 6 3.5\n-2 5 4\n');
  const { path } = await converted(input, 'a.ply');
  const [before, after] = await Promise.all([input, path].map((each) => openScene(each)));
  const camerasOf = ({ scene }) => composeShot(scene, {}).view.cameras;
  expect(camerasOf(after)).toEqual(camerasOf(before));
  const turned = await converted(path, 'b.ply', { rotate: [0, 0, 30] });
  expect(summarise(await openScene(turned.path))).toMatchObject({ up: [0, 0, 1], axes: 'RFU' });
});

test('a PLY that is moved keeps its properties and their types', async () => {
  const rows = [{ x: 0.5, y: 2, z: 3, label: -5, quality: 0.25 }];
  const contents = ply(rows, { types: { label: 'short' }, comments: ['from a scanner'] });
  const { values, types, head } = await asPly('a.ply', contents, { translate: [5e6, 0.001, 0] });
  expect(values).toEqual({ x: [5000000.5], y: [2.001], z: [3], label: [-5], quality: [0.25] });
  expect([types.label, types.quality]).toEqual(['short', 'float']);
  expect(head).toMatch(/comment from a scanner\ncomment Vertical axis: 0 -1 0\n/);
});

test('a coordinate system is no longer claimed once the points have moved', async () => {
  const contents = lasOf(0, [record(0, [1, 2, 3])], {
    records: [geoKeys([1024, 1], [3072, 2154])],
  });
  const { head } = await asPly('a.las', contents, { translate: [1, 0, 0] });
  expect(head).toContain('comment Before it was moved: Coordinate system: EPSG:2154\n');
});

test('Blender gets Z up, and a wide survey near zero', async () => {
  const wide = 'x,y,z,class\n500000,5400000,16,1\n520000,5420000,32,2\n500000,5400016,16,3\n';
  const { values, notes } = await asPly('a.csv', wide, { for: 'blender' });
  expect(notes).toMatch(/500000,5400016,16 was moved to zero/);
  expect(values).toMatchObject({ x: [0, 20000, 0], z: [0, 16, 0], class: [1, 2, 3] });

  const input = fileWith('a.ply', ply([{ x: 1, y: 2, z: 3 }]));
  const turned = plyAt((await converted(input, 'a.ply', { for: 'blender' })).path);
  expect(turned.values).toEqual({ x: [1], y: [3], z: [-2] });
});
