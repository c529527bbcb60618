import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { project } from '../../app/core/camera.ts';
import { defaultView } from '../../app/core/view.ts';
import { composeShot } from '../../app/project/shot.ts';
import { findSubject } from '../../app/scene/subject.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import { Document } from '../../app/viewer/document.ts';
import { Orbit } from '../../app/viewer/navigation/orbit.ts';
import { Pan } from '../../app/viewer/navigation/pan.ts';
import { expectNear } from '../support/draw.ts';
import { randomSplats } from '../support/splats.ts';

const size = { width: 400, height: 300 };
const POSE = { eye: [0, 0, -5], target: [0, 0, 0], up: [0, -1, 0], fov: 50 };
const scene = randomSplats(500, { size: 0.01 });
const newOrbit = () => new Orbit(findSubject(scene), POSE);

function cameraOf(navigation) {
  const view = defaultView([]);
  navigation.aim(view, size);
  return structuredClone(view.cameras[0]);
}

test('an orbit eases to its goal, keeps its distance on the way, and then rests', () => {
  const orbit = newOrbit();
  orbit.drag(120, 0, 'orbit', size);
  let steps = 0;
  for (; orbit.advance(0.02); steps++) expect(orbit.distance).toBeCloseTo(5, 9);
  expect(steps).toBeGreaterThan(3);
  expect(orbit.pose.eye).toEqual(orbit.goal.eye);
});

test('no drags tip the camera over its up axis', () => {
  const delta = fc.integer({ min: -2000, max: 2000 });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(delta, delta, fc.constantFrom('orbit', 'look', 'pan'))),
      (drags) => {
        const orbit = newOrbit();
        for (const [dx, dy, kind] of drags) orbit.drag(dx, dy, kind, size);
        orbit.advance(1);
        expect(vec3.dot(cameraOf(orbit).down, POSE.up)).toBeLessThan(-0.009);
      },
    ),
  );
});

test('a pan carries the target with the pointer, and flying keeps the direction', () => {
  const orbit = newOrbit();
  orbit.drag(30, -20, 'pan', size);
  orbit.advance(1);
  expectNear(project(cameraOf(orbit), size, [0, 0, 0]), [230, 130, 5], 1e-9);
  orbit.fly(0, 0, 1, size);
  orbit.advance(1);
  expectNear([orbit.pose.eye[2], orbit.pose.target[2]], [-2, 3], 1e-9);
});

test('the up axis goes upside down first, and then through all six', () => {
  const orbit = newOrbit();
  const ups = Array.from(
    { length: 6 },
    () => (
      orbit.standOn(orbit.axisAfter(orbit.goal.up), size),
      orbit.goal.up.map((value) => value + 0).join()
    ),
  );
  expect([ups[0], ups[5], new Set(ups).size]).toEqual(['0,1,0', '0,-1,0', 6]);
});

test('a map zooms about the cursor all through the ease, however far out', () => {
  const pan = new Pan({ x: 64e6, y: 0, width: 4000, height: 3000 }, size);
  const under = () => {
    const { region } = cameraOf(pan);
    return [region.x + (70 / 400) * region.width, region.y + (250 / 300) * region.height];
  };
  const before = under();
  pan.zoom(8, 70, 250, size);
  while (pan.advance(0.03)) expectNear(under(), before, 1e-6);
  expect(cameraOf(pan).region.width).toBeCloseTo(1000, 6);
});

test('framing centres and fills, whatever strays there are', () => {
  const strayed = {
    ...scene,
    positions: scene.positions.map((value, i) => (i < 30 ? 2e7 * value : value)),
  };
  const [camera] = composeShot(strayed, { size }).view.cameras;
  const rows = Array.from(
    { length: 490 },
    (_, i) => project(camera, size, scene.positions.subarray(30 + 3 * i))[1],
  ).sort((a, b) => a - b);
  expectNear([rows[2], rows[487]], [18, 282], 16);
});

test('a map that has grown since it was last saved is fitted whole', async () => {
  const opened = await openTogether(['demo:tiles']);
  const grown = { ...opened.scene, bounds: { x: 0, y: 0, width: 9000, height: 9000 } };
  const room = { width: 90, height: 90 };
  const after = new Document({ ...opened, scene: grown }, {}, room);
  after.continueFrom(new Document(opened, {}, room));
  after.frame(room);
  expect(after.navigation.options(room).region).toEqual(grown.bounds);
});
