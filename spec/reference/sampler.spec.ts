import fc from 'fast-check';
import { address, levelOfDetail, mipLevels, sample } from '../../app/reference/sampler.ts';
import { sumOf } from '../../app/reference/texels.ts';
import { closeTo } from './support.ts';

/** Its red is its column, and its green its row. */
const ramp = (width, height) => ({ width, height, at: (x, y) => [x, y, 0, 1] });

const samplerOf = (filter, mode = 'clamp', mipmaps = 'none') => ({
  magnify: filter,
  minify: filter,
  mipmaps,
  addressU: mode,
  addressV: mode,
});

test.each([
  ['clamp', [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2]],
  ['repeat', [2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0]],
  ['mirror', [2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0]],
  ['border', [-1, -1, -1, -1, 0, 1, 2, 3, 3, 3, 3]],
])('%s brings texels -4 to 6 into three columns', (mode, expected) => {
  expect(expected.map((_, i) => address(i - 4, 3, mode))).toEqual(expected);
});

test.each([
  ['nearest', 'clamp', [1, 0, 0, 1]],
  ['nearest', 'repeat', [0, 0, 0, 1]],
  ['nearest', 'border', [0, 0, 0, 0]],
  ['linear', 'repeat', [0.5, 0, 0, 1]],
  ['linear', 'border', [0.5, 0, 0, 0.5]],
])('at u = 1 on two columns, %s and %s give %j', (filter, mode, colour) => {
  expect(sumOf(sample([ramp(2, 1)], samplerOf(filter, mode), [1, 0.5]))).toEqual(colour);
});

test("between texels' centres, a linear filter follows a ramp exactly", () => {
  const inside = fc.double({ min: 1 / 16, max: 15 / 16, noNaN: true });
  fc.assert(
    fc.property(inside, inside, (u, v) => {
      const colour = sumOf(sample([ramp(8, 16)], samplerOf('linear'), [u, v]));
      expect(colour).toEqual(closeTo([8 * u - 0.5, 16 * v - 0.5, 0, 1]));
    }),
  );
});

test('levels halve, rounding down, to the mean of the image', () => {
  const sizes = mipLevels(ramp(10, 3)).map(({ width, height }) => `${width}x${height}`);
  expect(sizes).toEqual(['10x3', '5x1', '2x1', '1x1']);
  expect(mipLevels(ramp(8, 4)).at(-1).at(0, 0)).toEqual(closeTo([3.5, 1.5, 0, 1]));
});

test('the level of detail follows the longer of the two steps', () => {
  expect(levelOfDetail({ width: 10, height: 100 }, [0.1, 0], [0.48, 0.064])).toBeCloseTo(3);
});

test.each([
  ['none', 1.25, { 0: 1 }],
  ['nearest', 1.5, { 1: 1 }],
  ['nearest', 1.51, { 2: 1 }],
  ['linear', 1.25, { 1: 0.75, 2: 0.25 }],
  ['linear', 9, { 3: 1 }],
  ['linear', -2, { 0: 1 }],
])('mipmaps %s at detail %d weigh the levels %j', (mipmaps, detail, expected) => {
  const sampler = samplerOf('nearest', 'clamp', mipmaps);
  const reads = sample(mipLevels(ramp(8, 8)), sampler, [0.3, 0.3], detail);
  expect(Object.fromEntries(reads.map(({ level, weight }) => [level, weight]))).toEqual(expected);
});

test('the detail chooses between the two filters', () => {
  const sampler = { ...samplerOf('nearest'), minify: 'linear' };
  const readsAt = (detail) => sample([ramp(8, 8)], sampler, [0.3, 0.3], detail).length;
  expect([readsAt(0), readsAt(0.01)]).toEqual([1, 4]);
});
