// What each submission holds is worked out from its calls, for scenes whose pixels are known.
import { mat4 } from 'gl-matrix';
import { openScene } from '../../app/formats/open.ts';
import { VK } from '../../app/native/vulkan.ts';
import { assembleMesh } from '../../app/scene/mesh-assembly.ts';
import { DEFAULT_NODE } from '../../app/scene/mesh.ts';
import { cloudOf, meshOf, square } from '../reference/support.ts';
import { maxDifference } from '../support/draw.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';
import { drawWithin, size } from '../support/watchdog.ts';

const ON_A_GPU = { splatPath: 'blend', sortOn: 'device' };
const HALVES = { choices: { targetFormat: VK.FORMAT_R16G16B16A16_SFLOAT } };
const PIXELS = size.width * size.height;

const from = (z, more) => ({
  ...{ eye: [0, 0, z], target: [0, 0, z + 1], up: [0, -1, 0], fov: 50, near: 0.01, ipd: 0.001 },
  ...more,
});
const [FAR, CLOSE] = [from(-1e5), from(-0.5)];
const sum = (values) => values.reduce((total, each) => total + each, 0);

const splats = randomSplats(3000);
const [map, mesh] = await Promise.all(
  ['demo:tiles', 'demo:mesh'].map(async (name) => (await openScene(name)).scene),
);

test.each([
  ['splats by blending', splats, ON_A_GPU],
  ['splats on half floats', splats, { ...ON_A_GPU, ...HALVES }],
  ['splats sorted on the host', splats, { splatPath: 'blend', sortOn: 'host' }],
  ['splats by tiles', splats, { splatPath: 'tiles' }, 300_000],
  ['splats in slices', splats, { splatPath: 'blend', sliceSize: 1024, poolBytes: 40_000 }],
  ['points', cloudOf(splats.positions), {}],
  ['a map', map, {}, 3000],
  ['a mesh', mesh, {}],
])('a heavy frame of %s is many submissions, and the same picture', async (_, ...row) => {
  const [scene, options, budget = 30_000] = row;
  const whole = await drawWithin(Infinity, scene, options);
  const split = await drawWithin(budget, scene, options);
  const [few, many] = [whole, split].map(({ sumsOf }) => sumsOf(() => 0).length);
  expect(many).toBeGreaterThan(few + 1);
  for (const eye of [0, 1])
    expect(maxDifference(split.pictures[eye], whole.pictures[eye])).toBeLessThan(2);
});

describe('splats', () => {
  const walls = splatsOf(
    Array.from({ length: 512 }, (_, i) => ({ at: [0, 0, i / 99], scale: [9, 9, 9] })),
  );
  const budget = 64 * 2 * (PIXELS + 16);
  const isDraw = ({ name }) => /^vkCmdDrawIndexed/.test(name);

  test.each([
    ['whole', {}, {}, 512],
    ['in slices', { sliceSize: 256 }, {}, 512],
    ['as a draft', { sliceSize: 256 }, { draftMs: 1000 }, 128],
  ])('drawn %s are split in the frame that jumps into them', async (_, options, draft, least) => {
    const shots = [FAR, FAR, FAR, CLOSE].map((shot) => ({ ...shot, ...draft }));
    const { sumsOf } = await drawWithin(budget, walls, { splatPath: 'blend', ...options }, shots);
    const draws = sumsOf(isDraw);
    expect(Math.max(...draws)).toBe(1);
    expect(sum(draws)).toBeGreaterThanOrEqual(least / 64);
  });

  test('that turn out to be small cost one wait, and those too few to be heavy none', async () => {
    const drawsIn = async (allowed) =>
      (await drawWithin(allowed, walls, ON_A_GPU, [FAR, FAR])).sumsOf(isDraw);
    expect([await drawsIn(budget), await drawsIn(2 ** 29)]).toEqual([[0, 1], [1]]);
  });
});

describe('a clump of points whose discs each cover the picture', () => {
  const CLUMP = 1024;
  const spread = randomSplats(4 * CLUMP).positions.map((value, i) =>
    i % 3 === 2 ? 900 : 900 * value,
  );
  const cloud = (isInClump) =>
    cloudOf(spread.map((value, i) => (isInClump(Math.floor(i / 3)) ? 0 : value)));
  const budget = 3e6;
  const isScatter = ({ name, args }) => name === 'vkCmdDispatch' && args.groupCountY === 1;
  const clusters = (call) => isScatter(call) && call.args.groupCountX;

  test.each([
    ['exactly', {}, {}],
    ['as a draft', { sliceSize: 4000 }, { draftMs: 1000 }],
  ])('is drawn %s a cluster at a time', async (_, options, draft) => {
    const scene = cloud((i) => i < CLUMP);
    const shot = from(-0.5, { pointSize: 8, fov: 1, ...draft });
    const { sumsOf } = await drawWithin(budget, scene, options, [shot]);
    // The clump's are eight, in two rounds of two eyes, and a disc's square is 129 pixels wide.
    expect(sumsOf(clusters).filter(Boolean).length).toBeGreaterThanOrEqual(8 * 4);
  });

  test('is found among the others in any order, and costs nothing from afar', async () => {
    const scene = cloud((i) => i % 4 === 0);
    const most = async (shot) =>
      Math.max(...(await drawWithin(budget, scene, {}, [shot])).sumsOf(clusters));
    expect((await most(CLOSE)) * 32 * 129 ** 2).toBeLessThanOrEqual(budget);
    expect(await most(FAR)).toBe(4 * 32);
    // Beside the eye, they are as near but out of view.
    expect(await most(from(-0.5, { eye: [50, 0, -0.5], target: [50, 0, 1] }))).toBe(4 * 32);
  });
});

describe('a mesh', () => {
  const SHEETS = 600;
  const budget = 200 * PIXELS;
  const sheets = Array.from({ length: SHEETS }, (_, i) => square(i / SHEETS, {}, 9).geometry);
  const joined = (geometries) => ({
    positions: Float32Array.from(geometries.flatMap(({ positions }) => [...positions])),
    indices: Uint32Array.from(
      geometries.flatMap(({ indices }, i) => [...indices].map((index) => 4 * i + index)),
    ),
  });
  const stack = { ...square(0), geometry: joined(sheets) };
  const skin = {
    joints: new Uint16Array(16 * SHEETS),
    weights: new Float32Array(16 * SHEETS).map((_, i) => +(i % 4 === 0)),
  };
  const squares = ({ name, args }) => name === 'vkCmdDrawIndexed' && args.indexCount / 6;

  test.each([
    ['in one part', meshOf(stack)],
    ['in a part each', meshOf(...sheets.map((geometry) => ({ ...stack, geometry })))],
    [
      'skinned',
      assembleMesh({
        parts: [{ ...stack, skin: 0, geometry: { ...stack.geometry, ...skin } }],
        nodes: [DEFAULT_NODE],
        skins: [[{ node: 0, inverseBind: [...mat4.create()] }]],
      }),
    ],
  ])('of stacked sheets, %s, is split only while they fill the picture', async (_, scene) => {
    const drawn = async (shot) =>
      (await drawWithin(budget, scene, {}, [{ ...shot, samples: 1 }]))
        .sumsOf(squares)
        .filter(Boolean);
    const close = await drawn(CLOSE);
    expect(sum(close)).toBe(SHEETS);
    expect(Math.max(...close) * 2 * PIXELS).toBeLessThanOrEqual(budget);
    expect(await drawn(FAR)).toEqual([SHEETS]);
  });

  test('whose triangles lie side by side is not split, however near and in whatever order', async () => {
    const tiles = Array.from({ length: 64 * 64 }, (_, i) => {
      const cell = (i * 1237) % 4096;
      const shift = [(cell % 64) - 32, Math.floor(cell / 64) - 32, 0];
      const { positions, indices } = square(0, {}, 0.5).geometry;
      return { indices, positions: positions.map((value, k) => value + shift[k % 3]) };
    });
    const scene = meshOf({ ...stack, geometry: joined(tiles) });
    expect((await drawWithin(budget, scene, {}, [CLOSE])).sumsOf(squares)).toContain(4096);
  });
});
