import { lookAt } from '../../app/core/camera.ts';
import { IDENTITY } from '../../app/core/geometry.ts';
import { transformOf, transformPoint } from '../../app/scene/transform.ts';
import { gizmo } from '../../app/viewer/tools/handles/gizmo.ts';
import { faceHandles, outline } from '../../app/viewer/tools/handles/outline.ts';
import { Screen } from '../../app/viewer/tools/handles/screen.ts';
import { expectNear } from '../support/draw.ts';

const size = { width: 400, height: 300 };
const up = [0, -1, 0];
const screenFrom = (eye) =>
  new Screen(lookAt({ eye, target: [0, 0, 0], up, fov: 50 }, size, 0.1), size, 320);

test('the face of a turned box stays under the pointer, however far it recedes', () => {
  const screen = screenFrom([1, -2, -5]);
  const { turn } = transformOf({ rotate: [0, -50, 0] });
  const volume = { shape: 'box', centre: [0, 0, 0], turn, radii: [1, 1, 1] };
  let moved;
  const face = faceHandles(screen, volume, (...given) => (moved = given)).find(
    ({ id }) => id === 'X to',
  );
  face.grab(face.points[0])(screen.at(turn.slice(0, 3).map((each) => 4 * each)), true);
  expectNear(moved.slice(0, 3), [0, 1, 3], 0.01);
});

test("a box's edges stop at the near plane", () => {
  const volume = { shape: 'box', centre: [0, 0, -4], turn: IDENTITY.turn, radii: [1, 1, 5] };
  const lines = outline(screenFrom([0, 0, -5]), volume);
  // Each is drawn twice, for its dark edge.
  expect(lines).toHaveLength(2 * 8);
  expect(lines.flatMap(({ points }) => points.flat()).every(Number.isFinite)).toBe(true);
});

test('an arc turns the place that was caught to the pointer, and Ctrl snaps it', () => {
  const [screen, centre] = [screenFrom([2, -3, -4]), [0.5, 0, 0]];
  let move;
  const arc = gizmo(screen, centre, up, (by) => (move = by)).find(({ id }) => id === 'turn Y');
  const [from, to] = [
    [0.5, 0, -1],
    [0.5 + Math.sin(0.7), 0, -Math.cos(0.7)],
  ];
  const drag = arc.grab(screen.at(from));
  drag(screen.at(to), true, false);
  expectNear(
    [...transformPoint(move, from), ...transformPoint(move, centre)],
    [...to, ...centre],
    0.002,
  );
  drag(screen.at(to), false, true);
  expectNear(move.turn, transformOf({ rotate: [0, -45, 0] }).turn, 1e-12);
});
