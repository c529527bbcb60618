// Opacity above 1.
import { coreOf } from '../../../app/reference/core.ts';
import { agreement, explain, HEAD_ON } from '../../reference/support.ts';
import { draw, expectNear, pixelAt } from '../../support/draw.ts';
import { randomSplats, splatsOf } from '../../support/splats.ts';

/** In the rule's own words: `core` is a share of three deviations. */
const falloff = (deviations, core) =>
  Math.exp(-0.5 * (Math.max(0, deviations - 3 * core) / (1 - core)) ** 2);

function massWith(core) {
  let mass = 0;
  for (let r = 0.0005; r < 3; r += 0.001) mass += r * (falloff(r, core) - Math.exp(-4.5));
  return mass;
}

test.each([1, 1.01, 1.3, 1.5625])('the core gives %d times the mass', (opacity) => {
  expect(massWith(coreOf(opacity) / 3) / massWith(0)).toBeCloseTo(opacity, 5);
});

// A unit is 5 pixels at this depth, so a deviation is 5 pixels, and the filter's variance more.
const ball = (opacity, x = 0) => splatsOf([{ at: [x, 0, 4.1], scale: [1, 1, 0], opacity }]);
const OFFSETS = Array.from({ length: 21 }, (_, i) => i);
const alphasFor = (opacity, variance = 25.3, from = 0) =>
  OFFSETS.map((offset) => {
    const alpha = falloff(Math.abs(offset - from) / Math.sqrt(variance), coreOf(opacity) / 3);
    return alpha < 1 / 255 ? 0 : Math.min(alpha, 0.99);
  });

const CASES = [
  ['a core', ball(1.4), {}, alphasFor(1.4)],
  ['no larger a core past 1.5625', ball(50), {}, alphasFor(1.5625)],
  ['a core for what the filter leaves', ball(1.5), { antialias: 5 }, alphasFor(1.25, 30)],
  ['none if it leaves 1', ball(1.4), { antialias: 10 }, alphasFor(1, 35)],
  ['the rim of a splat outside the picture', ball(1.5, 6.4), {}, alphasFor(1.5, 25.3, 32)],
];

test.each(CASES)('the probe finds %s', (_, scene, options, alphas) => {
  const at = (offset) => explain(scene, { ...HEAD_ON, ...options }, 20 + offset, 20).contributions;
  expectNear(
    OFFSETS.map((offset) => at(offset)[0]?.alpha ?? 0),
    alphas,
    1e-6,
  );
});

describe.each(['tiles', 'blend'])('by %s', (splatPath) => {
  const rowOf = async (scene, options) => {
    const picture = await draw(scene, { ...HEAD_ON, ...options, splatPath });
    return OFFSETS.map((offset) => pixelAt(picture, 20 + offset, 20)[0]);
  };

  test.each(CASES)('it draws %s', async (_, scene, options, alphas) => {
    expectNear(
      await rowOf(scene, options),
      alphas.map((alpha) => 255 * alpha),
    );
  });

  test('depth has the same coverage, and overdraw the same rim', async () => {
    const alphas = alphasFor(1.5);
    const depth = await rowOf(ball(1.5), { mode: 'depth' });
    expectNear(
      depth,
      alphas.map((alpha) => (depth[0] * alpha) / 0.99),
      1.5,
    );
    expect(depth[0]).toBeGreaterThan(100);
    const overdraw = await rowOf(ball(1.5), { mode: 'overdraw' });
    expect(overdraw.map((red) => red !== overdraw.at(-1))).toEqual(alphas.map(Boolean));
  });

  test.each(['centres', 'ellipsoids'])('%s are those of a plain splat', async (mode) => {
    const plain = await rowOf(ball(0.9), { mode });
    expect(plain[0]).toBeGreaterThan(250);
    expect(await rowOf(ball(1.5), { mode })).toEqual(plain);
  });

  test('a crowd with cores and harmonics of degree 4 agrees with the reference', async () => {
    const scene = randomSplats(400, { degree: 4 });
    scene.opacities.forEach((opacity, i) => (scene.opacities[i] = 1.6 * opacity));
    const options = { size: { width: 160, height: 120 }, shDegree: 4, splatPath };
    expect(await agreement(scene, options)).toBeGreaterThan(55);
  });
});
