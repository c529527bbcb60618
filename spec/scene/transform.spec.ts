import fc from 'fast-check';
import { lookAt } from '../../app/core/camera.ts';
import { defaultView } from '../../app/core/view.ts';
import { colourSeen } from '../../app/reference/harmonics.ts';
import { drawReference } from '../../app/project/reference.ts';
import { upOf } from '../../app/scene/axes.ts';
import { harmonicTurner } from '../../app/scene/harmonic-turn.ts';
import {
  changeAxesInPlace,
  levellingAngles,
  transformDirection,
  transformInPlace,
  transformOf,
  transformPoint,
} from '../../app/scene/transform.ts';
import { draw, maxDifference, psnr } from '../support/draw.ts';
import { expectClose } from '../support/formats.ts';
import { randomSplats } from '../support/splats.ts';

const triple = (reach) => {
  const value = fc.integer({ min: -1000, max: 1000 }).map((n) => (n * reach) / 1000);
  return fc.tuple(value, value, value);
};
const directions = triple(1)
  .filter((each) => Math.hypot(...each) > 0.01)
  .map((each) => each.map((value) => value / Math.hypot(...each)));
const placements = fc.record({
  rotate: triple(180),
  translate: triple(1e6),
  scale: fc.double({ min: 0.01, max: 100, noNaN: true }),
});

const size = { width: 32, height: 24 };
const POSE = { eye: [1.5, -1, -3], target: [0, 0, 0], up: [0, -1, 0], fov: 50 };
const poseAfter = (transform) => ({
  ...POSE,
  eye: transformPoint(transform, POSE.eye),
  target: transformPoint(transform, POSE.target),
  up: transformDirection(transform, POSE.up),
});
const splats = (seed) => randomSplats(25, { degree: 3, seed, size: 0.4 });

test('turning scene and camera together leaves the picture unchanged', () =>
  fc.assert(
    fc.asyncProperty(placements, fc.nat(), async (placement, seed) => {
      const picture = (scene, pose) =>
        drawReference(scene, size, defaultView([lookAt(pose, size, 1e-3)]));
      const transform = transformOf(placement);
      const moved = await transformInPlace(splats(seed), transform);
      expect(
        maxDifference(picture(moved, poseAfter(transform)), picture(splats(seed), POSE)),
      ).toBeLessThanOrEqual(1);
    }),
    { numRuns: 20 },
  ));

test('so it does on the device, where unturned harmonics would show', async () => {
  const transform = transformOf({ rotate: [40, -75, 160], translate: [5e5, 0, -3], scale: 3 });
  const moved = await transformInPlace(splats(1), transform);
  const [before, after] = [
    { ...POSE, size },
    { ...poseAfter(transform), size },
  ];
  const original = await draw(splats(1), before);
  expect(psnr(await draw(moved, after), original)).toBeGreaterThan(55);
  expect(
    psnr(await draw({ ...moved, harmonics: splats(1).harmonics }, after), original),
  ).toBeLessThan(35);
});

/** From the recurrence for associated Legendre functions, with Condon and Shortley's signs. */
function harmonic(l, m, [x, y, z]) {
  const order = Math.abs(m);
  let [lower, value] = [0, 1];
  for (let i = 1; i <= order; i++) value *= -(2 * i - 1) * Math.hypot(x, y);
  for (let n = order + 1; n <= l; n++) {
    [lower, value] = [value, ((2 * n - 1) * z * value - (n + order - 1) * lower) / (n - order)];
  }
  let squared = (2 * l + 1) / (4 * Math.PI);
  for (let i = l - order + 1; i <= l + order; i++) squared /= i;
  const wave = m === 0 ? 1 : Math.SQRT2 * (m > 0 ? Math.cos : Math.sin)(order * Math.atan2(y, x));
  return Math.sqrt(squared) * value * wave;
}

const colourOf = (harmonics, direction) =>
  [0, 1, 2].map((channel) => {
    let sum = 0;
    for (let l = 0; l <= 4; l++) {
      for (let m = -l; m <= l; m++)
        sum += harmonics[3 * (l * l + l + m) + channel] * harmonic(l, m, direction);
    }
    return sum;
  });

test("the reference's harmonics are Legendre's, up to degree 4", () => {
  const scene = randomSplats(1, { degree: 4 });
  scene.harmonics.fill(9, 0, 3);
  const direction = [0.48, -0.6, 0.64];
  const expected = colourOf(scene.harmonics, direction).map((sum) => 0.5 + sum);
  expectClose(colourSeen(scene, 0, direction, 4, [0, 0, 0]), expected);
});

test('every band up to degree 4 follows a rotation or a mirror', () =>
  fc.assert(
    fc.property(
      triple(180),
      fc.constantFrom(1, -1),
      directions,
      fc.nat(),
      (rotate, sign, direction, seed) => {
        const turn = transformOf({ rotate }).turn.map((value) => sign * value);
        const { harmonics } = randomSplats(1, { degree: 4, seed });
        const expected = colourOf(harmonics, direction);
        harmonicTurner(turn, 4)(harmonics);
        expectClose(colourOf(harmonics, transformDirection({ turn }, direction)), expected);
      },
    ),
  ));

test('angles turn about X, then Y, then Z, by the right-hand rule', () => {
  expectClose(transformPoint(transformOf({ rotate: [90, 90, 0] }), [0, 1, 0]), [1, 0, 0], 0);
  expectClose(transformPoint(transformOf({ rotate: [0, 0, 30] }), [2, 0, 0]), [Math.sqrt(3), 1, 0]);
});

test('a change of axes and back restores positions and harmonics exactly', async () => {
  const there = await changeAxesInPlace(randomSplats(20, { degree: 4 }), 'RUB');
  expectClose(there.up, [0, 1, 0], 0);
  const [back, original] = [await changeAxesInPlace(there, 'RDF'), randomSplats(20, { degree: 4 })];
  expectClose(
    [...back.positions, ...back.harmonics],
    [...original.positions, ...original.harmonics],
    0,
  );
});

test('levelling takes any direction to up', () => {
  const alongAxes = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 0, 0].with(axis, sign)));
  const examples = alongAxes.flatMap((direction) => [
    [direction, 'RDF'],
    [direction, 'RFU'],
  ]);
  fc.assert(
    fc.property(directions, fc.constantFrom('RDF', 'RUB', 'RFU'), (direction, axes) => {
      const rotate = levellingAngles(direction, axes);
      expectClose(transformDirection(transformOf({ rotate }), direction), upOf(axes), 1e-5);
    }),
    { examples },
  );
  expect(levellingAngles([0, -5, 0], 'RDF')).toEqual([0, 0, 0]);
});
