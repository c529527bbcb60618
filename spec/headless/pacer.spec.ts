import { nextLevel } from '../../app/headless/pacer.ts';

const settle = (step) => Array.from({ length: 8 }).reduce(step, 0);

test('the resolution settles where frames come at over fifteen a second', () => {
  const byTime = (fullMs) => settle((level) => nextLevel(level, fullMs / 2 ** level));
  expect([20, 60, 120, 240].map(byTime)).toEqual([0, 0, 1, 2]);
  expect(nextLevel(3, 10)).toBe(2);
});

test('a draft of merged splats gets about a pixel for each, unless there is time for more', () => {
  const byCount = (count) => settle((level) => nextLevel(level, 50, count / (1e6 / 2 ** level)));
  expect([3e6, 5e5, 2.5e5, 1.25e5].map(byCount)).toEqual([0, 1, 2, 3]);
  expect([nextLevel(3, 50, 4), nextLevel(3, 20, 0.1), nextLevel(3, 35, 0.1)]).toEqual([2, 2, 3]);
});
