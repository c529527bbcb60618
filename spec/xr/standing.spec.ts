import fc from 'fast-check';
import { mat3, vec3 } from 'gl-matrix';
import { triangle } from '../../app/demos/triangle.ts';
import { composeShot } from '../../app/project/shot.ts';
import { inverseOf, transformDirection, transformPoint } from '../../app/scene/transform.ts';
import { standIn } from '../../app/xr/standing.ts';
import { expectNear } from '../support/draw.ts';

const CORNERS = [
  [0, 0.866, 0],
  [-1, -0.866, 0],
  [1, -0.866, 0],
];
const inRoom = (toScene, point) => transformPoint(inverseOf(toScene), point);

test('whichever way is up, a scene stands on the floor, and is seen as its first view sees it', () => {
  const part = fc.integer({ min: -3, max: 3 });
  fc.assert(
    fc.property(
      fc.tuple(part, part, part).filter((up) => up.some(Boolean)),
      (up) => {
        const { first } = composeShot(triangle(), { up });
        const toScene = standIn(first);
        expect(mat3.determinant(toScene.turn)).toBeCloseTo(1);
        expectNear(transformDirection(toScene, [0, 1, 0]), vec3.normalize([], up), 1e-12);
        expect(Math.min(...CORNERS.map((corner) => inRoom(toScene, corner)[1]))).toBeCloseTo(0);
        expectNear(inRoom(toScene, first.pose.eye), [0, 1.6, 0], 1e-9);
        const [x, , z] = inRoom(toScene, first.pose.target);
        expect(x).toBeCloseTo(0);
        expect(z).toBeLessThan(0);
      },
    ),
  );
});

test.each([0.05, 1, 300])('at %d metres a unit it has that size, and is a step away', (metres) => {
  const toScene = standIn(composeShot(triangle()).first, undefined, metres);
  const [top, left, right] = CORNERS.map((corner) => inRoom(toScene, corner));
  expect(vec3.distance(left, right)).toBeCloseTo(2 * metres);
  expect([left[1] / metres, top[1] / metres].map((each) => +each.toFixed(2) + 0)).toEqual([
    0, 1.73,
  ]);
  expect(Math.max(left[2], right[2])).toBeCloseTo(-1.5);
});

test('a camera that looks straight down, or up from under the ground, still gives a room', () => {
  const { first } = composeShot(triangle());
  for (const eye of [
    [0, 5, 0],
    [0, -5, 0],
    [0, -Math.sqrt(0.75), 3],
  ]) {
    const { turn, scale, shift } = standIn(first, { ...first.pose, eye, target: [0, 0, 0] });
    expect(mat3.determinant(turn)).toBeCloseTo(1);
    expect(scale).toBeGreaterThan(0.1);
    expect(shift[1]).toBeCloseTo(-0.866);
  }
});

test("a place has a person's size, and is entered where the camera is, unless that is above it", () => {
  const pose = { eye: [7, 10, 5], target: [7, 20, 5], up: [0, 0, 1] };
  const ground = { point: [7, 10, 1.8], eyeHeight: 3.2 };
  const first = { ...composeShot(triangle()).first, kind: 'place', pose, ground };
  const from = (eye, metres?) => standIn(first, { ...pose, eye }, metres);
  expect(from([7, 12, 3])).toMatchObject({ scale: 2, shift: [7, 12, 1.8] });
  expect(from([7, 12, 3], 4)).toMatchObject({ scale: 0.25, shift: [7, 12, 1.8] });
  expectNear(from([50, -50, 40]).shift, ground.point, 1e-12);
});
