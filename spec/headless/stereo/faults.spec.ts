// Each fault is planted in a pair from the CPU reference, and must be found; sound pairs raise nothing.
import { seededRandom } from '../../../app/core/random.ts';
import { archipelago } from '../../../app/demos/archipelago.ts';
import { triangle } from '../../../app/demos/triangle.ts';
import { compareEyes } from '../../../app/library-layers.ts';
import { HEADSETS } from '../../../app/scene/headsets.ts';
import { randomSplats, splatsOf } from '../../support/splats.ts';
import {
  AHEAD,
  BOARDS,
  compressed,
  drawEye,
  EXTRA_BOARD,
  eyesOf,
  misaligned,
  recoloured,
  ROOM,
  SHADED_ROOM,
  shifted,
  size,
} from './pairs.ts';

const room = splatsOf(ROOM);
const eyes = eyesOf(room, {});
const [left, right] = eyes.map((eye) => drawEye(room, eye));
const pairFor = (rig, scene = room, camera = AHEAD) =>
  eyesOf(scene, rig, camera).map((eye) => drawEye(scene, eye, camera));
const converged = pairFor({ convergence: 3 });
const SYMMETRIC = [[2 / 3, 2 / 3, 0.5, 0.5].map((slope) => (Math.atan(slope) * 180) / Math.PI)];
const kindsIn = ({ faults }) => faults.map(({ kind }) => kind);

/** The stated precision: a quarter of a pixel, and a tenth of a degree. */
function expectAlignment(report, { vertical = 0, roll = 0, scale = 1 }) {
  expect(Math.abs(report.verticalPx - vertical)).toBeLessThan(0.25);
  expect(Math.abs(report.rollDegrees - roll)).toBeLessThan(0.1);
  expect(Math.abs(report.scale - scale)).toBeLessThan(0.001);
}

function expectSound(report) {
  expect(report).toMatchObject({ faults: [], oneEyeOnly: [], swapped: false });
  expectAlignment(report, {});
}

describe('a sound pair raises nothing', () => {
  test('with occlusions, and its disparity is focal x distance / depth', async () => {
    const report = await compareEyes(left, right);
    expectSound(report);
    expect(report.notes).toEqual([]);
    const { min, median, max } = report.disparityPx;
    [min, median, max].forEach((value, i) =>
      expect(Math.abs(value - (240 * 0.15) / [6, 6, 2][i])).toBeLessThan(0.5),
    );
  });

  const cloud = randomSplats(1500, { degree: 2 });
  const points = {
    ...cloud,
    kind: 'points',
    colours: Uint8Array.from(cloud.positions, (value) => 128 + 120 * value),
  };
  const OUTSIDE = { ...AHEAD, eye: [0, 0, -3.5], target: [0, 0, 0] };
  test.each([
    ['splats whose colours change with the view', () => pairFor({}, cloud, OUTSIDE)],
    ['points', () => pairFor({}, points, OUTSIDE)],
    ['a flat mesh', () => pairFor({ ipd: 0.08 }, triangle(), { size })],
    [
      'a map',
      () => pairFor({ ipd: 6 }, archipelago(), { size, region: { x: 200, y: 150, ...size } }),
    ],
    [
      'hidden-area masks and a highlight in one eye, as JPEG at quality 50',
      () => {
        const glint = (x, y) => 90 * Math.exp(-((x - 200) ** 2 + (y - 80) ** 2) / 150);
        const masked = [left, right].map((each, eye) =>
          recoloured(each, (value, _, x, y) =>
            Math.hypot(x - (eye ? 180 : 140), y - 120) > 175 ? 0 : value + (eye ? 0 : glint(x, y)),
          ),
        );
        return Promise.all(masked.map((each) => compressed(each, 50)));
      },
    ],
  ])('%s', async (_, pair) => expectSound(await compareEyes(...(await pair()))));

  test.each([
    ['asymmetric frusta', HEADSETS['quest-3'], { headset: 'quest-3' }],
    ['cant', { angles: [[52, 42, 44, 50]], cant: 5 }, { angles: [[-52, 42, 44, -50]], cant: 5 }],
  ])('with %s, given or not', async (_, { angles, cant }, given) => {
    const camera = { ...AHEAD, size: { width: 300, height: 300 } };
    const pair = pairFor({ angles, cant }, room, camera);
    const [unknown, known] = [await compareEyes(...pair), await compareEyes(...pair, given)];
    [unknown, known].forEach(expectSound);
    // Only with the frusta is disparity counted from infinity. Canted eyes sort the wall's splats
    // in opposite orders, which moves its pattern a little.
    const { left, right } = eyesOf(room, { angles }, camera)[0].slopes;
    expect(Math.abs(known.disparityPx.median - ((300 / (right - left)) * 0.15) / 6)).toBeLessThan(
      cant ? 1.5 : 0.5,
    );
    expect(unknown.disparityPx.min).toBeGreaterThan(50);
  });
});

describe('misalignment', () => {
  test.each([
    [{ vertical: 0.5 }, 'vertical', /0\.50 px lower/],
    [{ roll: -0.2 }, 'roll', /0\.20° anticlockwise/],
    [{ scale: 1.005 }, 'scale', /0\.50% larger/],
  ])('%j is found, and nothing else', async (fault, kind, words) => {
    const report = await compareEyes(left, drawEye(room, misaligned(eyes[1], fault)));
    expectAlignment(report, fault);
    expect(report.faults).toMatchObject([{ kind, message: expect.stringMatching(words) }]);
  });

  test('all three at once, by chance and under JPEG', async () => {
    const random = seededRandom(1);
    const within = (most) => most * (2 * random() - 1);
    const fault = { vertical: within(12), roll: within(4), scale: 1 + within(0.06) };
    const pair = [left, drawEye(room, misaligned(eyes[1], fault))];
    const report = await compareEyes(
      ...(await Promise.all(pair.map((each) => compressed(each, 75)))),
    );
    expectAlignment(report, fault);
    expect(report).toMatchObject({ oneEyeOnly: [], swapped: false });
  });

  test("in a canted headset's pair, where another unit's calibration may explain a small shift", async () => {
    const [fault, { angles, cant }] = [{ vertical: -0.28, roll: 0.4 }, HEADSETS.index];
    const camera = { ...AHEAD, size: { width: 288, height: 320 } };
    const [first, second] = eyesOf(room, { angles, cant }, camera);
    const pair = [first, misaligned(second, fault, camera.size)].map((eye) =>
      drawEye(room, eye, camera),
    );
    const report = await compareEyes(...pair, { headset: 'index' });
    expectAlignment(report, fault);
    expect([report.verticalPx < -0.25, kindsIn(report)]).toEqual([true, ['roll']]);
  });

  test('toe-in, and a head that rolls while its eyes stay level', async () => {
    expect(kindsIn(await compareEyes(...pairFor({ cant: -3 })))).toEqual(['keystone']);
    const rolled = eyes.map((eye) => drawEye(room, misaligned(eye, { roll: 8 })));
    expect((await compareEyes(...rolled)).faults).toMatchObject([
      { kind: 'tilt', message: expect.stringMatching(/[78]\.\d°/) },
    ]);
  });
});

test.each([
  ['parallel', () => [left, right]],
  ['converged', () => [...converged]],
])('swapped eyes: %s', async (_, pair) => {
  const report = await compareEyes(...pair().reverse());
  expect([report.swapped, kindsIn(report)]).toEqual([true, ['swapped']]);
});

describe('with nothing that hides anything else', () => {
  // A wall that leans towards the eyes at its top, so that the ground is no guide either.
  const seen = (by) => shifted(left, (y) => by - y / 40);

  test('eyes that converge in front of it are not called swapped', async () =>
    expect(await compareEyes(left, seen(-4))).toMatchObject({
      ...{ faults: [], swapped: false, isOrderKnown: false },
      notes: [expect.stringMatching(/may be swapped.*give their frusta/)],
    }));

  test('the frusta tell', async () =>
    expect((await compareEyes(left, seen(-4), { angles: SYMMETRIC })).faults).toMatchObject([
      { kind: 'swapped', message: expect.stringMatching(/or have other frusta/) },
    ]));
});

test.each([
  ['darker', (value) => 0.9 * value, ['brightness'], [0.9, 0.9, 0.9]],
  ['bluer', (value, k) => (k === 2 ? 1.1 * value : value), ['colour'], [1, 1, 1.1]],
  ['left in linear light', (value) => 255 * (value / 255) ** 2.2, ['brightness']],
])('one eye is %s', async (_, change, kinds, ratios = []) => {
  const report = await compareEyes(left, recoloured(right, change));
  expect(kindsIn(report).slice(0, 1)).toEqual(kinds);
  ratios.forEach((ratio, k) => expect(Math.abs(report.colour[k] - ratio)).toBeLessThan(0.01));
  expectAlignment(report, {});
  expect(report.oneEyeOnly).toEqual([]);
});

test('an object and a shadow that only one eye has are each found once, in that eye', async () => {
  const report = await compareEyes(
    drawEye([...ROOM, ...EXTRA_BOARD], eyes[0]),
    drawEye(SHADED_ROOM, eyes[1]),
  );
  expect(kindsIn(report)).toEqual(['one-eye', 'one-eye']);
  const [shadow, board] = report.oneEyeOnly;
  expect([shadow.eye, shadow.kind, board.eye]).toEqual(['right', 'darker', 'left']);
  // Each is projected from the head, and moved by half its disparity.
  for (const [{ x, y, width, height }, expected] of [
    [shadow, [84, 207, 80, 25]],
    [board, [236.5, 60, 38, 38]],
  ])
    [x + width / 2, y + height / 2, width, height].forEach((value, k) =>
      expect(Math.abs(value - expected[k])).toBeLessThan(k < 2 ? 3 : 10),
    );
});

test("a shadow across a thing's outline is found in the eye that has it", async () => {
  const boards = pairFor({}, splatsOf(BOARDS));
  const shaded = recoloured(boards[0], (value, _, x, y) =>
    Math.hypot(x - 122, y - 108) < 13 ? 0.6 * value : value,
  );
  expect((await compareEyes(shaded, boards[1])).oneEyeOnly).toMatchObject([
    { eye: 'left', kind: 'darker', x: expect.closeTo(109, -1) },
  ]);
});

test("behind a lens's border, eyes that converge in front of everything lack only a panel", async () => {
  const [first, second] = pairFor({ convergence: 1.5 }).map((each) =>
    recoloured(each, (value, _, x, y) =>
      Math.abs(x - 160) > 135 - (y - 120) ** 2 / 900 ? 0 : value,
    ),
  );
  const panelled = recoloured(first, (value, k, x, y) =>
    x > 170 && x < 240 && y > 10 && y < 60 ? (y < 25 ? [250, 0, 0][k] : 20) : value,
  );
  expect((await compareEyes(panelled, second)).faults).toMatchObject([
    { kind: 'one-eye', message: expect.stringMatching(/only the left/) },
  ]);
});

test('with the frusta given, eyes that converge put the wall beyond infinity', async () => {
  expect((await compareEyes(...converged, { angles: SYMMETRIC })).faults).toMatchObject([
    { kind: 'divergent', message: expect.stringMatching(/6\.\d px beyond/) },
  ]);
});

test('limits replace the usual ones', async () => {
  const lower = drawEye(room, misaligned(eyes[1], { vertical: 0.5 }));
  const report = await compareEyes(left, lower, { maxVertical: 0.75, maxDisparity: 10 });
  expect(report.faults).toMatchObject([{ kind: 'disparity', limit: 'maxDisparity' }]);
});

describe('what cannot be matched says why', () => {
  const random = seededRandom(1);
  const sky = () => recoloured(left, (_, k, x, y) => 90 + 20 * k + y / 4 + 2 * random());
  const speck = { width: 1, height: 1, pixels: new Uint8Array(4) };
  const rows = (at) =>
    recoloured(right, (_, k, x, y) => right.pixels[4 * (at(y) * size.width + x) + k]);

  test.each([
    ['a sky', () => [sky(), sky()]],
    [
      'stripes',
      () => [0, 3].map((by) => recoloured(left, (_, k, x) => 128 + 100 * Math.sin((x + by) / 3))),
    ],
    ['one pixel', () => [speck, speck]],
  ])('%s has too little detail', async (_, pair) =>
    expect(await compareEyes(...pair())).toMatchObject({
      ...{ verticalPx: null, swapped: null, disparityPx: null, faults: [] },
      notes: [expect.stringMatching(/too little detail/)],
    }),
  );

  test.each([
    ['blank', () => recoloured(right, () => 0), /right eye is blank/],
    ['flipped', () => rows((y) => size.height - 1 - y), /upside down/],
    ['unrelated', () => recoloured(right, () => 255 * random()), /different things/],
    ['identical', () => left, /same picture/],
  ])('%s', async (kind, second, words) =>
    expect((await compareEyes(left, second())).faults).toMatchObject([
      { kind, message: expect.stringMatching(words) },
    ]),
  );
});

test('the library refuses what it cannot use', async () => {
  const refused = (options, second = right) => expect(compareEyes(left, second, options)).rejects;
  await refused({ angles: [[-0.94, 0.7, 0.77, -0.96]] }).toThrow(/not in radians/);
  await refused({ cant: 5 }).toThrow(/needs --eye-fov/);
  await refused({ maxVertical: -1 }).toThrow(/maxVertical is -1/);
  await refused({ maxVerticle: 1 }).toThrow(/no option/);
  await refused({}, { width: 1, height: 1, pixels: new Uint8Array(4) }).toThrow(/one size/);
});
