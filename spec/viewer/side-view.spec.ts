import { quat, vec3 } from 'gl-matrix';
import { asKind, project } from '../../app/core/camera.ts';
import { seededRandom } from '../../app/core/random.ts';
import { openScene } from '../../app/formats/open.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { composeShot } from '../../app/project/shot.ts';
import { withGrid } from '../../app/render/grid/grid.ts';
import { axisAt, gizmoArea } from '../../app/viewer/navigation/gizmo.ts';
import { SIDES } from '../../app/viewer/navigation/side-view.ts';
import { draw, expectNear, pixelAt } from '../support/draw.ts';
import { fileWith } from '../support/files.ts';
import { orbitIn } from '../support/orbit.ts';
import { randomTurn, room, scanOf } from '../support/scans.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

function shotFrom(scene, side, size, up = undefined) {
  const orbit = orbitIn(scene, size, { up });
  orbit.showSide(side, size);
  return { orbit, options: { ...orbit.options(size), size } };
}

const cameraOf = (scene, options) =>
  asKind('perspective', composeShot(scene, options).view.cameras[0]);

test('from every side, things in line with the eye land within half a pixel of each other', () => {
  const scene = randomSplats(400, { size: 0.01 });
  const size = { width: 3840, height: 2160 };
  for (const up of [
    [0, 0, 1],
    [0.3, -0.8, 0.52],
  ]) {
    for (const side of SIDES) {
      const camera = cameraOf(scene, shotFrom(scene, side, size, up).options);
      const rise = -vec3.dot(camera.forward, vec3.normalize([], up));
      expect(rise).toBeCloseTo({ top: 1, bottom: -1 }[side] ?? 0, 9);
      for (let i = 0; i < scene.count; i++) {
        const point = [...scene.positions.subarray(3 * i, 3 * i + 3)];
        const level = vec3.scaleAndAdd([], point, camera.forward, -vec3.dot(point, camera.forward));
        const [x, y, depth] = project(camera, size, point);
        if (
          depth < camera.near ||
          vec3.distance([x, y, 0], project(camera, size, level).with(2, 0)) > 0.5
        )
          throw new Error(`splat ${i} is out of place from the ${side}`);
      }
    }
  }
});

describe.each([
  ['along an axis', [0, 0, 0, 1]],
  ['askew', randomTurn(4)],
])('seen from the top, %s', (_, turn) => {
  const size = { width: 192, height: 128 };
  const turned = (point) => vec3.transformQuat([], point, turn);
  const random = seededRandom(1);
  // Pairs at all heights: a green one, and later in the file a red one 1/500 of the radius below it.
  const places = Array.from({ length: 12 }, (_, i) => [
    (i % 4) / 2 - 0.75,
    Math.floor(i / 4) / 2 - 0.5,
    2 * random() - 1,
  ]);
  const pairs = places.flatMap((at) => [
    { at, colour: [0, 1, 0] },
    { at: at.with(2, at[2] - 0.003), colour: [1, 0, 0] },
  ]);
  const splats = splatsOf(
    pairs.map(({ at, colour }) => ({ at: turned(at), colour, scale: [0.03, 0.03, 0.03] })),
  );
  const colours = Uint8Array.from(pairs.flatMap(({ colour }) => colour.map((each) => 255 * each)));
  const { count, positions, origin, axes, up } = splats;
  const squares = pairs.map(({ at, colour }) => {
    const corners = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, y]) => turned([at[0] + x / 20, at[1] + y / 20, at[2]]));
    return `${corners.map((corner) => `v ${[...corner, ...colour].join(' ')}\n`).join('')}f -4 -3 -2 -1\n`;
  });

  test.each([
    ['splats in tiles', () => splats, { splatPath: 'tiles' }],
    ['blended splats', () => splats, { splatPath: 'blend' }],
    [
      'points',
      () => ({ kind: 'points', count, positions, origin, axes, up, colours }),
      { pointSize: 2 },
    ],
    ['a mesh', async () => (await openScene(fileWith('a.obj', squares.join('')))).scene, {}],
  ])('%s keep their places and their order', async (_, sceneOf, settings) => {
    const scene = await sceneOf();
    const { options } = shotFrom(scene, 'top', size, turned([0, 0, 1]));
    const picture = await draw(scene, { ...options, ...settings });
    const camera = cameraOf(scene, options);
    for (const at of places) {
      const [x, y] = project(camera, size, turned(at.with(2, 0)));
      const [red, green] = pixelAt(picture, Math.floor(x), Math.floor(y));
      expect(green).toBeGreaterThan(2 * red + 40);
      const sums = [0, 0, 0];
      for (let i = 0; i < 17 * 17; i++) {
        const [atX, atY] = [Math.floor(x) - 8 + (i % 17), Math.floor(y) - 8 + Math.floor(i / 17)];
        const weight = pixelAt(picture, Math.max(atX, 0), Math.min(Math.max(atY, 0), 127))[1];
        vec3.scaleAndAdd(sums, sums, [atX + 0.5, atY + 0.5, 1], weight);
      }
      expectNear([sums[0] / sums[2], sums[1] / sums[2]], [x, y], 0.5);
    }
  });
});

test('a place is cut open at the eye, a pan and a zoom stay flat on, and leaving goes back', () => {
  const size = { width: 400, height: 300 };
  const scene = { ...scanOf(room(), { turn: quat.create() }), foundUp: [0, 0, 1] };
  const orbit = orbitIn(scene, size);
  const before = orbit.goal;
  orbit.showSide('top', size);
  const seen = (point) => {
    const camera = cameraOf(scene, { ...orbit.options(size), size });
    const [x, y, depth] = project(camera, size, point);
    return { x, y, isShown: depth > camera.near };
  };
  const floor = seen([3, 2, 0]);
  expect([floor.isShown, seen([3, 2, 2.7]).isShown]).toEqual([true, false]);
  orbit.drag(30, -20, 'pan', size);
  expectNear([seen([3, 2, 0]).x - floor.x, seen([3, 2, 0]).y - floor.y], [30, -20], 0.1);
  orbit.zoom(3, 0, 0, size);
  expect(orbit.side).toBe('top');
  orbit.showSide(undefined, size);
  expect([orbit.goal, orbit.isWalking]).toEqual([before, true]);
  orbit.showSide('front', size);
  orbit.drag(10, 0, 'orbit', size);
  expect([orbit.side, orbit.options(size).fov]).toEqual([undefined, before.fov]);
});

test("the gizmo's knobs lie the way their axes run in the picture", () => {
  const camera = cameraOf(randomSplats(9), { eye: [0, -5, 0], target: [0, 0, 0], up: [0, 0, 1] });
  const area = gizmoArea({ x: 0, y: 0, width: 104, height: 300 });
  const found = [
    [85, 52],
    [52, 19],
    [52, 52],
    [85, 85],
  ].map((at) => axisAt(camera, area, at));
  expect(found).toEqual([[1, 0, 0], [0, 0, 1], [0, -1, 0], undefined]);
});

test.each([
  ['splats', () => splatsOf([{ at: [0, 0, 0.5], scale: [0.3, 0.3, 0.3], colour: [1, 0, 0] }])],
  [
    'a mesh',
    async () =>
      (
        await openScene(
          fileWith('a.obj', 'v -1 -1 .5 1 0 0\nv 1 -1 .5 1 0 0\nv 0 1 .5 1 0 0\nf 1 2 3\n'),
        )
      ).scene,
  ],
])('the grid lies on whole units of the ground, and behind %s', async (_, sceneOf) => {
  const scene = await sceneOf();
  const size = { width: 201, height: 201 };
  const pose = { eye: [0, -3, 6], target: [0, 0, 0.5], up: [0, 0, 1] };
  const { view } = composeShot(scene, { size, ...pose, background: [0, 0, 0.2, 1] });
  const plane = {
    point: [0, 0, 0],
    axes: [
      [1, 0, 0],
      [0, 1, 0],
    ],
    focus: pose.target,
  };
  const [plain, gridded] = await withRenderer(scene, { size }, { validate: true }, (renderer) =>
    [renderer.drawable, withGrid(renderer.drawable, plane)].map((drawable) => {
      renderer.render(view, renderer.target, drawable);
      return renderer.capture()[0];
    }),
  );
  const at = (picture, point) =>
    pixelAt(picture, ...project(view.cameras[0], size, point).slice(0, 2).map(Math.floor));
  for (const point of [
    [2, 0.5, 0],
    [-1.5, 2, 0],
  ])
    expect(at(gridded, point)[1]).toBeGreaterThan(15);
  for (const point of [
    [1.5, 1.5, 0],
    [0, 0, 0.5],
  ])
    expectNear(at(gridded, point), at(plain, point), 2);
});
