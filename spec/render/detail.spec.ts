// Scenes here are small, and so are the slices and the pool that they are given.
import fc from 'fast-check';
import { lookAt } from '../../app/core/camera.ts';
import { IDENTITY } from '../../app/core/geometry.ts';
import { State } from '../../app/core/view.ts';
import { triangle } from '../../app/demos/triangle.ts';
import { continueScene, recordScene } from '../../app/gpu/drawable.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { traceCalls } from '../../app/native/vulkan.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { mergeSplats } from '../../app/scene/merge.ts';
import { transformOf } from '../../app/scene/transform.ts';
import { maxDifference, pixelAt, psnr } from '../support/draw.ts';
import { randomSplats, wallOf } from '../support/splats.ts';

const size = { width: 150, height: 90 };
const CAMERA = { size, eye: [1.2, -0.8, -2], target: [0, 0, 0], up: [0, -1, 0], near: 0.1 };
const AHEAD = { ...CAMERA, eye: [0, 0, -1.1], fov: 50 };
const SMALL = { validate: true, sliceSize: 1024, poolBytes: 40_000 };
const PATHS = [
  ['tiles', { splatPath: 'tiles' }],
  ['blending, sorted on the host', { splatPath: 'blend', sortOn: 'host' }],
  ['blending, sorted on the device', { splatPath: 'blend', sortOn: 'device' }],
];

const anyColour = (_x, _y, random) => [random(), random(), random()];
const asPoints = (splats) => ({
  ...{ kind: 'points', count: splats.count, positions: splats.positions, origin: [0, 0, 0] },
  ...{ axes: 'RDF', up: [0, -1, 0] },
  colours: Uint8Array.from(splats.harmonics, (each) => 127.5 + 71 * each),
});

/** Calls `work` with a way to draw any view, and compare it with the reference's. */
const comparing = (scene, camera, options, work) =>
  withRenderer(scene, { size, layers: options.layers }, options, (renderer) => {
    const decibels = (changes = {}, shot = camera) => {
      const view = { ...composeShot(scene, shot).view, ...changes };
      renderer.render(view);
      const against = (picture, layer) =>
        psnr(picture, drawReference(scene, size, { ...view, cameras: [view.cameras[layer]] }));
      return Math.min(...renderer.capture().map(against));
    };
    return work(decibels, renderer);
  });

describe.each(PATHS)('in slices, by %s', (name, path) => {
  const runs = name.endsWith('device') ? 1 : 5;

  test('any view of a scene larger than the pool is exact', () => {
    const coordinate = fc.integer({ min: -25, max: 25 }).map((value) => value / 10 + 0.013);
    return comparing(randomSplats(5000, { degree: 1 }), CAMERA, { ...SMALL, ...path }, (decibels) =>
      fc.assert(
        fc.property(
          fc.tuple(coordinate, coordinate, coordinate),
          fc.integer({ min: 20, max: 110 }),
          (eye, fov) => {
            expect(decibels({}, { ...CAMERA, eye, fov })).toBeGreaterThan(60);
          },
        ),
        { numRuns: runs },
      ),
    );
  });

  test('a wall seen square on is drawn area by area, with its ties in the order of the file', () =>
    comparing(wallOf(72, anyColour), AHEAD, { ...SMALL, ...path, sliceSize: 512 }, (decibels) => {
      expect(decibels({}, { ...AHEAD, eye: [0, 0, -2] })).toBeGreaterThan(60);
    }));
});

test.each(PATHS.slice(0, 2))(
  'by %s, slices serve eyes that look apart, moved objects and a mesh',
  (_, path) => {
    const splats = { ...randomSplats(2500), sortsByDistance: path.splatPath === 'blend' };
    const scene = combineScenes([splats, splats, triangle()]);
    const cameras = [-0.4, 0.4].map((x) =>
      lookAt({ ...CAMERA, target: [x, 0, 0], fov: 60 }, size, 0.1),
    );
    const objects = [
      {
        transform: IDENTITY,
        states: new Uint8Array(2500).map((_, i) => (i % 3 ? 0 : State.DELETED)),
      },
      { transform: transformOf({ rotate: [20, 40, 0], scale: 0.5, translate: [0.5, 0, -1] }) },
      { transform: IDENTITY },
    ];
    return comparing(scene, CAMERA, { ...SMALL, ...path, layers: 2 }, (decibels) => {
      expect(decibels({ cameras, objects })).toBeGreaterThan(50);
    });
  },
);

test('what lies behind finished tiles is never projected', () => {
  const walls = [0, 0.01, 0.02].map((z) => wallOf(24, anyColour, (random) => z + random() / 200));
  const behind = randomSplats(12_000, { size: 0.02 });
  behind.positions.forEach((value, i) => (behind.positions[i] = value / 2 + (i % 3 === 2)));
  return comparing(
    mergeSplats([behind, ...walls]),
    AHEAD,
    { ...SMALL, poolBytes: 1e7 },
    (decibels, { target }) => {
      expect(decibels()).toBeGreaterThan(60);
      expect(target.drawn).toBeLessThan(5000);
    },
  );
});

test.each([
  ['splats', randomSplats(30_000, { size: 0.01 })],
  ['points', asPoints(randomSplats(30_000))],
])(
  'the device holds no more %s than the pool, and a second frame sends only what it lost',
  async (_, scene) => {
    const [sizes, names] = [new Map(), new Map()];
    const stop = traceCalls((call, proceed) => {
      const output = proceed();
      if (call.name === 'vkCreateBuffer')
        sizes.set(BigInt(output), Number(call.args.pCreateInfo.size));
      const { objectHandle, pObjectName } = call.args.pNameInfo ?? {};
      if (sizes.has(objectHandle)) names.set(pObjectName, sizes.get(objectHandle));
      return output;
    });
    await comparing(scene, CAMERA, { ...SMALL, poolBytes: 200_000 }, (decibels) => {
      expect(decibels()).toBeGreaterThan(45);
    }).finally(stop);
    const pool = [...names].filter(([name]) => / page \d+$/.test(name));
    expect(pool.reduce((sum, [, bytes]) => sum + bytes, 0)).toBeGreaterThan(190_000);
    expect(pool.reduce((sum, [, bytes]) => sum + bytes, 0)).toBeLessThanOrEqual(200_000);
    expect(names.get('splat footprints') ?? 0).toBeLessThan(16 * scene.count);

    await comparing(scene, CAMERA, { ...SMALL, poolBytes: 1e7 }, (_, renderer) => {
      const stepsOf = () => Object.keys(renderer.render(composeShot(scene, CAMERA).view).times());
      expect([stepsOf(), stepsOf()].map((steps) => steps.includes('upload'))).toEqual([
        true,
        false,
      ]);
    });
  },
);

test('points on several pages of the pool keep their ties, and each page draws only its own', async () => {
  let groups = 0;
  const stop = traceCalls((call, proceed) => {
    const output = proceed();
    if (call.name === 'vkGetPhysicalDeviceProperties2')
      Object.assign(output.properties.limits, {
        maxTexelBufferElements: 1024,
        maxStorageBufferRange: 16 * 1024,
      });
    if (call.name === 'vkCmdDispatch' && call.args.groupCountY === 1)
      groups += call.args.groupCountX;
    return output;
  });
  await comparing(asPoints(wallOf(64, anyColour)), AHEAD, { validate: true }, (decibels) => {
    expect(decibels({ pointSize: 2 })).toBeGreaterThan(45);
  }).finally(stop);
  expect(groups).toBe(2 * 32);
});

test('points in batches keep their ties: the later is seen', () =>
  comparing(asPoints(wallOf(60, anyColour)), AHEAD, SMALL, (decibels) => {
    expect(decibels({ pointSize: 2 })).toBeGreaterThan(45);
  }));

test.each(PATHS.slice(0, 2))(
  'by %s, a picture drawn in steps is the one drawn at once, even if interrupted',
  (_, path) => {
    const scene = combineScenes([randomSplats(4000), asPoints(randomSplats(3000, { seed: 2 }))]);
    return withRenderer(scene, CAMERA, { ...SMALL, ...path }, (renderer) => {
      const { view } = composeShot(scene, { ...CAMERA, pointSize: 0.3 });
      renderer.render(view);
      const [atOnce] = renderer.capture();
      let [steps, isDone] = [0, false];
      const step = (record) =>
        renderer.submit(
          (frame) =>
            (isDone = record(frame, renderer.drawable, { ...view, stepMs: 0 }, renderer.target)),
        );
      for (step(recordScene); !isDone; step(continueScene))
        if (++steps === 4) renderer.render(composeShot(scene, AHEAD).view);
      expect(steps).toBeGreaterThan(8);
      expect(maxDifference(renderer.capture()[0], atOnce)).toBe(0);
    });
  },
);

describe('a draft', () => {
  const picture = (x, y) => [
    0.5 + 0.4 * Math.sin(4 * x),
    0.5 + 0.4 * Math.cos(3 * y),
    x > 0.1 ? 0.9 : 0.2,
  ];
  const wall = wallOf(200, picture, (random) => random() / 100);
  const camera = { ...CAMERA, eye: [0.1, 0, -1.1], fov: 70, background: [0, 0, 0, 0] };
  const options = { validate: true, sliceSize: 5000 };
  const meanOf = ({ pixels }) => pixels.reduce((sum, each) => sum + each, 0) / pixels.length;

  test.each([
    ...PATHS.slice(0, 2).map(([name, path]) => [`splats by ${name}`, wall, path, 28]),
    ['points', asPoints(wall), {}, 20],
  ])('of %s draws few, with no hole and no change of brightness', (_, scene, path, least) =>
    withRenderer(scene, camera, { ...options, ...path }, async (renderer) => {
      const { view } = composeShot(scene, camera);
      await renderer.drawable.prepareDrafts();
      for (let frame = 0; frame < 3; frame++) renderer.render({ ...view, draftMs: 1000 });
      const [[draft], exact] = [renderer.capture(), drawReference(scene, size, view)];
      expect(renderer.target).toMatchObject({ isDraft: true, isCoarse: true });
      expect(renderer.target.drawn).toBeLessThan(6000);
      expect(psnr(draft, exact)).toBeGreaterThan(least);
      expect(meanOf(draft) / meanOf(exact)).toBeCloseTo(1, 1.4);
      const alphas = Array.from(
        { length: 100 * 80 },
        (_, i) => pixelAt(draft, 27 + (i % 100), 5 + Math.floor(i / 100))[3],
      );
      if (scene.kind === 'splats') expect(Math.min(...alphas)).toBeGreaterThan(210);
      expect(alphas.filter((alpha) => alpha < 240).length).toBeLessThan(80);
    }),
  );

  test('gets its merged splats even if this thread is busy while they are built', () =>
    withRenderer(wall, camera, options, async (renderer) => {
      const { view } = composeShot(wall, camera);
      const prepared = renderer.drawable.prepareDrafts();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
      await prepared;
      renderer.render({ ...view, draftMs: Infinity });
      expect(psnr(renderer.capture()[0], drawReference(wall, size, view))).toBeGreaterThan(28);
    }));

  test('leaves out what is deleted or filtered, before its splats are merged and after', () =>
    withRenderer(wall, camera, options, async (renderer) => {
      const states = new Uint8Array(wall.count).map((_, i) => +(wall.positions[3 * i] < 0));
      const view = {
        ...composeShot(wall, camera).view,
        draftMs: 1000,
        objects: [{ transform: IDENTITY, states }],
      };
      const alphasIn = (cut) => {
        renderer.render({ ...view, cut });
        const [draft] = renderer.capture();
        return [45, 100].map((x) => pixelAt(draft, x, 45)[3] > 128);
      };
      expect(alphasIn({})).toEqual([false, true]);
      await renderer.drawable.prepareDrafts();
      expect(alphasIn({ maxSize: 0.011 })).toEqual([false, true]);
      expect(alphasIn({ minOpacity: 0.96 })).toEqual([false, false]);
    }));
});
