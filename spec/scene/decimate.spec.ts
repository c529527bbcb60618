import fc from 'fast-check';
import { mat3, quat } from 'gl-matrix';
import { lookAt } from '../../app/core/camera.ts';
import { psnr } from '../../app/core/difference.ts';
import { seededRandom } from '../../app/core/random.ts';
import { defaultView } from '../../app/core/view.ts';
import { drawReference } from '../../app/project/reference.ts';
import { LAYOUT, setBlob } from '../../app/scene/decimate/blobs.ts';
import { decimate, widenSolidCores } from '../../app/scene/decimate/decimate.ts';
import { setShape } from '../../app/scene/decimate/shape.ts';
import { gatherSplats } from '../../app/scene/gather.ts';
import { baseColourOf } from '../../app/scene/splats.ts';
import { expectClose } from '../support/formats.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const size = { width: 64, height: 64 };
const pictureOf = (scene) =>
  drawReference(
    scene,
    size,
    defaultView([
      lookAt({ eye: [0.3, 0.2, -2.5], target: [0, 0, 0], up: [0, -1, 0], fov: 50 }, size, 0.01),
    ]),
  );

/** A chequered wall across z = 0, from -1 to 1. */
function wall(count) {
  const random = seededRandom(3);
  return Array.from({ length: count }, () => {
    const [x, y] = [2 * random() - 1, 2 * random() - 1];
    const isRed = (Math.floor(2 * x) + Math.floor(2 * y)) % 2 === 0;
    const colour = isRed ? [0.9, 0.1, 0.1] : [0.2, 0.8, 0.9];
    return { at: [x, y, 0.01 * random()], scale: [0.03, 0.03, 0.003], colour, opacity: 0.6 };
  });
}

function covarianceOf({ scales, rotations }, splat) {
  const turn = mat3.fromQuat([], rotations.subarray(4 * splat, 4 * splat + 4));
  const axes = turn.map((value, i) => value * scales[3 * splat + Math.floor(i / 3)]);
  return mat3.multiply([], axes, mat3.transpose([], axes));
}

test('a quarter of the splats, merged, look far more like the whole than a quarter picked', async () => {
  const scene = splatsOf(wall(3000));
  const before = structuredClone(scene);
  const expected = pictureOf(scene);
  const merged = await decimate(scene, 750);
  const picked = await gatherSplats(
    scene,
    Uint32Array.from({ length: 750 }, (_, i) => i),
    {},
  );
  expect(psnr(pictureOf(merged), expected)).toBeGreaterThan(28);
  expect(psnr(pictureOf(picked), expected)).toBeLessThan(22);
  expectClose(scene.harmonics, before.harmonics, 0);
  expectClose(scene.opacities, before.opacities, 0);
});

test('two faint splats become one between them, with their mean harmonics and their mass', async () => {
  const scene = randomSplats(2, { degree: 2 });
  scene.positions.set([1, 2, 3, 1.02, 2, 3]);
  scene.scales.fill(0.1);
  scene.opacities.set([0.03, 0.01]);
  const merged = await decimate(scene, 1);
  expectClose(merged.positions, [1.005, 2, 3], 2e-4);
  expectClose(merged.scales, [0.1, 0.1, 0.1], 1e-3);
  expectClose(merged.opacities, [0.04], 1e-3);
  const mean = merged.harmonics.map(
    (_, k) => 0.75 * scene.harmonics[k] + 0.25 * scene.harmonics[27 + k],
  );
  expectClose(merged.harmonics, mean, 0.02);
});

test('splats of one colour merge before those of two, and the rest are untouched', async () => {
  const row = [0, 1, 1].map((red, i) => ({
    at: [0.05 * i * (1 + i / 10), 0, 0],
    colour: [red, 0, 0],
    opacity: 0.2,
  }));
  const { harmonics, opacities } = await decimate(splatsOf(row), 2);
  const reds = [0, 1].map((splat) => baseColourOf(harmonics[3 * splat]));
  expectClose(reds.toSorted(), [0, 1]);
  expect(opacities[reds[0] < 0.5 ? 0 : 1]).toBe(Math.fround(0.2));
});

test('a sky of huge splats does not take the splats of the subject', async () => {
  const sky = wall(9000).map((splat) => ({
    ...splat,
    at: [1000 * splat.at[0], 1000 * splat.at[1], 1000],
    scale: [30, 30, 3],
  }));
  const { positions } = await decimate(splatsOf([...wall(12_000), ...sky]), 10_500);
  expect(positions.filter((z, i) => i % 3 === 2 && z < 1).length).toBeGreaterThan(5000);
});

test('a shape is found again from its covariance', () =>
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const [scene, found] = [randomSplats(1, { seed, size: 1 }), randomSplats(1)];
      const blobs = new Float32Array(LAYOUT.STRIDE);
      setBlob(blobs, 0, scene, 0, 0.01);
      setShape(found, 0, blobs, 0);
      expectClose(covarianceOf(found, 0), covarianceOf(scene, 0), 1e-5);
    }),
    { seed: 1 },
  ));

test('any scene comes down to any count, with numbers that can be drawn', () => {
  const among = (...values) => fc.constantFrom(...values);
  const triple = (each) => fc.tuple(each, each, each);
  const splat = fc.record({
    at: triple(among(0, 0, 1e-30, 1, -1, 1e4, 1e37, -1e37)),
    scale: triple(among(0, 1e-30, 1e-3, 1, 1e6, 1e37)),
    rotation: among([0, 0, 0, 1], [...quat.fromEuler(quat.create(), 20, 40, 70)]),
    colour: triple(among(-1e30, 0, 1, 1e30)),
    opacity: among(0, 0.5, 1, 1e37),
  });
  return fc.assert(
    fc.asyncProperty(
      fc.array(splat, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.nat(),
      async (list, n) => {
        const target = 1 + (n % list.length);
        const { count, positions, scales, rotations, opacities, harmonics } = await decimate(
          splatsOf(list),
          target,
        );
        expect(count).toBe(target);
        const numbers = [positions, scales, rotations, opacities, harmonics].flatMap((each) => [
          ...each,
        ]);
        expect(numbers.filter((value) => !Number.isFinite(value))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test('copies of one splat, and clumps far apart, come down to one', async () => {
  const clumps = Array.from({ length: 2000 }, (_, i) => ({ at: [100 * (i % 20), 0, 0] }));
  expect((await decimate(splatsOf(clumps), 1)).count).toBe(1);
});

test('progress only rises, and the job can be cancelled', async () => {
  const [scene, fractions] = [randomSplats(3000), []];
  await decimate(scene, 100, true, { onProgress: (_, fraction) => fractions.push(fraction) });
  expectClose(
    fractions,
    fractions.toSorted((a, b) => a - b),
    1e-9,
  );
  expect(fractions.at(-1)).toBeCloseTo(1);
  const controller = new AbortController();
  const job = { signal: controller.signal, onProgress: (_, at) => at > 0.3 && controller.abort() };
  await expect(decimate(scene, 100, true, job)).rejects.toThrow(/aborted/);
});

test('a widened core is nearer to its picture than a clamped one', () => {
  const withOpacity = (opacity) => splatsOf([{ at: [0, 0, 0], scale: [0.3, 0.2, 0.1], opacity }]);
  const [expected, widened] = [pictureOf(withOpacity(1.5)), withOpacity(1.5)];
  expect([widenSolidCores(widened), widened.opacities[0]]).toEqual([1, 1]);
  const clamped = psnr(pictureOf(withOpacity(1)), expected);
  expect(psnr(pictureOf(widened), expected)).toBeGreaterThan(clamped + 3);
});
