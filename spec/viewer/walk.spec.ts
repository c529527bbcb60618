import { vec3 } from 'gl-matrix';
import { openScene } from '../../app/formats/open.ts';
import { composeShot } from '../../app/project/shot.ts';
import { fileWith } from '../support/files.ts';
import { orbitIn } from '../support/orbit.ts';
import { block, level, room, scanOf, sheet } from '../support/scans.ts';

const size = { width: 400, height: 300 };
const zUp = (shapes, count) => ({
  ...scanOf(shapes, { turn: [0, 0, 0, 1], count }),
  foundUp: [0, 0, 1],
});

/** A floor, ten steps of 17 by 28 cm from x = 2, a landing, and then nothing. */
const TREADS = [
  [-20, 0, 22],
  ...Array.from({ length: 10 }, (_, step) => [2 + 0.28 * step, 0.17 * (step + 1), 0.28]),
  [4.8, 1.7, 3],
];
const stairs = zUp(
  [
    ...TREADS.flatMap(([x, z, depth]) => level(x, -1, z, depth, 2)),
    ...TREADS.slice(1, -1).flatMap(([x, z]) => sheet([x, -1, z - 0.17], [0, 2, 0], [0, 0, 0.17])),
    // The floor goes on under them.
    ...level(2, -1, 0, 5.8, 2),
  ],
  15000,
);

async function stairsAsMesh() {
  const faces = TREADS.map(
    ([x, z, depth]) =>
      `v ${x} -1 ${z}\nv ${x + depth} -1 ${z}\nv ${x + depth} 1 ${z}\nv ${x} 1 ${z}\nf -4 -3 -2 -1\n`,
  );
  return (await openScene(fileWith('stairs.obj', faces.join('')))).scene;
}

function walkingIn(scene, eye) {
  const orbit = orbitIn(scene, size, { eye, target: eye.with(0, eye[0] + 2), up: [0, 0, 1] });
  orbit.walk(true, size);
  return orbit;
}

/** Returns the eye's height once it has come to `x`. */
function walkTo(orbit, x, secondsAFrame) {
  const way = Math.sign(x - orbit.goal.eye[0]);
  for (let frame = 0; frame < 500 && way * (x - orbit.goal.eye[0]) > 0; frame++)
    orbit.fly(0, 0, way * secondsAFrame, size);
  return orbit.goal.eye[2];
}

test.each([
  ['splats', () => stairs],
  [
    'points',
    () => ({
      kind: 'points',
      count: stairs.count,
      positions: stairs.positions,
      origin: [0, 0, 0],
      axes: 'RFU',
      up: [0, 0, 1],
    }),
  ],
  ['a mesh', stairsAsMesh],
])('a walk in %s goes up stairs and down, however slow the frames', async (_, sceneOf) => {
  const scene = await sceneOf();
  for (const secondsAFrame of [0.02, 0.5]) {
    const orbit = walkingIn(scene, [0, 0, 2.5]);
    const standing = orbit.goal.eye[2];
    expect(standing).toBeCloseTo(1.6, 0);
    expect(walkTo(orbit, 6, secondsAFrame) - standing).toBeCloseTo(1.7, 1);
    expect(walkTo(orbit, 0, secondsAFrame) - standing).toBeCloseTo(0, 1);
    // Past the landing's end there is nothing to fall to.
    expect(walkTo(orbit, 14, secondsAFrame) - standing).toBeCloseTo(1.7, 1);
  }
});

test('a walk does not climb tables or walls, keeps a chosen height, and stays level when looking down', () => {
  const scene = zUp([...room(), ...block(2, 0, 0, 0.1, 5, 2.7)], 20000);
  const orbit = walkingIn(scene, [0.5, 3, 1.5]);
  orbit.drag(0, -100, 'orbit', size);
  orbit.fly(0, -0.5, 0, size);
  const crouching = orbit.goal.eye[2];
  expect(crouching).toBeCloseTo(1.1, 1);
  for (let x = 1; x < 6; x += 0.25)
    expect(Math.abs(walkTo(orbit, x, 0.05) - crouching)).toBeLessThan(0.1);
});

test('a place opens on foot: a drag turns the head, the speed is a walk, and F comes back', () => {
  const scene = zUp(room(), 6000);
  const orbit = orbitIn(scene, size);
  const { eye, target } = orbit.goal;
  orbit.drag(50, 0, 'orbit', size);
  expect(orbit.goal.eye).toEqual(eye);
  expect(vec3.distance(orbit.goal.target, target)).toBeGreaterThan(0.2);
  orbit.speed = 2;
  orbit.fly(0, 0, 0.25, size);
  expect(vec3.distance(orbit.goal.eye, eye)).toBeCloseTo(1, 1);
  orbit.goTo({ target: [3, 3, 0] });
  expect(orbit.isWalking).toBe(false);
  orbit.frame(size);
  expect([orbit.isWalking, orbit.goal]).toEqual([true, composeShot(scene, { size }).pose]);
});
