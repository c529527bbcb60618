import { drawReference } from '../../app/project/reference.ts';
import { OpenXrError, XR } from '../../app/native/openxr.ts';
import { traceCalls, VK, VulkanError } from '../../app/native/vulkan.ts';
import { COMPARE_MODES } from '../../app/render/layers/comparison.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import { psnr } from '../support/draw.ts';
import { startMonado } from '../support/monado.js';
import { driveWindow, startDesktop, until } from '../support/window.js';
import { cameraFor, Spy } from './support.ts';

let desktop, monado, spy, stopSpying;
beforeAll(async () => (desktop = await startDesktop('900x700x24')));
beforeEach(async () => {
  monado = await startMonado();
  spy = new Spy();
  stopSpying = traceCalls(spy.see);
});
afterEach(() => (stopSpying(), monado.stop()));
afterAll(() => desktop.stop());

const WINDOW = {
  size: { width: 760, height: 560 },
  tab: 'Layers',
  isEverBusy: true,
  limitMs: 230_000,
};
const isDrawn = ({ layers }) => layers.length > 0;
const says = (driver, words) => until(() => driver.text.includes(words), words);

function failOnce(call, error) {
  spy.tamper[call] = () => {
    spy.tamper = {};
    throw error;
  };
}

test('the button starts a headset, which the tab mirrors in every comparison, and outlives', () => {
  const options = { ...WINDOW, files: ['demo:triangle'], layers: { compare: 'single' } };
  return driveWindow(openWindow, desktop, options, async (driver) => {
    const { viewer, workspace } = driver;
    await driver.press('Show in a headset');
    await says(driver, 'Showing');
    const { headset } = workspace.headset;
    monado.set({ head: { position: [0.5, 1.2, -0.3] } });
    const { views } = await spy.frameWhere((frame) => frame.views?.[0].pose.position.z < -0.2);
    const view = { ...driver.document.view, cameras: [cameraFor(views[0], headset.moves.toScene)] };
    const expected = drawReference(driver.document.scene, headset.size, view);
    const shown = () => viewer.shown && workspace.renderer.capture(viewer.shown)[0];
    await until(() => shown()?.width === expected.width && psnr(shown(), expected) > 40);

    const seen = new Set();
    while (seen.size < COMPARE_MODES.length) {
      const { compare } = viewer.tab.shown.comparison;
      seen.add(compare);
      await driver.keys('m');
      await until(
        () => viewer.tab.shown.comparison.compare !== compare && !viewer.tab.isComparisonStale,
      );
      expect(shown().pixels.some((value, i) => i % 4 < 3 && value > 100)).toBe(true);
    }

    await monado.stop();
    await says(driver, 'went away');
    await until(
      () =>
        viewer.shown?.size.width > 2 * expected.width ||
        viewer.shown?.size.height > expected.height,
    );
    await driver.press('Show in a headset');
    await says(driver, 'did not answer');

    monado = await startMonado();
    failOnce(
      'xrCreateSession',
      new OpenXrError('xrCreateSession', XR.ERROR_GRAPHICS_DEVICE_INVALID),
    );
    await driver.press('Show in a headset');
    await says(driver, 'XR_ERROR_GRAPHICS_DEVICE_INVALID');
    await driver.press('Show in a headset');
    await says(driver, 'Showing');
    failOnce('xrEndFrame', new VulkanError('vkQueueSubmit2', VK.ERROR_DEVICE_LOST));
    await says(driver, 'The graphics device was lost');
    await driver.press('Show in a headset');
    await says(driver, 'Showing');
    await driver.press('Stop the headset');
    await says(driver, 'The headset has stopped.');
    expect(spy.states.slice(-3)).toEqual(['STOPPING', 'IDLE', 'EXITING']);
  });
}, 240_000);

test(
  'a window can start in the headset, with a map, and keeps it going while minimised',
  () =>
    driveWindow(
      openWindow,
      desktop,
      { ...WINDOW, files: ['demo:tiles'], xr: {} },
      async (driver) => {
        const { workspace } = driver;
        const { eyes } = await spy.picture();
        expect(new Set(eyes[0].colour.pixels).size).toBeGreaterThan(100);
        await driver.send('windowminimize', '--sync', driver.id);
        await until(() => workspace.screen.window.minimised);
        await spy.frameWhere(isDrawn);
        await driver.send('windowactivate', '--sync', driver.id);

        await driver.keys('3');
        await until(
          () => !driver.document.flat && workspace.headset.headset.moves.toScene.scale !== 1,
        );
        await spy.frameWhere(isDrawn);
        await driver.keys('t');
        await says(driver, 'The headset has stopped.');
        expect(workspace.headset.headset).toBeUndefined();
      },
    ),
  240_000,
);
