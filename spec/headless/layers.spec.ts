import { lookAt, project } from '../../app/core/camera.ts';
import { archipelago } from '../../app/demos/archipelago.ts';
import { triangle } from '../../app/demos/triangle.ts';
import { checkLayers } from '../../app/headless/layer-check.ts';
import { drawPicture } from '../../app/headless/picture.ts';
import { drawReference } from '../../app/project/reference.ts';
import { open } from '../../app/library.ts';
import { renderLayers } from '../../app/library-layers.ts';
import { comparisonSize, eyeSizeFor } from '../../app/render/layers/comparison.ts';
import { firstToSecond, overlapOf } from '../../app/scene/eye-planes.ts';
import { eyesFor } from '../../app/scene/eyes.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { composeShot } from '../../app/project/shot.ts';
import { expectNear, maxDifference, pixelAt, psnr } from '../support/draw.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const size = { width: 120, height: 100 };
/** The focal length is 100 pixels, and the origin is 4 ahead. */
const AHEAD = {
  size,
  eye: [0, 0, -4],
  target: [0, 0, 0],
  up: [0, -1, 0],
  fov: (2 * Math.atan(0.5) * 180) / Math.PI,
  near: 0.1,
};
/** Close enough that much of each scene is clipped. */
const CLOSE = { size, eye: [0.5, -0.4, -0.9], target: [0, 0, 0], near: 0.05 };

const check = (scene, camera, options) =>
  checkLayers(scene, composeShot(scene, camera), { ...options, validate: true });

const splats = randomSplats(1500, { degree: 2 });
const points = {
  ...splats,
  kind: 'points',
  colours: Uint8Array.from(splats.positions, (value) => 128 + 120 * value),
};
const SCENES = [
  ['splats by tiles', splats, { splatPath: 'tiles' }],
  ['splats by blending', splats, { splatPath: 'blend' }],
  ['splats sorted on the device', splats, { splatPath: 'blend', sortOn: 'device' }],
  ['splats sorted by distance', { ...splats, sortsByDistance: true }, {}],
  ['points', points, {}],
  ['a mesh', triangle(), {}],
  ['a mesh among splats', combineScenes([splats, triangle()]), {}],
];
const RIGS = [
  ['parallel', { views: 3, ipd: 0.15 }],
  ['off-axis', { ipd: 0.15, convergence: 1, angles: [[45, 30, 35, 40]] }],
  ['canted', { ipd: 0.15, cant: 12 }],
];

describe.each(SCENES)('%s', (_, scene, path) => {
  test.each(RIGS)('%s: each layer is the mono picture from its eye', async (_, rig) => {
    const {
      layers,
      sight,
      maxDifference: acrossModes,
    } = await check(scene, CLOSE, { ...path, ...rig, frames: 1 });
    expect(acrossModes).toBeLessThanOrEqual(1);
    expect(psnr(layers[0], layers[1])).toBeLessThan(30);
    for (const [index, layer] of layers.entries()) {
      const view = { ...sight.view, cameras: [sight.view.cameras[index]] };
      expect(psnr(layer, drawReference(scene, size, view))).toBeGreaterThan(40);
      if (index === 1)
        expect(
          maxDifference(
            layer,
            await drawPicture(scene, { size, view }, { ...path, validate: true }),
          ),
        ).toBeLessThanOrEqual(1);
    }
  });
});

test("a map's layers shift by their order, alike in both modes", async () => {
  const {
    layers,
    maxDifference: acrossModes,
    disparity,
  } = await check(
    archipelago(),
    { size, region: { x: 20, y: 20, ...size } },
    { ipd: 9, frames: 1, pixel: [10, 10] },
  );
  expect(acrossModes).toBeLessThanOrEqual(1);
  expect(maxDifference(...layers)).toBeGreaterThan(20);
  // The sea is the lowest of eight layers.
  expect(disparity.pixels).toEqual({ horizontal: expect.closeTo(-8, 2), vertical: 0 });
});

test('no eye distance gives equal layers, up to the most that the device allows', async () => {
  const { layers } = await check(splats, CLOSE, { views: 6, ipd: 0 });
  expect(layers.map((layer) => maxDifference(layer, layers[0]))).toEqual([0, 0, 0, 0, 0, 0]);
  await expect(check(splats, CLOSE, { views: 33 })).rejects.toMatchObject({
    exitStatus: 2,
    message: expect.stringMatching(/33 views .* allows \d+/),
  });
});

/** The centre of a picture's light, and the slope of its long axis. */
function momentsOf({ width, pixels }) {
  const mean = (value) => {
    let [sum, total] = [0, 0];
    for (let i = 0; i < pixels.length / 4; i++)
      [sum, total] = [
        sum + pixels[4 * i] * value((i % width) + 0.5, Math.floor(i / width) + 0.5),
        total + pixels[4 * i],
      ];
    return sum / total;
  };
  const [x, y] = [mean((each) => each), mean((_, each) => each)];
  const tilt =
    Math.atan2(
      2 * mean((a, b) => (a - x) * (b - y)),
      mean((a, b) => (a - x) ** 2 - (b - y) ** 2),
    ) / 2;
  return { x, y, tilt: (tilt * 180) / Math.PI };
}

describe.each(['tiles', 'blend'])('by %s', (splatPath) => {
  test('disparity is focal x distance / depth, and none vertically', async () => {
    const { layers, disparity } = await check(splatsOf([{ at: [0.5, 0.8, 1] }]), AHEAD, {
      splatPath,
      ipd: 0.6,
      pixel: [76, 66],
    });
    const [left, right] = layers.map(momentsOf);
    expectNear([left.x - right.x, left.y - right.y], [(100 * 0.6) / 5, 0], 0.02);
    expectNear(
      [disparity.depth, disparity.pixels.horizontal, disparity.pixels.vertical],
      [5, 12, 0],
      0.001,
    );
    expect(disparity.degrees.horizontal).toBeCloseTo(
      ((Math.atan(0.825 / 5) - Math.atan(0.225 / 5)) * 180) / Math.PI,
      2,
    );
  });

  test('a thin splat at 45 degrees keeps its tilt', async () => {
    const rotation = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
    const { layers } = await check(
      splatsOf([{ at: [0, 0, 0], scale: [0.4, 0.01, 0.01], rotation }]),
      AHEAD,
      { splatPath, ipd: 0.6 },
    );
    expectNear(
      layers.map((layer) => momentsOf(layer).tilt),
      [45, 45],
      0.1,
    );
  });

  test('a splat that only one eye sees is drawn', async () => {
    const { layers } = await check(
      splatsOf([{ at: [3, 0, 0], scale: [0.05, 0.05, 0.05] }]),
      AHEAD,
      { splatPath, ipd: 2 },
    );
    expect(layers.map((layer) => pixelAt(layer, 110, 50)[0] > 200)).toEqual([false, true]);
    expect(layers[0].pixels.some((value, i) => i % 4 < 3 && value > 0)).toBe(false);
  });
});

test('at the convergence distance there is no disparity, and the axes stay parallel', () => {
  const head = lookAt(AHEAD, size, 0.1);
  const eyes = eyesFor(head, size, { views: 2, ipd: 0.5, convergence: 4 });
  expect(eyes.map(({ eye }) => eye[0])).toEqual([-0.25, 0.25]);
  expect(eyes.map(({ forward }) => forward)).toEqual([head.forward, head.forward]);
  for (const eye of eyes) expectNear(project(eye, size, [1, 0.4, 0]), [85, 60, 4], 1e-9);
});

describe('comparisons', () => {
  // Red at pixel 70 of layer 0 and pixel 50 of layer 1.
  const scene = splatsOf([{ at: [0, 0, 0], scale: [0.1, 0.1, 0], colour: [1, 0, 0] }]);
  const RED = [243, 0, 0];
  const NONE = [0, 0, 0];

  test.each([
    ['single', { pair: [1, 0] }, [120, 100], { 50: RED, 70: NONE }],
    ['side-by-side', {}, [240, 100], { 50: NONE, 70: RED, 170: RED }],
    ['cross-eyed', {}, [240, 100], { 50: RED, 170: NONE, 190: RED }],
    ['grid', { views: 3 }, [240, 200], { 80: RED, 180: RED }],
    ['anaglyph', {}, [120, 100], { 50: NONE, 70: [0.299 * 243, 0, 0] }],
    ['flicker', { seconds: 0.3 }, [120, 100], { 50: RED, 70: NONE }],
    ['wipe', { wipe: 0.75 }, [120, 100], { 50: NONE, 70: RED, 90: [255, 255, 255] }],
    [
      'difference',
      { heatScale: 200 },
      [120, 148],
      { 10: NONE, 50: [255, 255, 191], 70: [255, 255, 191] },
    ],
    ['difference', { acrossModes: true }, [120, 148], { 50: NONE, 70: NONE }],
    [
      'disparity',
      {},
      [120, 148],
      { 10: NONE, 70: Array(3).fill(0.85 * (0.55 + 0.45 * 0.299 * 0.953) * 243) },
    ],
  ])(
    '%s %j, which leaves the layers intact',
    async (compare, options, [width, height], expected) => {
      const { compared, layers, sight } = await check(
        scene,
        { ...AHEAD, seconds: options.seconds },
        { ipd: 0.8, compare, ...options },
      );
      expect([compared.width, compared.height]).toEqual([width, height]);
      for (const [x, colour] of Object.entries(expected))
        expectNear(pixelAt(compared, Number(x), 50).slice(0, 3), colour, 3);
      const second = { ...sight.view, cameras: [sight.view.cameras[1]] };
      expect(maxDifference(layers[1], drawReference(scene, size, second))).toBeLessThanOrEqual(1);
    },
  );

  test('the scale keeps its share of a high picture, and the whole still fits its room', () => {
    for (let height = 300; height < 4000; height += 37) {
      const eye = eyeSizeFor('difference', 2, { width: 500, height });
      const whole = comparisonSize('difference', 2, eye).height;
      expect([0, 1, 2]).toContain(height - whole);
      expect((whole - eye.height) / whole).toBeGreaterThan(0.05);
    }
  });

  test('the disparity map stripes what is more than a degree from rest', async () => {
    const near = splatsOf([{ at: [0, 0, -2], scale: [0.3, 0.3, 0] }]);
    const { compared } = await check(near, AHEAD, { ipd: 0.2, compare: 'disparity' });
    const greens = [59, 65].map((x) => pixelAt(compared, x, 50)[1]).sort((a, b) => a - b);
    expect(greens[0]).toBeLessThan(30);
    expect(greens[1]).toBeGreaterThan(120);
  });
});

describe("with a headset's frusta and cant", () => {
  const rig = { ipd: 0.4, angles: [[54, 40, 44, 55]], cant: 8, compare: 'difference' };
  const dotAt = (depth) =>
    splatsOf([{ at: [0, 0.05 * depth, depth - 4], scale: Array(3).fill(0.12 * depth) }]);
  /** The hottest of the picture, right of what is hatched. */
  const hottest = ({ compared }) =>
    Math.max(
      ...Array.from(
        { length: 60 * 70 },
        (_, i) => pixelAt(compared, 55 + (i % 60), 15 + Math.floor(i / 60))[0],
      ),
    );

  test.each([
    [4000, {}, true],
    [4000, { align: 'none' }, false],
    [4, {}, false],
    [4, { align: 'convergence' }, true],
    [8, { convergence: 8 }, true],
  ])('what is %d away, with %j, coincides: %s', async (depth, options, coincides) => {
    const heat = hottest(await check(dotAt(depth), AHEAD, { ...rig, ...options }));
    // A difference of 16, in a picture of 255, is this red.
    expect(heat < 38).toBe(coincides);
  });

  test('what the second eye cannot see is hatched, and the outline of the rest agrees', async () => {
    const { compared, sight } = await check(dotAt(4000), AHEAD, rig);
    const corners = overlapOf(firstToSecond(sight.view.cameras, size), size);
    const edge = Math.min(...corners.map(([x]) => x));
    // Straight out from the first eye, the second's inner edge is 40 - 2 x 8 degrees to the left.
    const tan = (angle) => Math.tan((angle * Math.PI) / 180);
    expect(edge).toBeCloseTo((120 * (tan(54) - tan(24))) / (tan(54) + tan(40)), 6);
    const isHatched = (x) => pixelAt(compared, Math.floor(x), 75)[1] > 20;
    expect([edge - 2, edge + 2].map(isHatched)).toEqual([true, false]);
  });
});

test('the library draws layers, with their matrices and depths', async () => {
  const opened = await open('demo:triangle');
  const { layers, cameras, depths } = await renderLayers(opened, {
    size,
    headset: 'quest-3',
    depth: true,
    validate: true,
  });
  expect([layers.length, layers[0].width, Math.min(...depths[1]) < Infinity]).toEqual([
    2,
    120,
    true,
  ]);
  // The third column's first row is how far off centre each frustum is.
  expectNear(
    cameras.map(({ projection }) => projection[8]),
    [-0.2425, 0.2425],
    1e-4,
  );
  await expect(renderLayers(opened, { cant: 0.087 })).rejects.toThrow(/not radians/);
});
