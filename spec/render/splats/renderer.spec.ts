import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { jest } from '@jest/globals';
import fc from 'fast-check';
import { withRenderer } from '../../../app/headless/picture.ts';
import { traceCalls, VK } from '../../../app/native/vulkan.ts';
import { drawReference } from '../../../app/project/reference.ts';
import { loaderFor } from '../../../app/project/loader.ts';
import { WorkerPool } from '../../../app/render/splats/host/worker-pool.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { draw, expectNear, maxDifference, pixelAt, psnr } from '../../support/draw.ts';
import { randomSplats, splatsOf } from '../../support/splats.ts';

const PATHS = [
  ['tiles', { splatPath: 'tiles' }],
  ['blending, sorted on the host', { splatPath: 'blend', sortOn: 'host' }],
  ['blending, sorted on the device', { splatPath: 'blend', sortOn: 'device' }],
];

/** At a depth of 5, one unit is 10 pixels. The axis meets the middle of pixel 50, 50. */
const AHEAD = {
  size: { width: 101, height: 101 },
  eye: [0, 0, -5],
  target: [0, 0, 0],
  fov: (2 * Math.atan(1.01) * 180) / Math.PI,
  near: 0.2,
};
const OBLIQUE = { size: { width: 150, height: 90 }, eye: [1.2, -0.8, -2], target: [0, 0, 0] };

function referenceFor(scene, options) {
  const { size, view } = composeShot(scene, options);
  return drawReference(scene, size, view);
}

async function expectAgreement(scene, options, decibels = 60) {
  const [ours, expected] = [await draw(scene, options), referenceFor(scene, options)];
  expect(psnr(ours, expected)).toBeGreaterThan(decibels);
  expect(
    psnr(expected, {
      pixels: new Uint8Array(expected.pixels.length).map((_, i) => (i % 4 === 3) * 255),
    }),
  ).toBeLessThan(35);
}

/** Makes the device report lower limits, and checks that nothing is dispatched past them. */
async function withLimits(lower, work, driverID = undefined) {
  const calls = [];
  const stop = traceCalls((call, proceed) => {
    const output = proceed();
    if (call.name === 'vkGetPhysicalDeviceProperties2') {
      Object.assign(output.properties.limits, lower);
      if (driverID) Object.assign(output.pNext.VkPhysicalDeviceDriverProperties, { driverID });
    }
    calls.push(call);
    return output;
  });
  await work().finally(stop);
  return (name) => calls.filter((call) => call.name === name).map(({ args }) => args);
}

describe.each(PATHS)('%s', (_, path) => {
  test('one splat is the Gaussian of the model', async () => {
    const picture = await draw(
      splatsOf([{ at: [0, 0, 0], scale: [0.8, 0.3, 0], opacity: 0.9, colour: [1, 0.5, 0] }]),
      { ...AHEAD, ...path },
    );
    for (const [dx, dy] of [
      [0, 0],
      [8, 0],
      [0, -3],
      [-12, 4],
      [24, 0],
      [30, 0],
    ]) {
      const alpha = 0.9 * Math.exp(-0.5 * (dx ** 2 / (64 + 0.3) + dy ** 2 / (9 + 0.3)));
      const shown = alpha < 1 / 255 ? 0 : 255 * alpha;
      expectNear(pixelAt(picture, 50 + dx, 50 + dy), [shown, shown / 2, 0, 255], 0.6);
    }
  });

  test('nearer splats cover farther ones, ties keep the order of the file, and alpha stops at 0.99', async () => {
    const flat = (z, colour, opacity) => ({ at: [0, 0, z], scale: [1, 1, 0], colour, opacity });
    const scene = splatsOf([
      flat(1, [0, 0, 1], 1),
      flat(0, [1, 0, 0], 0.5),
      flat(0, [0, 1, 0], 0.5),
      flat(-4.9, [1, 1, 1], 1),
    ]);
    const picture = await draw(scene, { ...AHEAD, ...path, background: [0, 0, 0, 0] });
    const alpha = 1 - 0.25 * 0.01;
    expectNear(
      pixelAt(picture, 50, 50),
      [0.5 / alpha, 0.25 / alpha, (0.25 * 0.99) / alpha, alpha].map((value) => 255 * value),
      0.6,
    );
  });

  test('any view of a dense scene agrees with the reference', async () => {
    const scene = randomSplats(3000, { degree: 3, size: 0.12 });
    const coordinate = fc.integer({ min: -25, max: 25 }).map((value) => value / 10 + 0.013);
    await withRenderer(scene, OBLIQUE, { ...path, validate: true }, (renderer) =>
      fc.assert(
        fc.property(
          fc.tuple(coordinate, coordinate, coordinate),
          fc.integer({ min: 20, max: 110 }),
          fc.constantFrom('auto', 0.1),
          (eye, fov, antialias) => {
            const options = { ...OBLIQUE, eye, fov, antialias, near: 0.1 };
            renderer.render(composeShot(scene, options).view);
            expect(psnr(renderer.capture()[0], referenceFor(scene, options))).toBeGreaterThan(60);
          },
        ),
        { numRuns: 8 },
      ),
    );
  });

  test('clusters out of view are skipped, and none that shows is', async () => {
    const scene = randomSplats(128 * 40, { size: 0.3 });
    scene.positions.forEach(
      (_, i) => (scene.positions[i] += i % 3 === 0 ? 2 * Math.floor(i / 3 / 128) - 40 : 0),
    );
    const calls = await withLimits({}, () =>
      expectAgreement(scene, { ...OBLIQUE, ...path, eye: [0, 0, -3] }),
    );
    expect(calls('vkCmdDispatch')[0].groupCountX).toBeLessThan(12);
  });

  test('past the limits on buffers and dispatches, it pages, folds and slices', async () => {
    const scene = randomSplats(3000, { degree: 3, size: 0.2 });
    const lower = {
      maxTexelBufferElements: 6500,
      maxStorageBufferRange: 16 * 6500,
      maxComputeWorkGroupCount: [5, 65535, 65535],
    };
    const calls = await withLimits(lower, () => expectAgreement(scene, { ...OBLIQUE, ...path }));
    expect(
      calls('vkSetDebugUtilsObjectNameEXT').map(({ pNameInfo }) => pNameInfo.pObjectName),
    ).toContain('splats, page 2');
    expect(
      Math.max(...calls('vkCmdDispatch').map(({ groupCountX }) => groupCountX)),
    ).toBeLessThanOrEqual(5);
  });

  test('every pass keeps its time when the scene is drawn in slices', async () => {
    const scene = randomSplats(3000, { size: 0.5 });
    const lower = { maxTexelBufferElements: 6500, maxStorageBufferRange: 16 * 6500 };
    await withLimits(lower, () =>
      withRenderer(scene, OBLIQUE, { ...path, validate: true }, (renderer) => {
        const frame = renderer.render(composeShot(scene, OBLIQUE).view);
        if (path.splatPath === 'tiles') expect(frame.waits).toBeGreaterThan(5);
        const { project, sort, draw } = frame.times();
        expect(Math.min(project, sort, draw)).toBeGreaterThan(0);
      }),
    );
  });

  test('over storage buffers, as on any driver but lavapipe', async () => {
    const calls = await withLimits(
      {},
      () => expectAgreement(randomSplats(1000, { degree: 1 }), { ...OBLIQUE, ...path }),
      VK.DRIVER_ID_MESA_RADV,
    );
    expect(calls('vkCreateBufferView')).toEqual([]);
  });

  test("a GPU's half-float target", () =>
    expectAgreement(
      randomSplats(1000),
      { ...OBLIQUE, ...path, choices: { targetFormat: VK.FORMAT_R16G16B16A16_SFLOAT } },
      45,
    ));

  test('a cut and a limit on the degree', () => {
    const cut = { crop: { min: [-1, -1, -1], max: [0.3, 1, 0.5] }, minOpacity: 0.3, maxSize: 0.09 };
    return expectAgreement(randomSplats(2000, { degree: 2 }), {
      ...OBLIQUE,
      ...path,
      cut,
      shDegree: 1,
    });
  });

  test('far from the origin, and sorted by distance in linear light', () => {
    const origin = [5e6, -4e6, 100];
    const moved = (point) => point.map((value, k) => value + origin[k]);
    const scene = { ...randomSplats(500), origin, sortsByDistance: true, isLinear: true };
    return expectAgreement(
      scene,
      { ...OBLIQUE, ...path, eye: moved(OBLIQUE.eye), target: origin },
      55,
    );
  });

  test('nothing in view leaves the background', async () => {
    const picture = await draw(randomSplats(300), {
      ...AHEAD,
      ...path,
      target: [0, 0, -9],
      background: [0, 1, 0, 1],
    });
    expect(new Set(new Uint32Array(picture.pixels.buffer))).toEqual(new Set([0xff00ff00]));
  });
});

test('a tile with more splats than one round takes loses none', async () => {
  // 70,000 specks in the next pixel fill the list, and the last splat is behind them all.
  const speck = (i) => ({
    at: [0.3, 0, -i / 1e6],
    scale: [0, 0, 0],
    opacity: 0.01,
    colour: [0, 0, 1],
  });
  const scene = splatsOf([
    ...Array.from({ length: 70_000 }, (_, i) => speck(i)),
    { at: [0, 0, 1], scale: [1, 1, 0], colour: [1, 0, 0] },
  ]);
  const options = { ...AHEAD, eye: [0.2, 0, -5], target: [0.2, 0, 0], splatPath: 'tiles' };
  expect(
    maxDifference(await draw(scene, options), referenceFor(scene, options)),
  ).toBeLessThanOrEqual(1);
});

test('more splats at one depth than the device can sort are refused', async () => {
  await withLimits({ maxStorageBufferRange: 4096 }, () =>
    expect(draw(randomSplats(2000))).rejects.toThrow(
      /too large for .*: [\d,]+ splats lie at one depth, past its 1,024$/,
    ),
  );
});

describe.each(PATHS.slice(0, 2))('view modes, by %s', (_, path) => {
  const discs = (count) =>
    splatsOf(
      Array.from({ length: count }, () => ({
        at: [0, 0, 0],
        scale: [1, 1, 0],
        opacity: 0.5,
        colour: [1, 0, 0],
      })),
    );

  test('depth holds 1 / z', () =>
    withRenderer(discs(2), AHEAD, { ...path, validate: true }, async (renderer) => {
      renderer.render(composeShot(discs(2), { ...AHEAD, mode: 'depth' }).view);
      expect(await renderer.inverseDepthAt(renderer.target, 50, 50)).toBeCloseTo(1 / 5, 5);
      expect(await renderer.inverseDepthAt(renderer.target, 0, 0)).toBeUndefined();
    }));

  test('centres are dots, and ellipsoids are solid out to two deviations', async () => {
    const redAt = (picture, dx) => pixelAt(picture, 50 + dx, 50)[0];
    const centres = await draw(discs(1), { ...AHEAD, ...path, mode: 'centres' });
    expectNear([redAt(centres, 0), redAt(centres, 3)], [0.99 * 255, 0]);
    const solid = await draw(discs(1), { ...AHEAD, ...path, mode: 'ellipsoids' });
    expect([redAt(solid, 0), redAt(solid, 19) > 100, redAt(solid, 21)]).toEqual([255, true, 0]);
  });

  test('31 splats deep is the middle of the overdraw scale', async () => {
    const picture = await draw(discs(31), { ...AHEAD, ...path, mode: 'overdraw' });
    expectNear(pixelAt(picture, 50, 50), [0.76 * 255, 0.2 * 255, 0.36 * 255, 255]);
  });
});

test.each([4, 8, 16])(
  'the device sorts 100,000 keys stably with subgroups of %i [needs Linux]',
  (subgroup) => {
    const script = new URL('../../support/sort-on-device.js', import.meta.url);
    const env = { ...process.env, LP_NATIVE_VECTOR_WIDTH: String(32 * subgroup) };
    const { stdout, stderr } = spawnSync(process.execPath, [script.pathname], {
      env,
      encoding: 'utf8',
    });
    expect({ stderr, ...JSON.parse(stdout || '{}') }).toEqual({
      stderr: '',
      subgroup,
      misplaced: 0,
    });
  },
);

test.each(PATHS)("by %s, a sequence's next frame makes no pipeline", (_, options) =>
  withRenderer(randomSplats(10), AHEAD, { ...options, validate: true }, async (renderer) => {
    const next = loaderFor(randomSplats(20), options);
    const names = new Set();
    const stop = traceCalls((call, proceed) => (names.add(call.name), proceed()));
    await renderer.load(next).finally(stop);
    expect([...names].filter((name) => /Create.*(Pipeline|Shader|Buffer$)/.test(name))).toEqual([
      'vkCreateBuffer',
    ]);
  }),
);

test.each(PATHS.slice(0, 2))(
  'by %s, several threads sort as the reference does',
  async (_, path) => {
    const scene = randomSplats(80_000, { size: 0.01 });
    const { view } = composeShot(scene, OBLIQUE);
    const run = jest.spyOn(WorkerPool.prototype, 'run');
    const [picture] = await withRenderer(
      scene,
      OBLIQUE,
      { ...path, validate: true },
      async (renderer) => {
        do {
          renderer.render(view);
          await setTimeout(10);
        } while (run.mock.contexts.at(-1).shares < Math.min(2, availableParallelism()));
        return renderer.capture();
      },
    ).finally(() => run.mockRestore());
    expect(psnr(picture, referenceFor(scene, OBLIQUE))).toBeGreaterThan(60);
  },
);
