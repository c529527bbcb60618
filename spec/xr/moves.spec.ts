import fc from 'fast-check';
import { mat3, quat, vec3 } from 'gl-matrix';
import { IDENTITY } from '../../app/core/geometry.ts';
import { transformOf, transformPoint } from '../../app/scene/transform.ts';
import { headOf } from '../../app/xr/eyes.ts';
import { idleHand, Moves } from '../../app/xr/moves.ts';
import { expectNear } from '../support/draw.ts';

const HEAD = { position: [0, 1.6, 0], heading: 0 };
const hand = (changes = {}) => ({ ...idleHand(), ...changes });
const grabbing = (position) => hand({ position, isGrabbing: true });
const stick = (x, y) => hand({ stick: { x, y } });

function movesAt(home = IDENTITY, head = HEAD) {
  const moves = new Moves();
  moves.reset(home, head);
  return moves;
}

const centimetres = fc.integer({ min: -100, max: 100 }).map((each) => each / 100);
const place = fc.tuple(centimetres, centimetres, centimetres);
const FAR_AND_TILTED = transformOf({ rotate: [20, 50, -70], scale: 40, translate: [5e5, 4e6, 90] });

test('whatever the hands do, the scene stays upright and unsheared', () => {
  const anyHand = fc.record({
    position: place,
    isGrabbing: fc.boolean(),
    stick: fc.record({ x: centimetres, y: centimetres }),
  });
  fc.assert(
    fc.property(fc.array(fc.tuple(anyHand, anyHand), { minLength: 20 }), (frames) => {
      const moves = movesAt(FAR_AND_TILTED);
      for (const hands of frames) moves.advance(hands, HEAD, 0.1);
      const { turn, scale, shift } = moves.toScene;
      expectNear(turn.slice(3, 6), FAR_AND_TILTED.turn.slice(3, 6), 1e-12);
      expectNear(mat3.multiply([], turn, mat3.transpose([], turn)), IDENTITY.turn, 1e-12);
      expect([Math.log(scale), ...shift].every(Number.isFinite)).toBe(true);
    }),
  );
});

test('each of two level hands keeps the point of the scene that it took', () => {
  const pair = fc
    .tuple(place, place)
    .map(([left, [x, , z]]) => [left, [x, left[1], z]])
    .filter(([left, right]) => vec3.distance(left, right) > 0.1);
  fc.assert(
    fc.property(fc.array(pair, { minLength: 2 }), (pairs) => {
      const moves = movesAt(FAR_AND_TILTED);
      for (const places of pairs) {
        moves.advance(places.map(grabbing), HEAD, 0.1);
        for (const side of [0, 1]) {
          const taken = transformPoint(FAR_AND_TILTED, pairs[0][side]);
          expectNear(transformPoint(moves.toScene, places[side]), taken, 1e-6);
        }
      }
    }),
  );
});

test('taking hold, adding a hand, letting go and putting back never make the scene jump', () => {
  const moves = movesAt();
  for (const hands of [
    [hand({ position: [9, 9, 9] }), hand()],
    [grabbing([0, 1, 0]), hand()],
    [grabbing([0, 1, 0]), grabbing([1, 1, 0])],
    [hand({ position: [5, 1, 0] }), grabbing([1, 1, 0])],
    [hand({ wantsReset: true }), grabbing([2, 1, 0])],
    [hand(), grabbing([3, 1, 0])],
  ]) {
    moves.advance(hands, HEAD, 0.1);
    expectNear(transformPoint(moves.toScene, [1, 2, 3]), [1, 2, 3], 1e-12);
  }
});

test('sticks move at a walk the way the head faces, and turn about the head, a step a push', () => {
  const head = { position: [2, 1.6, 3], heading: Math.PI / 2 };
  const moves = movesAt(transformOf({ scale: 2 }));
  const where = () => transformPoint(moves.toScene, head.position);
  moves.advance([stick(0.1, -0.15), stick(0, 0.1)], head, 1);
  expectNear(where(), [4, 3.2, 6], 1e-12);
  moves.advance([stick(0, 1), stick(0, -1)], head, 1);
  expectNear(where(), [1, 0.2, 6], 1e-12);
  for (const x of [1, 1, 0.5, 1, 0, 1, 0, 1]) moves.advance([hand(), stick(x, 0.4 * x)], head, 1);
  expectNear(where(), [1, 0.2, 6], 1e-12);
  // After a quarter turn to the right, the room's forward is the scene's +X.
  expectNear(moves.toScene.turn.slice(6), [-1, 0, 0], 1e-12);
});

test('the scene comes before a user who is anywhere, and is looking straight down', () => {
  const [x, y, z, w] = quat.rotateX([], quat.rotateY([], [0, 0, 0, 1], Math.PI / 2), -Math.PI / 2);
  const eye = (across) => ({
    pose: { orientation: { x, y, z, w }, position: { x: 2, y: 1.1, z: 3 - across } },
  });
  const { toScene } = movesAt(IDENTITY, headOf([eye(-0.03), eye(0.03)]));
  expectNear(transformPoint(toScene, [1, 0, 3]), [0, 0, -1], 1e-12);
});
