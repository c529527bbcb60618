import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openTogether } from '../../app/formats/open-together.ts';
import { saveProject } from '../../app/formats/project/save.ts';
import { XR } from '../../app/native/openxr.ts';
import { expectNear } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { startMonado } from '../support/monado.js';
import { runOn } from '../support/other-system.js';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';
import { until } from '../support/window.js';
import { inHeadset, inScene, Spy } from './support.ts';

let monado;
beforeAll(async () => (monado = await startMonado()));
beforeEach(() => monado.set());
afterAll(() => monado?.stop());

const TINY = { eyeSize: { width: 16, height: 16 }, samples: 1 };
const withTriangle = (use, options, spy) =>
  inHeadset(['demo:triangle'], { ...TINY, ...options }, use, spy);
const isDrawn = ({ layers }) => layers.length > 0;
const forEver = () => new Promise(() => {});

test('a session goes through every state, and gives no picture where none is wanted or possible', async () => {
  const spy = new Spy();
  await withTriangle(
    async ({ headset }) => {
      await spy.frameWhere(isDrawn);
      expect(headset.periodMs % 50).toBe(0);
      expect(headset.view.draftMs).toBeCloseTo(0.6 * headset.periodMs);
      for (const tamper of [
        { xrWaitFrame: (proceed) => ({ ...proceed(), shouldRender: false }) },
        { xrLocateViews: (proceed) => ({ ...proceed(), viewState: { viewStateFlags: 1n } }) },
      ]) {
        spy.tamper = tamper;
        expect((await spy.frameWhere()).layers).toEqual([]);
      }
      // The runtime predicts longer periods for a program that is late. That must not feed back.
      const { periodMs } = headset;
      spy.tamper = {
        xrWaitFrame: (proceed) => ({ ...proceed(), predictedDisplayPeriod: 10n ** 9n }),
      };
      await spy.frameWhere(isDrawn);
      expect(headset.periodMs).toBe(periodMs);
    },
    {},
    spy,
  );
  expect(spy.states.join(' ')).toMatch(
    /^IDLE READY SYNCHRONIZED VISIBLE FOCUSED VISIBLE (SYNCHRONIZED )+STOPPING IDLE EXITING$/,
  );
});

test('a runtime with no floor and no depth still shows the scene, as to someone standing', async () => {
  const spy = new Spy();
  spy.tamper = {
    xrEnumerateReferenceSpaces: (proceed) =>
      proceed().filter((each) => each !== XR.REFERENCE_SPACE_TYPE_STAGE),
    xrEnumerateInstanceExtensionProperties: (proceed) =>
      proceed().filter(({ extensionName }) => !extensionName.includes('depth')),
  };
  const use = async ({ headset }) => {
    const { eyes } = await spy.picture();
    expect(eyes[0].pose.position.y).toBeCloseTo(1.6);
    expect([eyes[0].depthInfo, headset.view.draftMs]).toEqual([undefined, undefined]);
  };
  expect(await withTriangle(use, { exact: true }, spy)).toMatchObject({ depth: false });
});

test('a measured project has its true size', async () => {
  const folder = folderWith({ 'a.obj': 'v 0 0 0\nv 7 0 0\nv 0 7 0\nf 1 2 3\n' });
  const opened = await openTogether([`${folder}/a.obj`]);
  await saveProject(`${folder}/a.vitrail`, opened, { ...opened.project, isMeasured: true });
  await inHeadset([`${folder}/a.vitrail`], TINY, async ({ headset, spy }) => {
    await spy.frameWhere(isDrawn);
    expect(headset.moves.toScene.scale).toBe(1);
  });
});

test('controllers grab, scale, move, turn and put back the scene', () =>
  withTriangle(async ({ headset: { moves }, spy }) => {
    await spy.frameWhere(isDrawn);
    const home = moves.toScene;
    const [left, right] = [
      [-0.2, 1.2, -0.4],
      [0.2, 1.2, -0.4],
    ];
    /** Waits until the headset has acted on these hands. */
    const set = async (hands, isSeen) => {
      monado.set({ hands });
      await until(isSeen);
    };
    const holds = (place, point) => () =>
      inScene(moves.toScene, place).every((each, k) => Math.abs(each - point[k]) < 1e-5);
    const [underLeft, underRight] = [left, right].map((hand) => inScene(home, hand));

    await set([{ position: left }, { position: right, trigger: 1 }], () => moves.held[1]);
    await set(
      [{ position: left }, { position: [0.3, 1.4, 0], trigger: 1 }],
      holds([0.3, 1.4, 0], underRight),
    );
    await set([{ position: left, a: true }, { position: right }], holds(right, underRight));

    const both = (...places) => places.map((position) => ({ position, squeeze: 1 }));
    await set(both(left, right), () => moves.held[0] && moves.held[1]);
    await set(both([0, 1, 0], [0, 1, -0.8]), holds([0, 1, -0.8], underRight));
    expectNear(inScene(moves.toScene, [0, 1, 0]), underLeft, 1e-5);
    expect(moves.toScene.scale).toBeCloseTo(home.scale / 2);
    await set([{}, { a: true }], holds(right, underRight));

    // A step to the right brings what was 30 degrees to that side straight ahead.
    await set(
      [{}, { stick: [1, 0] }],
      holds([0, 0, -1], inScene(home, [0.5, 0, -Math.sqrt(0.75)])),
    );
    const turned = moves.toScene;
    await set([{ stick: [0, 1] }], () => moves.toScene !== turned);
    const step = moves.toScene.shift.map((each, k) => each - turned.shift[k]);
    expectNear(
      step.map((each) => each / Math.hypot(...step)),
      turned.turn.slice(6).map((each) => -each),
      1e-5,
    );
  }));

test("OpenXR's validation layer is heard", async () => {
  const spy = new Spy();
  spy.tamper.xrEndFrame = (proceed, { frameEndInfo }) => {
    frameEndInfo.environmentBlendMode = 77;
    return proceed();
  };
  await expect(withTriangle(forEver, {}, spy)).rejects.toMatchObject({
    exitStatus: 4,
    message: expect.stringMatching(/VUID-XrFrameEndInfo-environmentBlendMode/),
  });
});

test.each([
  [
    'its session was lost',
    { XrEventDataSessionStateChanged: { state: XR.SESSION_STATE_LOSS_PENDING } },
  ],
  ['it is shutting down', { XrEventDataInstanceLossPending: { lossTime: 1n } }],
])('a runtime that says %s is left in good order', async (cause, value) => {
  const use = async ({ spy }) => {
    await spy.frameWhere(isDrawn);
    spy.tamper.xrPollEvent = () => ({ result: XR.SUCCESS, value });
    await forEver();
  };
  await expect(withTriangle(use)).rejects.toMatchObject({
    exitStatus: 3,
    message: `the OpenXR runtime or its headset went away (${cause})`,
  });
});

describe('the command', () => {
  const ARGS = ['xr', 'demo:triangle', '--samples', '1'];

  test('stops after --frames, and prints nothing but its JSON', () => {
    const { status, stdout, stderr } = vitrail([...ARGS, '--frames', '3', '--json']);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(JSON.parse(stdout)).toMatchObject({
      runtime: expect.stringMatching(/^Monado/),
      views: 2,
      size: '96x108',
      depth: true,
      frames: 3,
      frameMs: { median: expect.any(Number), p95: expect.any(Number) },
    });
    expectFailure(
      vitrail([...ARGS, '--no-window', '--eye-size', '9000x16']),
      2,
      /past this headset's/,
    );
  });

  test('finds the runtime in the registry on Windows, and needs no loader', async () => {
    const cwd = folderWith({
      'registry.c': `#include <stdint.h>
        #include <string.h>
        #include <uchar.h>
        #define IS(text, wanted) !memcmp(text, wanted, sizeof(wanted))
        int RegGetValueW(void *key, char16_t *path, char16_t *name, uint32_t flags, void *type, void *data, uint32_t *size) {
          static const char16_t found[] = u${JSON.stringify(process.env.XR_RUNTIME_JSON)};
          if (key != (void *)(intptr_t)(int32_t)0x80000002 || *size < sizeof(found)) return 6;
          if (!IS(path, u"SOFTWARE\\\\Khronos\\\\OpenXR\\\\1") || !IS(name, u"ActiveRuntime")) return 2;
          memcpy(data, found, *size = sizeof(found));
          return 0;
        }`,
    });
    execFileSync('gcc', ['-shared', '-fPIC', 'registry.c', '-o', 'advapi32.dll'], { cwd });
    const env = { LD_LIBRARY_PATH: cwd, XR_RUNTIME_JSON: '', OXR_NO_PRINTING: '1' };
    expect(
      await runOn({ platform: 'win32' }, [MAIN, ...ARGS, '--frames', '2', '--validate'], env),
    ).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^Runtime +Monado.*\nFrames +2: /s),
      stderr:
        "vitrail: OpenXR's validation layer is not installed, so only Vulkan's calls are checked\n",
    });
  });

  /** Resolves once it is in the headset, which is when it gives the file's notes. */
  async function start() {
    const cwd = folderWith({ 'a.obj': 'mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
    const child = spawn(process.execPath, [MAIN, 'xr', 'a.obj', '--json', '--validate'], {
      cwd,
      timeout: 50_000,
    });
    const said = { stdout: '', stderr: '' };
    for (const name in said) child[name].on('data', (text) => (said[name] += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...said }));
    await until(() => said.stderr.includes('absent.mtl'));
    return { child, ended };
  }

  test('ends its session at Ctrl+C', async () => {
    const { child, ended } = await start();
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining('"views": 2') });
  });

  test('exits 3 when the runtime is killed, and says so in one line while it is away', async () => {
    const { ended } = await start();
    await monado.stop();
    expect(await ended).toEqual({
      status: 3,
      stdout: '',
      stderr: expect.stringMatching(/\nvitrail: the OpenXR runtime or its headset went away .*\n$/),
    });
    expectFailure(vitrail(ARGS), 3, /the OpenXR runtime did not answer/);
  });
});
