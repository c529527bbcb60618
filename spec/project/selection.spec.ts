import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { lookAt, project as projectPoint } from '../../app/core/camera.ts';
import { degrees, IDENTITY } from '../../app/core/geometry.ts';
import { seededRandom } from '../../app/core/random.ts';
import { State } from '../../app/core/view.ts';
import { perform } from '../../app/project/project.ts';
import * as selection from '../../app/project/selection.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { fitFloor } from '../../app/scene/select/floor.ts';
import { pick } from '../../app/scene/select/pick.ts';
import { inverseOf, transformOf, transformPoint } from '../../app/scene/transform.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const size = { width: 320, height: 240 };
const sightFrom = (eye, target = [0, 0, 0]) => ({
  size,
  camera: lookAt({ eye, target, up: [0, -1, 0], fov: 50 }, size, 0.01),
});
const projectOf = (...objects) => ({
  objects: objects.map((each, i) => ({ name: `${i}`, transform: IDENTITY, ...each })),
  cut: {},
});
const cloudOf = (list) => ({
  kind: 'points',
  count: list.length,
  origin: [0, 0, 0],
  axes: 'RDF',
  up: [0, -1, 0],
  positions: Float32Array.from(list.flat()),
});
const placeOf = ({ positions, origin }, i) =>
  [0, 1, 2].map((k) => origin[k] + positions[3 * i + k]);
const where = (count, holds) => Array.from({ length: count }, (_, i) => i).filter(holds);
const selectedOf = ({ objects }, object = 0) => {
  const { states = [] } = objects[object];
  return where(states.length, (i) => states[i] & State.SELECTED);
};
const stencilOf = (sight, area, covers = () => true) => ({
  ...sight,
  area,
  covers: Uint8Array.from({ length: area.width * area.height }, (_, i) =>
    Number(covers(area.x + (i % area.width), area.y + Math.floor(i / area.width))),
  ),
});
async function select(project, scene, finder, how = 'new') {
  const shown = selection.shownIn(project, scene);
  return perform(project, await selection.selecting(project, shown, finder(shown), how))[0];
}

const between = (min, max) => fc.double({ min, max, noNaN: true });
const triple = (min, max) => fc.tuple(between(min, max), between(min, max), between(min, max));
const placements = fc.record({
  rotate: triple(-180, 180),
  translate: triple(-0.5, 0.5),
  scale: between(0.5, 2),
});

describe('on splats in order along x, so that whole runs are skipped', () => {
  const scene = { ...randomSplats(5000), origin: [0.25, 0, -0.125] };
  for (let i = 0; i < scene.count; i++) scene.positions[3 * i] = i / 2500 - 1;

  test('a sphere or a turned box takes the centres inside it, of an object in any place', () =>
    fc.assert(
      fc.asyncProperty(
        placements,
        placements,
        triple(0.2, 1),
        fc.boolean(),
        async (own, its, radii, isBox) => {
          const [transform, frame] = [transformOf(own), transformOf({ ...its, scale: 1 })];
          const volume = {
            shape: isBox ? 'box' : 'sphere',
            centre: frame.shift,
            turn: frame.turn,
            radii,
          };
          const expected = where(scene.count, (i) => {
            const local = transformPoint(
              inverseOf(frame),
              transformPoint(transform, placeOf(scene, i)),
            );
            const shares = local.map((each, k) => Math.abs(each) / radii[k]);
            return (isBox ? Math.max(...shares) : Math.hypot(...shares)) <= 1;
          });
          const after = await select(projectOf({ transform }), scene, () =>
            selection.inVolume(volume),
          );
          expect(selectedOf(after)).toEqual(expected);
        },
      ),
      { numRuns: 12, seed: 1 },
    ));

  test('a drawn shape takes the centres behind it, and none behind the eye', () =>
    fc.assert(
      fc.asyncProperty(placements, between(0.3, 4), async (own, distance) => {
        const [transform, sight] = [transformOf(own), sightFrom([0.1, -0.2, -distance])];
        const covers = (x, y) => Math.hypot(x - 190, y - 100) < 50;
        const stencil = stencilOf(sight, { x: 130, y: 40, width: 120, height: 120 }, covers);
        const expected = where(scene.count, (i) => {
          const [x, y, z] = projectPoint(
            sight.camera,
            size,
            transformPoint(transform, placeOf(scene, i)),
          );
          return z >= 0.01 && covers(Math.floor(x), Math.floor(y));
        });
        const after = await select(projectOf({ transform }), scene, () =>
          selection.inStencil(stencil),
        );
        expect(selectedOf(after)).toEqual(expected);
      }),
      { numRuns: 12, seed: 2 },
    ));
});

test('add, subtract and invert pass over what is deleted, hidden or cut away', async () => {
  const scene = splatsOf(
    [0, 1, 2, 3, 4, 5, 6].map((x) => ({ at: [x, 0, 0], opacity: x === 6 ? 0.1 : 1 })),
  );
  const around = (x, radius) => () =>
    selection.inVolume({
      shape: 'sphere',
      centre: [x, 0, 0],
      turn: IDENTITY.turn,
      radii: [radius, 1, 1],
    });
  const run = (commandFor) => ([project] = perform(project, commandFor(project)));
  let project = { ...projectOf({}), cut: { minOpacity: 0.5 } };
  project = await select(project, scene, around(0, 0.5));
  run(selection.deletingSelected);
  project = await select(project, scene, around(1, 1.5));
  expect(selectedOf(project)).toEqual([1, 2]);
  project = await select(project, scene, around(2, 0.5), 'subtract');
  run(selection.hidingSelected);
  project = await select(project, scene, around(3, 0.5));
  project = await select(project, scene, around(5, 0.5), 'add');
  project = await select(project, scene, () => selection.everything, 'invert');
  expect(selectedOf(project)).toEqual([2, 4]);
  expect(selection.tallyOf(project.objects[0])).toEqual({ selected: 2, hidden: 1, deleted: 1 });
  run(selection.splittingSelected);
  run(selection.showingHidden);
  expect(project.objects.map(({ states }) => [...states])).toEqual([
    [1, 0, 1, 0, 1, 0, 0],
    [1, 1, 0, 1, 0, 1, 1],
  ]);
  expect(selection.middleOf(selection.sampleOf(scene, project.objects[1]))).toEqual([3, 0, 0]);
  expect(selection.changesAnything(selection.deletingSelected(project))).toBe(false);
});

/** A square of random places, 2 across, that faces along z. */
function sheet(z, count, seed, half = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => [
    half * (2 * random() - 1),
    half * (2 * random() - 1),
    z,
  ]);
}
const flat = (list, opacity = 0.9) =>
  splatsOf(list.map((at) => ({ at, scale: [0.03, 0.03, 0.002], opacity })));

describe('only what is visible', () => {
  const sight = sightFrom([0, 0, -4]);
  const stencil = stencilOf(sight, { x: 110, y: 70, width: 100, height: 100 });
  const sharesOf = async (scene, project, through = stencil) => {
    const all = await select(project, scene, () => selection.inStencil(through));
    const seen = await select(project, scene, (shown) => selection.inStencil(through, shown));
    return project.objects.map((_, k) => selectedOf(seen, k).length / selectedOf(all, k).length);
  };

  test.each([
    ['splats', flat],
    ['points', cloudOf],
  ])(
    'of %s is the whole near wall and none of the far one, until that is deleted',
    async (_, make) => {
      const scene = combineScenes([make(sheet(0, 9000, 1)), make(sheet(0.3, 3000, 2))]);
      const [near, far] = await sharesOf(scene, projectOf({}, {}));
      expect(near).toBe(1);
      expect(far).toBeLessThan(0.01);
      const states = new Uint8Array(9000).fill(State.DELETED);
      expect((await sharesOf(scene, projectOf({ states }, {})))[1]).toBe(1);
    },
  );

  test('is both a haze and the wall behind it', async () => {
    const scene = combineScenes([flat(sheet(0, 2000, 1), 0.1), flat(sheet(0.5, 9000, 2))]);
    expect(await sharesOf(scene, projectOf({}, {}))).toEqual([1, 1]);
  });

  test('is all of a wall that is seen at a glancing angle', async () => {
    const glancing = stencilOf(sightFrom([-3, 0, -0.4]), { x: 0, y: 0, ...size });
    expect((await sharesOf(flat(sheet(0, 9000, 1)), projectOf({}), glancing))[0]).toBeGreaterThan(
      0.99,
    );
  });
});

describe('a click', () => {
  const pickIn = (scene, sight, x, y, project = projectOf({}, {})) =>
    pick(selection.shownIn(project, scene), sight, x, y);

  test('lands on the wall behind a haze, and on a large turned splat at its own slant', async () => {
    const scene = combineScenes([flat(sheet(-2, 2000, 1), 0.1), flat(sheet(0, 9000, 2))]);
    const { point, object } = await pickIn(scene, sightFrom([0, 0, -4]), 170, 110);
    expect([Math.abs(point[2]) < 1e-3, object]).toEqual([true, 1]);

    const rotation = [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)];
    const large = splatsOf([{ at: [0, 0, 0], scale: [0.5, 0.5, 0.001], rotation }]);
    const [x, , z] = (await pickIn(large, sightFrom([0, 0, -8]), 168, 120)).point;
    expect(x).toBeGreaterThan(0.2);
    expect(z).toBeCloseTo(-x, 1);
    expect(await pickIn(large, sightFrom([0, 0, -8]), 5, 5)).toBeUndefined();
  });

  test('between the discs of a cloud finds a near point of the near wall', async () => {
    const scene = combineScenes([cloudOf(sheet(0, 2500, 1)), cloudOf(sheet(1, 9000, 2))]);
    const sight = sightFrom([0, 0, -2.5]);
    for (let i = 0; i < 40; i++) {
      const [x, y] = [100 + 3 * i, 60 + ((i * 37) % 120)];
      const { point } = await pickIn(scene, sight, x, y);
      const [atX, atY] = projectPoint(sight.camera, size, point);
      expect(Math.abs(point[2])).toBeLessThan(1e-6);
      expect(Math.hypot(atX - x, atY - y)).toBeLessThan(8);
    }
  });
});

describe('the floor', () => {
  /** 2 cm rough, with a wall beside one click, a table beside another, and strays above. */
  function room(seed) {
    const random = seededRandom(seed);
    const noise = () => 0.04 * (random() + random() + random() - 1.5);
    const spread = () => 4 * random() - 2;
    const places = [
      ...Array.from({ length: 6000 }, () => [spread(), noise(), spread()]),
      ...Array.from({ length: 6000 }, () => [1.1 + noise(), -2 * random(), spread()]),
      ...Array.from({ length: 400 }, () => [
        -1.3 + 0.4 * random(),
        -0.25 + noise(),
        -1 + 0.4 * random(),
      ]),
      ...Array.from({ length: 300 }, () => [spread(), -random(), spread()]),
    ];
    return splatsOf(places.map((at) => ({ at })));
  }
  const clicks = [
    [-0.8, -0.06, -0.8],
    [1, 0.04, -0.6],
    [0, -0.03, 0.9],
  ];

  test.each([1, 2, 3, 4])(
    'that is level stays so, though its clicks are 3 degrees off (%i)',
    async (seed) => {
      const shown = selection.shownIn(projectOf({}), room(seed));
      const [a, b] = [1, 2].map((i) => vec3.subtract([], clicks[i], clicks[0]));
      expect(degrees(vec3.angle(vec3.cross([], a, b), [0, -1, 0]))).toBeGreaterThan(3);
      const { normal, point } = await fitFloor(shown, clicks, [0, -2, -3]);
      expect(degrees(vec3.angle(normal, [0, -1, 0]))).toBeLessThan(0.25);
      expect(Math.abs(point[1])).toBeLessThan(0.005);
    },
  );

  test('is found in a moved object, is the clicks where there are no splats, and needs a triangle', async () => {
    const transform = transformOf({ rotate: [20, 0, -35], translate: [636e3, 849e3, 0], scale: 3 });
    const moved = (point) => transformPoint(transform, point);
    const shown = selection.shownIn(projectOf({ transform }), room(5));
    const { normal } = await fitFloor(shown, clicks.map(moved), moved([0, -2, -3]));
    const up = vec3.subtract([], moved([0, -1, 0]), moved([0, 0, 0]));
    expect(degrees(vec3.angle(normal, up))).toBeLessThan(0.25);

    const exact = await fitFloor(
      [],
      [
        [0, 0, 0],
        [1, 1, 0],
        [0, 0, 1],
      ],
      [0, -5, 0],
    );
    expect(vec3.angle(exact.normal, [1, -1, 0])).toBeLessThan(1e-6);
    expect(
      await fitFloor(
        [],
        [
          [0, 0, 0],
          [1, 0, 0],
          [2, 0.01, 0],
        ],
        [0, -5, 0],
      ),
    ).toBeUndefined();
  });
});
