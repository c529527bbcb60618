import { seededRandom } from '../../app/core/random.ts';
import { openScene } from '../../app/formats/open.ts';
import { findFloaters } from '../../app/scene/floaters.ts';
import { mergeSplats } from '../../app/scene/merge.ts';
import { shareOf, withFloaters } from '../../scripts/corpus/plant-floaters.ts';
import { converted, savedAsPly } from '../support/formats.ts';
import { splatsOf } from '../support/splats.ts';

const random = seededRandom(1);
const many = (count, make) => splatsOf(Array.from({ length: count }, (_, i) => make(i)));
const between = (low, high) => low + (high - low) * random();

const ground = many(30_000, () => ({
  at: [between(-1, 1), 0, between(-1, 1)],
  scale: [0.01, 0.001, 0.01],
}));

/** Twigs of one splat's thickness, with gaps five times as long as their splats. */
const twigs = many(600, (i) => {
  const [twig, along] = [Math.floor(i / 30), (i % 30) / 40];
  return {
    at: [twig / 20 - 0.5 + along * Math.cos(twig) * 0.5, -along, along * Math.sin(twig) * 0.5],
    scale: [0.005, 0.001, 0.001],
  };
});

/** Far fewer, larger and farther apart than anything else. */
const sky = many(500, () => {
  const [height, angle] = [random(), between(0, 2 * Math.PI)];
  const ring = 30 * Math.sqrt(1 - height ** 2);
  return {
    at: [ring * Math.cos(angle), -30 * height, ring * Math.sin(angle)],
    scale: [between(0.3, 2), 0.3, 0.3],
  };
});

test('planted floaters go, and the ground, thin twigs and a sparse sky stay', async () => {
  const scan = mergeSplats([twigs, ground]);
  const planted = withFloaters(scan);
  const { mask, count } = await findFloaters(mergeSplats([planted, sky]));
  expect(shareOf(mask.subarray(scan.count, planted.count))).toBeGreaterThan(0.9);
  expect(shareOf(mask.subarray(0, scan.count))).toBe(0);
  expect(shareOf(mask.subarray(planted.count))).toBe(0);
  expect(count).toBe(mask.filter(Boolean).length);
});

test('a haze of a tenth as many again is not taken for part of the scan', async () => {
  const haze = many(3000, () => ({
    at: [between(-1.5, 1.5), between(-2, -0.1), between(-1.5, 1.5)],
    scale: [0.01, 0.01, 0.01],
  }));
  const { mask } = await findFloaters(mergeSplats([haze, ground]));
  expect(shareOf(mask.subarray(0, 3000))).toBeGreaterThan(0.9);
});

test("a lidar's sparse far rings stay", async () => {
  const { positions, count } = many(20_000, () => {
    const [range, angle] = [Math.tan(between(0.1, 1.55)), between(0, 2 * Math.PI)];
    return { at: [range * Math.cos(angle), 0, range * Math.sin(angle)] };
  });
  expect(shareOf((await findFloaters({ kind: 'points', count, positions })).mask)).toBeLessThan(
    0.01,
  );
});

test('what is deleted holds nothing up, and strength takes larger clumps', async () => {
  const scan = mergeSplats([twigs, ground]);
  const { mask } = await findFloaters(scan, {
    keeps: (index) => index !== 0 && (index < 3 || index > 27),
  });
  expect([...mask.subarray(0, 31).keys()].filter((index) => mask[index])).toEqual([28, 29]);

  const clump = many(130, () => ({
    at: [0, 0, 0].map(() => between(2, 2.02)),
    scale: [0.01, 0.01, 0.01],
  }));
  const both = mergeSplats([clump, ground]);
  expect((await findFloaters(both)).count).toBe(0);
  expect(shareOf((await findFloaters(both, { strength: 1 })).mask.subarray(0, 130))).toBe(1);
});

test('it reports rising progress, and stops when it is cancelled', async () => {
  const fractions = [];
  await findFloaters(withFloaters(ground), {}, { onProgress: (_, done) => fractions.push(done) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  const cancel = new AbortController();
  const job = { signal: cancel.signal, onProgress: () => cancel.abort(new Error('enough')) };
  await expect(findFloaters(ground, {}, job)).rejects.toThrow('enough');
});

test('convert takes them out, even from the edge of the floats, and spares a lone splat', async () => {
  const strays = splatsOf([{ at: [0, -3, 0] }, { at: [3e38, 0, 0] }]);
  const input = await savedAsPly(mergeSplats([ground, strays]));
  const { path, notes } = await converted(input, 'out.ply', { removeFloaters: true });
  expect([(await openScene(path)).scene.count, notes]).toEqual([
    30_000,
    expect.stringMatching('removed 2 floaters'),
  ]);
  expect((await findFloaters(splatsOf([{ at: [0, 0, 0] }]))).count).toBe(0);
});
