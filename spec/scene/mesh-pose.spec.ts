import { vec3 } from 'gl-matrix';
import { sampleChannel } from '../../app/scene/mesh-animation.ts';
import { assembleMesh } from '../../app/scene/mesh-assembly.ts';
import { poseAt } from '../../app/scene/mesh-pose.ts';
import { DEFAULT_NODE } from '../../app/scene/mesh.ts';
import { expectNear } from '../support/draw.ts';

const channel = (interpolation, times, values, property = 'morphWeights') => ({
  ...{ node: 0, property, interpolation },
  ...{ times: Float32Array.from(times), values: Float32Array.from(values) },
});

function sample(from, seconds, width = 1) {
  const out = Array(width).fill(NaN);
  sampleChannel(from, seconds, out);
  return out;
}

const aboutZ = (degrees) => [
  0,
  0,
  Math.sin((degrees * Math.PI) / 360),
  Math.cos((degrees * Math.PI) / 360),
];

test.each([
  ['step', [10, 10, 10, 20, 20, 0, 0]],
  ['linear', [10, 10, 15, 20, 15, 0, 0]],
])('%s keys hold their ends', (interpolation, expected) => {
  const keys = channel(interpolation, [1, 2, 6], [10, 20, 0]);
  expect([0, 1, 1.5, 2, 3, 6, 9].flatMap((seconds) => sample(keys, seconds))).toEqual(expected);
});

test('cubic keys taken from a cubic give that cubic back', () => {
  const value = (t) => t ** 3 - 2 * t;
  const slope = (t) => 3 * t ** 2 - 2;
  const keys = channel('cubic', [1, 4], [99, value(1), slope(1), slope(4), value(4), 99]);
  for (const t of [1, 1.3, 2.5, 3.9, 4]) expect(sample(keys, t)[0]).toBeCloseTo(value(t), 9);
});

test('a rotation turns at a steady rate, the short way round', () => {
  const keys = channel(
    'linear',
    [0, 4],
    [...aboutZ(0), ...aboutZ(160).map((value) => -value)],
    'rotation',
  );
  expectNear(sample(keys, 1, 4), aboutZ(40), 1e-6);
});

test('a cubic rotation is normalised', () => {
  const still = [0, 0, 0, 0];
  const keys = channel(
    'cubic',
    [0, 1],
    [still, aboutZ(0), still, still, aboutZ(120), still].flat(),
    'rotation',
  );
  expectNear(sample(keys, 0.5, 4), aboutZ(60), 1e-6);
});

describe('a child that is scaled, turned and moved, under a parent that moves', () => {
  const scene = assembleMesh({
    parts: [],
    nodes: [
      DEFAULT_NODE,
      {
        ...DEFAULT_NODE,
        parent: 0,
        translation: [0, 0, 5],
        rotation: aboutZ(90),
        scale: [2, 1, 1],
      },
    ],
    channels: [channel('linear', [0, 4], [0, 0, 0, 8, 0, 0], 'translation')],
  });
  const pointIn = (pose) => vec3.transformMat4([], [1, 0, 0], pose.nodes[1].matrix);

  test.each([1, 5, -3])('loops, at %i seconds', (seconds) => {
    expectNear(pointIn(poseAt(scene, seconds)), [2, 2, 5], 1e-9);
  });

  test('a reused pose keeps nothing of the time before', () => {
    expect(poseAt(scene, 1, scene, poseAt(scene, 3))).toEqual(poseAt(scene, 1));
  });
});
