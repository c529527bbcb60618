import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { mat3, quat } from 'gl-matrix';
import { combineScenes } from '../../../app/scene/group.ts';
import { countOf } from '../../../app/project/kinds/kinds.ts';
import { SH_C0 } from '../../../app/scene/splats.ts';
import { expectNear } from '../../support/draw.ts';
import { fileWith } from '../../support/files.ts';
import { converted } from '../../support/formats.ts';
import { vitrail } from '../../support/vitrail.ts';
import { fuzz } from '../../support/fuzz.ts';
import { rounded } from '../mesh/support.ts';
import { Fixture } from './fixture.ts';

const KHR = 'KHR_gaussian_splatting';

/** One splat at (1, 2, 3). Its first band is 1 for red along -y, green along z, blue along -x. */
function oneSplat(changes = {}, settings = {}, prefix = `${KHR}:`) {
  const fixture = new Fixture();
  const primitive = Object.assign(fixture.mesh([1, 2, 3]), {
    mode: 0,
    extensions: { [KHR]: settings },
  });
  const attributes = {
    ...{ ROTATION: [0, 0, 0, 1], SCALE: [1, 2, 3], OPACITY: [0.5], SH_DEGREE_0_COEF_0: [7, 8, 9] },
    ...{
      SH_DEGREE_1_COEF_0: [1, 0, 0],
      SH_DEGREE_1_COEF_1: [0, 1, 0],
      SH_DEGREE_1_COEF_2: [0, 0, 1],
    },
    ...changes,
  };
  for (const [name, values] of Object.entries(attributes).filter(([, each]) => each)) {
    const normalized = !Array.isArray(values);
    const key = name === 'COLOR_0' ? name : prefix + name;
    primitive.attributes[key] = fixture.accessor(values, values.length, { normalized });
  }
  return fixture;
}

/** SPZ version 2, written from its layout: one grey splat at (1, 2, 3), of size 1. */
function compressed() {
  const header = Buffer.from(Uint32Array.of(0x5053474e, 2, 1, 12 << 8).buffer);
  const position = [0, 16, 0, 0, 32, 0, 0, 48, 0];
  const rest = [51, 128, 128, 128, 160, 160, 160, 128, 128, 128];
  const spz = gzipSync(Buffer.concat([header, Buffer.from([...position, ...rest])]));
  const fixture = new Fixture();
  const extensions = { [`${KHR}_compression_spz_2`]: { bufferView: fixture.view(spz) } };
  fixture.json.accessors = [{ componentType: 5126, count: 1, type: 'VEC3' }];
  const primitive = { attributes: { POSITION: 0 }, mode: 0, extensions: { [KHR]: { extensions } } };
  fixture.json.meshes = [{ primitives: [primitive] }];
  fixture.json.extensionsRequired = [KHR, `${KHR}_compression_spz_2`];
  return fixture;
}

const centresOf = ({ positions, origin }) =>
  rounded(Array.from(positions, (value, i) => value + origin[i % 3]));
const shapeOf = (rotation, scales) =>
  mat3.fromQuat([], rotation).map((value, i) => value * scales[Math.floor(i / 3)]);
const covarianceOf = (shape) => mat3.multiply([], shape, mat3.transpose([], shape));

test('attributes become a splat that sorts by distance', async () => {
  const { scene, notes } = await oneSplat().open();
  expect(scene).toMatchObject({
    kind: 'splats',
    shDegree: 1,
    axes: 'RUB',
    sortsByDistance: true,
    isLinear: false,
  });
  expect([centresOf(scene), [...scene.scales], [...scene.opacities]]).toEqual([
    [1, 2, 3],
    [1, 2, 3],
    [0.5],
  ]);
  expect([...scene.harmonics]).toEqual([7, 8, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
  expect(notes).toEqual([]);
});

test('quantised attributes and a linear colour space', async () => {
  const changes = {
    ROTATION: Int8Array.of(0, -128, 0, 0),
    SCALE: Uint16Array.of(0, 13107, 65535),
    OPACITY: Uint8Array.of(51),
  };
  const { scene } = await oneSplat(changes, { colorSpace: 'lin_rec709_display' }).open();
  expect(rounded([...scene.rotations, ...scene.scales, ...scene.opacities])).toEqual([
    0, -1, 0, 0, 0, 0.2, 1, 0.2,
  ]);
  expect(scene.isLinear).toBe(true);
});

test('an early draft, with logarithms and COLOR_0', async () => {
  const changes = {
    SCALE: [-1, 0, 1],
    OPACITY: null,
    SH_DEGREE_0_COEF_0: null,
    SH_DEGREE_1_COEF_2: null,
    COLOR_0: [1, 0.5, 0, 0.25],
  };
  const { scene, notes } = await oneSplat(changes, {}, '_').open();
  expect(rounded(scene.scales)).toEqual(rounded([1 / Math.E, 1, Math.E]));
  expect(rounded(scene.harmonics.map((value) => 0.5 + SH_C0 * value))).toEqual([1, 0.5, 0]);
  expect([...scene.opacities]).toEqual([0.25]);
  expect(notes).toEqual([
    expect.stringMatching(/skipped harmonics of degree 1/),
    expect.stringMatching(/logarithms/),
  ]);
});

test("a node's rotation turns the harmonics", async () => {
  const fixture = oneSplat();
  fixture.json.nodes[0].rotation = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const { scene } = await fixture.open();
  expect(centresOf(scene)).toEqual([-2, 1, 3]);
  // A quarter turn about Z takes red's -y to +x, and blue's -x to -y.
  expect(rounded(scene.harmonics)).toEqual([7, 8, 9, 0, 0, 1, 0, 1, 0, -1, 0, 0]);
});

test('any chain of nodes takes the covariance to M C Mt', () => {
  const within = (limit) =>
    fc.integer({ min: -100, max: 100 }).map((value) => (limit * value) / 100);
  const rotations = fc
    .tuple(within(180), within(180), within(180))
    .map((angles) => quat.fromEuler([], ...angles));
  const scales = fc.tuple(within(2), within(2), within(2));
  return fc.assert(
    fc.asyncProperty(rotations, rotations, scales, scales, async (own, rotation, inner, outer) => {
      const fixture = oneSplat({ ROTATION: own });
      fixture.json.nodes = [
        { children: [1], scale: outer },
        { mesh: 0, rotation, scale: inner },
      ];
      const { scene } = await fixture.open();
      const matrix = mat3.multiply([], shapeOf([0, 0, 0, 1], outer), shapeOf(rotation, inner));
      const expected = covarianceOf(mat3.multiply([], matrix, shapeOf(own, [1, 2, 3])));
      expectNear(covarianceOf(shapeOf(scene.rotations, scene.scales)), expected, 1e-3);
      expectNear(
        centresOf(scene),
        [0, 1, 2].map((i) => matrix[i] + 2 * matrix[3 + i] + 3 * matrix[6 + i]),
        1e-3,
      );
    }),
  );
});

test('two far nodes share a primitive and an origin', async () => {
  const fixture = oneSplat();
  fixture.json.nodes = [0.001, 0.002].map((x) => ({ mesh: 0, translation: [5e6 + x, 0, 0] }));
  fixture.json.scenes[0].nodes = [0, 1];
  expect(centresOf((await fixture.open()).scene)).toEqual([5000001.001, 2, 3, 5000001.002, 2, 3]);
});

test('SPZ data is in the coordinates of its node', async () => {
  const fixture = compressed();
  fixture.json.nodes[0].scale = [2, 2, 2];
  const { scene } = await fixture.open();
  expect(scene.axes).toBe('RUB');
  expect([centresOf(scene), rounded(scene.scales), rounded(scene.opacities)]).toEqual([
    [2, 4, 6],
    [2, 2, 2],
    [0.2],
  ]);
});

test('an unknown kernel and a missing attribute are named', async () => {
  await expect(oneSplat({}, { kernel: 'triangle' }).open()).rejects.toThrow(
    /the kernel "triangle"/,
  );
  await expect(oneSplat({ SCALE: null }).open()).rejects.toThrow(/its splats have no SCALE/);
});

test('fuzzed attributes', () => {
  const fixture = oneSplat();
  Object.assign(fixture.json.nodes[0], { scale: [1, 2, 3], translation: [4, 5, 6] });
  return fuzz(fileWith('a.gltf', ''), fixture.text());
});

test('fuzzed SPZ', () => fuzz(fileWith('a.glb', ''), compressed().glb()));

test('a file with splats and triangles gives both, and counts as splats', async () => {
  const fixture = oneSplat();
  const POSITION = fixture.accessor([0, 0, 0, 1, 0, 0, 0, 1, 0], 3);
  fixture.json.meshes[0].primitives.push({ attributes: { POSITION }, extras: 'any' });
  const { scene, path } = await fixture.open();
  expect(scene.parts.map(({ kind }) => kind)).toEqual(['splats', 'mesh']);
  expect(combineScenes([scene, scene]).parts.map(countOf)).toEqual([1, 1, 1, 1]);
  expect(JSON.parse(vitrail(['info', path, '--json']).stdout)).toMatchObject({
    kind: 'splats',
    count: 1,
  });
  expect((await converted(path, 'a.ply')).notes).toMatch(/also has a mesh of 1 triangle,/);
});
