import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { project } from '../../../app/core/camera.ts';
import { IDENTITY } from '../../../app/core/geometry.ts';
import { State } from '../../../app/core/view.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { combineScenes } from '../../../app/scene/group.ts';
import { quantile, sampleIndices } from '../../../app/scene/positions.ts';
import { findSubject, framePose } from '../../../app/scene/subject.ts';
import { transformOf } from '../../../app/scene/transform.ts';
import { expectNear } from '../../support/draw.ts';
import {
  ball,
  block,
  figureOnPatch,
  level,
  randomTurn,
  room,
  scanOf,
  sheet,
  sky,
  statue,
  statueInSquare,
  street,
  walls,
} from '../../support/scans.ts';

const size = { width: 400, height: 300 };
const AS_BUILT = { turn: [0, 0, 0, 1] };
const zUp = (shapes, options = {}) => ({
  ...scanOf(shapes, { ...AS_BUILT, ...options }),
  foundUp: [0, 0, 1],
});

function expectFramed({ view }, centre, height) {
  const [low, high] = [-0.5, 0.5].map((half) =>
    project(view.cameras[0], size, centre.with(2, centre[2] + half * height)),
  );
  expectNear([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2], [200, 150], 35);
  expect(low[1] - high[1]).toBeGreaterThan(110);
  expect(low[1] - high[1]).toBeLessThan(300);
}

test('a room opens from within at eye height, clear of its walls, facing across it', () => {
  for (const seed of [1, 2, 3]) {
    const turn = randomTurn(seed);
    const up = vec3.transformQuat([], [0, 0, 1], turn);
    const { pose } = composeShot({ ...scanOf(room(), { turn, seed }), foundUp: up }, { size });
    const [eye, target] = [pose.eye, pose.target].map((at) =>
      vec3.transformQuat([], at, quat.invert([], turn)),
    );
    expectNear(eye, [3.5, 2.5, 1.6], 3.1);
    expectNear(eye.slice(1), [2.5, 1.6], 2.1);
    expect(eye[2]).toBeCloseTo(1.6, 1);
    const ahead = vec3.lerp([], eye, target, 2 / vec3.distance(eye, target));
    expect([ahead[0] > 0 && ahead[0] < 7, ahead[1] > 0 && ahead[1] < 5]).toEqual([true, true]);
  }
});

test('a room in other units has the eye at the same share of its height', () => {
  const { pose } = composeShot(zUp([...room(), ...sky(40)], { scale: 100 }), { size });
  expect(pose.eye[2] / 270).toBeCloseTo(0.58, 1);
});

test('a street opens on its roadway, looking along it', () => {
  const { eye, target } = composeShot(zUp([...street, ...sky(100)]), { size }).pose;
  expect(eye[2]).toBeCloseTo(1.6, 1);
  expect(Math.abs(eye[1])).toBeLessThan(4.5);
  expect(Math.abs(target[0] - eye[0])).toBeGreaterThan(Math.abs(target[1] - eye[1]));
});

test('a hillside opens at eye height above its slope', () => {
  const houses = [-8, 5].flatMap((x) => block(x, x, x / 4, 3, 3, 5, 2));
  const hill = zUp([...sheet([-15, -15, -3.75], [30, 0, 7.5], [0, 30, 0]), ...houses, ...sky(90)]);
  const { eye } = composeShot(hill, { size }).pose;
  expect(eye[2] - eye[0] / 4).toBeCloseTo(1.6, 1);
});

test('an object among its surroundings fills the picture, with or without a ground', () => {
  expectFramed(composeShot(zUp(statueInSquare), { size }), [0, 0, 0.8], 1.6);
  expectFramed(
    composeShot(zUp([...ball([0, 0, 0], 0.5, 200), ...ball([0, 0, 0], 9)]), { size }),
    [0, 0, 0],
    1,
  );
});

test('an object is not looked at through a wall', () => {
  const { eye } = composeShot(zUp(statueInSquare), { size }).pose;
  const across = [eye[1], -eye[0], 0];
  const hedge = sheet(
    [0.7 * eye[0] - across[0] / 2, 0.7 * eye[1] - across[1] / 2, 0],
    across,
    [0, 0, 2.5],
    3,
  );
  const moved = composeShot(zUp([...statueInSquare, ...hedge]), { size }).pose.eye;
  expect(vec3.angle(eye.with(2, 0), moved.with(2, 0))).toBeGreaterThan(0.7);
});

test.each(
  Object.entries({
    'a statue': statue,
    'a figure on its patch': figureOnPatch,
    'a closed box': [...level(0, 0, 0, 1, 0.7), ...block(0, 0, 0, 1, 0.7, 0.4)],
    'a dish': [
      ...level(-0.5, -0.5, 0, 1, 1),
      ...walls(-0.5, -0.5, 0, 1, 1, 0.4),
      ...ball([0, 0, 0.15], 0.15),
    ],
    'land from the air': [
      ...level(-100, -100, 0, 200, 200),
      ...block(0, 0, 0, 20, 10, 6),
      ...block(-60, 30, 0, 20, 10, 6),
    ],
  }),
)('%s is framed whole', (_, shapes) => {
  const scan = zUp(shapes);
  expect(composeShot(scan, { size }).pose).toEqual(framePose(findSubject(scan), size));
});

test('what a crop or a deletion leaves is framed', () => {
  const scan = zUp([...room(), ...ball([5, 1, 1.5], 0.3, 2)]);
  const crop = { min: [4.6, 0.6, 1.1], max: [5.4, 1.4, 1.9] };
  expectFramed(composeShot(scan, { size, cut: { crop } }), [5, 1, 1.5], 0.6);
  const states = new Uint8Array(scan.count).map((_, i) =>
    vec3.distance(scan.positions.subarray(3 * i), [5, 1, 1.5]) > 0.4 ? State.DELETED : 0,
  );
  expectFramed(
    composeShot(scan, { size, objects: [{ transform: IDENTITY, states }] }),
    [5, 1, 1.5],
    0.6,
  );
  const nothing = { min: [50, 50, 50], max: [51, 51, 51] };
  expect(composeShot(scan, { size, cut: { crop: nothing } }).pose).toEqual(
    framePose(findSubject(scan), size),
  );
});

test('a place that has been moved and scaled, with a thing put in it, opens at the same spot', () => {
  const scan = zUp(room());
  const alone = composeShot(scan, { size }).pose.eye;
  const transform = transformOf({ scale: 2, translate: [100, 0, 5] });
  const objects = [{ transform }, { transform }];
  const { eye } = composeShot(combineScenes([scan, zUp(statue)]), { size, objects }).pose;
  expectNear(eye, [100 + 2 * alone[0], 2 * alone[1], 5 + 2 * alone[2]], 1e-6);
});

test('a quantile is what sorting would give, ties and all', () => {
  const lists = fc.array(fc.oneof(fc.nat(3), fc.constant(Infinity), fc.integer()), {
    minLength: 1,
    maxLength: 60,
  });
  fc.assert(
    fc.property(lists, fc.nat(100), (values, percent) => {
      const sorted = Float64Array.from(values).sort();
      expect(quantile(values, percent / 100)).toBe(
        sorted[Math.round((percent / 100) * (values.length - 1))],
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a sample looks at a bounded number of splats, and at each only once', () => {
  let asked = 0;
  expect(sampleIndices(1e8, 100, () => !++asked).indices).toHaveLength(0);
  expect(asked).toBe(2 ** 20);
  for (const count of [1, 2, 144, 1000])
    expect(new Set(sampleIndices(count, 1000).indices).size).toBe(count);
});
