import { vec3 } from 'gl-matrix';
import { seededRandom } from '../../app/core/random.ts';
import { EASINGS, momentsOf, travelOf } from '../../app/scene/camera-path.ts';
import { expectClose } from '../support/formats.ts';

const key = (eye, target = [0, 0, 0], more = {}) => ({
  pose: { eye, target, up: [0, 0, 1], fov: 50 },
  ...more,
});
const pathOf = (keys, more = {}) => ({ keys, seconds: 10, easing: 'linear', ...more });
const posesOf = (path, count = 200) => {
  const { poseAt } = travelOf(path);
  return Array.from({ length: count + 1 }, (_, i) => poseAt((path.seconds * i) / count));
};
const stepsOf = (values, measure) => values.slice(1).map((each, i) => measure(values[i], each));
const spread = (values) => Math.max(...values) / Math.min(...values);
const sight = ({ eye, target }) => vec3.subtract([], target, eye);

test.each([1, 2, 3, 4])('it passes each key, at one speed, with a level horizon (%d)', (seed) => {
  const random = seededRandom(seed);
  const keys = [0, 0.2, 2, 2.4, 4.5].map((angle) =>
    key([(6 + random()) * Math.cos(angle), 6 * Math.sin(angle), 2 * random()], [random(), 0, 0]),
  );
  const path = pathOf(keys, { isLoop: seed % 2 === 0 });
  const { poseAt, keySeconds } = travelOf(path);
  for (const [i, { pose }] of keys.entries()) {
    const { eye, target } = poseAt(keySeconds[i]);
    expectClose([...eye, ...target], [...pose.eye, ...pose.target], 1e-5);
  }
  const poses = posesOf(path, 1000);
  expect(spread(stepsOf(poses, (a, b) => vec3.distance(a.eye, b.eye)))).toBeLessThan(1.01);
  expectClose(
    poses.flatMap(({ up }) => up),
    poses.flatMap(() => [0, 0, 1]),
  );
  // No corner: not at a key, nor where a loop closes.
  const ways = stepsOf(path.isLoop ? [...poses, poses[1]] : poses, (a, b) =>
    vec3.subtract([], b.eye, a.eye),
  );
  expect(Math.max(...stepsOf(ways, vec3.angle))).toBeLessThan(0.1);
});

test.each(Object.keys(EASINGS))('%s gives the share of the way', (easing) => {
  const keys = [0, 1, 8].map((x) => key([x, 0, 0], [x, 5, 0]));
  const xs = posesOf(pathOf(keys, { easing }), 20).map(({ eye }) => eye[0]);
  expectClose(
    xs,
    xs.map((_, i) => 8 * EASINGS[easing](i / 20)),
    0.01,
  );
});

test('a camera that turns on the spot does so steadily, by the short way', () => {
  const keys = [170, -170, -100].map((angle) =>
    key([0, 0, 0], [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180), 0]),
  );
  const turns = stepsOf(posesOf(pathOf(keys)).map(sight), vec3.angle);
  expect(spread(turns)).toBeLessThan(1.01);
  expect(turns.reduce((sum, each) => sum + each)).toBeCloseTo(Math.PI / 2);
});

test('pinned keys are met on time, and two alike are a halt', () => {
  const at = (x, more) => key([x, 0, 0], [x, 5, 0], more);
  const keys = [at(0), at(4, { seconds: 1 }), at(4, { seconds: 6, easing: 'quad-in' }), at(8)];
  const { poseAt, keySeconds } = travelOf(pathOf(keys));
  expect(keySeconds).toEqual([0, 1, 6, 10]);
  expectClose(
    [-1, 0.5, 1, 3, 8, 11].map((t) => poseAt(t).eye[0]),
    [0, 2, 4, 4, 5, 8],
    1e-3,
  );
});

test.each([1, 2])('%d keys in one place give that pose throughout', (count) => {
  const keys = Array(count).fill(key([1, 2, 3]));
  for (const isLoop of [false, true])
    for (const { eye, target } of posesOf(pathOf(keys, { isLoop }), 4))
      expectClose([...eye, ...target], [1, 2, 3, 0, 0, 0]);
});

test('a film ends on the last key, but a loop stops a frame short of its first', () => {
  const [open, loop] = [false, true].map((isLoop) => momentsOf({ seconds: 2, isLoop }, 10));
  expect([open.count, open.secondsAt(19), loop.count, loop.secondsAt(19)]).toEqual([
    20, 2, 20, 1.9,
  ]);
});
