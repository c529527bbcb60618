// Real windows, driven by real clicks and keys.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { vec3 } from 'gl-matrix';
import { readImage } from '../../app/formats/image.ts';
import { openScene } from '../../app/formats/open.ts';
import { traceCalls, VK, VulkanError } from '../../app/native/vulkan.ts';
import { drawReference } from '../../app/reference/reference.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import { audit } from '../support/audit.ts';
import { expectNear, maxDifference, pixelAt, psnr } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { MAIN } from '../support/vitrail.ts';
import { driveWindow, startDesktop, until } from '../support/window.js';

let desktop;
beforeAll(async () => (desktop = await startDesktop()));
afterAll(() => desktop.stop());

const size = { width: 800, height: 560 };
const PANEL = 320;
const drive = (options, use) => driveWindow(openWindow, desktop, { size, ...options }, use);

/** A floor of 21 by 21 coloured splats, which slopes along x. PLY's y points down. */
const FLOOR = ply(
  Array.from({ length: 441 }, (_, i) => {
    const [x, z] = [(i % 21) / 10 - 1, Math.floor(i / 21) / 10 - 1];
    return splatRow({
      x,
      y: 0.2 * x,
      z,
      f_dc_0: x,
      f_dc_2: z,
      opacity: 4,
      scale_0: -2.9,
      scale_1: -2.9,
      scale_2: -2.9,
    });
  }),
);
const floorFile = (name = 'floor.ply') => fileWith(name, FLOOR);

/** What is on the screen beside the panel, against the reference for the window's camera. */
async function agreement(driver) {
  const screen = await driver.screenshot();
  const { x, width, height } = driver.workspace.viewport;
  expect([x + width, height]).toEqual([screen.width, screen.height]);
  const raw = { width: screen.width, height, channels: 4 };
  const pixels = await sharp(screen.pixels, { raw })
    .extract({ left: x, top: 0, width, height })
    .raw()
    .toBuffer();
  const { scene } = driver.document;
  return psnr(
    { width, height, pixels },
    drawReference(scene, { width, height }, driver.document.viewAt({ width, height })),
  );
}

function countCalls(name) {
  const counter = { count: 0, stop: undefined };
  counter.stop = traceCalls(
    (call, proceed) => ((counter.count += Number(call.name === name)), proceed()),
  );
  return counter;
}

test('it drags, resizes, minimises and closes, and is right on the screen throughout', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    expect(await desktop.run('xdotool', 'getwindowname', driver.id)).toBe('floor.ply - vitrail\n');
    expect(await agreement(driver)).toBeGreaterThan(55);

    const { orbit } = driver.document;
    const before = structuredClone(orbit.pose);
    await driver.drag([500, 300], [640, 300]);
    // A drag of a quarter of the height is an eighth of a turn, about the up axis.
    const bearing = ({ eye, target }) => Math.atan2(eye[0] - target[0], eye[2] - target[2]);
    expect(Math.cos(bearing(orbit.pose) - bearing(before))).toBeCloseTo(Math.SQRT1_2, 5);
    expect(orbit.pose.eye[1]).toBeCloseTo(before.eye[1], 9);
    expect(await agreement(driver)).toBeGreaterThan(55);

    for (const [width, height] of [
      [901, 333],
      [300, 500],
    ]) {
      await driver.send('windowsize', '--sync', driver.id, width, height);
      expect(driver.workspace.engine.context.swapchain.extent).toEqual({ width, height });
      expect(await agreement(driver)).toBeGreaterThan(55);
    }

    await driver.send('windowminimize', '--sync', driver.id);
    await until(() => driver.workspace.engine.context.window.minimised);
    await driver.send('windowactivate', '--sync', driver.id);
    expect(await agreement(driver)).toBeGreaterThan(55);
  }));

test('a still view draws nothing, and a change in the panel does not draw the scene again', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const [presents, dispatches] = ['vkQueuePresentKHR', 'vkCmdDispatch'].map(countCalls);
    await setTimeout(400);
    expect(presents.count).toBe(0);
    await driver.press('Scene');
    expect(driver.text).not.toContain('441 splats');
    expect(presents.count).toBeGreaterThan(0);
    expect(dispatches.count).toBe(0);
    [presents, dispatches].forEach(({ stop }) => stop());
  }));

test('the panel works by mouse and by keyboard, and can be hidden', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    expect(driver.text).toContain('441 splats');
    await driver.press('Background: White');
    expect(pixelAt(await driver.screenshot(), PANEL + 5, 5)).toEqual([255, 255, 255, 255]);

    // Four buttons, four tabs and two headings come before the first choice.
    await driver.keys(...Array(11).fill('Tab'), 'Right');
    expect(driver.document.view.mode).toBe('depth');
    await driver.keys('Return', 'Escape', 'question');
    expect(driver.document.view.mode).toBe('colour');
    expect(driver.text).toContain('Frame the subject');

    await driver.keys('Escape', 'h', 'Escape');
    expect(driver.workspace.viewport.x).toBe(0);
    expect(await agreement(driver)).toBeGreaterThan(55);
  }));

test('"Copy as command" gives a line that a shell runs to the same picture, whatever the name', () => {
  const file = floorFile("it's $(touch pwned) `x` é.ply");
  return drive({ files: [file] }, async (driver) => {
    await driver.drag([500, 300], [560, 340], 3);
    await driver.press('Background: Grey');
    await driver.press('Copy as command');
    const line = await desktop.run('xclip', '-o', '-selection', 'clipboard');
    const cwd = folderWith();
    const script = `vitrail() { "${process.execPath}" "${MAIN}" --validate "$@"; }; ${line}`;
    execFileSync('bash', ['-c', script], { cwd, env: process.env });
    expect(readdirSync(cwd)).toEqual(['view.png']);
    const [shown] = driver.workspace.engine.capture(driver.viewer.shown);
    expect(maxDifference(await readImage(join(cwd, 'view.png')), shown)).toBeLessThanOrEqual(1);
  });
});

test('a bad file shows its cause and leaves the scene, and a good one replaces it', () => {
  const folder = folderWith({
    'floor.ply': FLOOR,
    'cut.ply': FLOOR.subarray(0, 2000),
    'one.ply': ply([splatRow()]),
  });
  return drive({ files: [join(folder, 'floor.ply')] }, async (driver) => {
    await driver.press('Open…');
    await driver.press('entry cut.ply');
    expect(driver.text).toMatch(/cut\.ply: the file is cut off/);
    await driver.press('Dismiss');
    expect(await agreement(driver)).toBeGreaterThan(55);

    // xdotool cannot drop a file, so the event is queued as GLFW's callback would queue it.
    driver.workspace.engine.context.window.events.push({
      type: 'drop',
      paths: [join(folder, 'one.ply')],
    });
    await until(() => driver.document.scene.count === 1);
  });
});

test('a long load shows progress, and can be cancelled', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    let signal;
    driver.workspace.loading.start('Opening a slow file', async (job) => {
      ({ signal } = job);
      job.onProgress('Reading', 0.25);
      await setTimeout(30_000, undefined, { signal });
    });
    await until(() => /Opening a slow file Reading 25%/.test(driver.text));
    await driver.press('Cancel');
    expect(signal.aborted).toBe(true);
    expect(driver.text).not.toContain('slow file');
  }));

test('a click explains a pixel, and a double-click pivots on the surface', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    await driver.click(600, 300);
    const [red, green, blue] = pixelAt(await driver.screenshot(), 600, 300);
    expect(driver.text).toContain(`Pixel ${600 - PANEL}, 300 GPU ${red}, ${green}, ${blue}, 255`);
    expect(driver.text).toMatch(/contributions, front to back Splat \d+/);

    await driver.click(650, 290, 2);
    const [x, y] = driver.document.orbit.pose.target;
    expect(Math.abs(x)).toBeGreaterThan(0.2);
    expect(Math.abs(y - 0.2 * x)).toBeLessThan(0.1);
  }));

test('a scan is levelled, cropped, undone and exported', () => {
  const file = floorFile();
  return drive({ files: [file], eye: [0, -3, -0.5], target: [0, 0, 0] }, async (driver) => {
    await driver.press('Edit and export');
    await driver.press('Level the floor');
    for (const [x, y] of [
      [440, 380],
      [680, 380],
      [560, 170],
    ])
      await driver.click(x, y);
    expectNear(driver.document.edit.floor, vec3.normalize([], [0.2, -1, 0]), 0.05);

    await driver.press('Crop box');
    await driver.press('X to', 0.5);
    const { crop } = driver.document.view.cut;
    await driver.press('Least opacity', 0.99);
    await driver.keys('ctrl+z');
    expect(driver.document.view.cut).toEqual({ crop });
    expect(Math.abs(crop.max[0])).toBeLessThan(0.05);

    await driver.press('Export');
    const { scene } = await openScene(file.replace('floor', 'floor-edited'));
    expect([210, 231]).toContain(scene.count);
    const heights = scene.positions.filter((_, i) => i % 3 === 1);
    expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(0.1);
  });
});

test("a map's layers can be hidden, its tiles are named, and it reloads when saved", async () => {
  const art = (background) =>
    sharp({ create: { width: 8, height: 8, channels: 3, background } })
      .png()
      .toBuffer();
  const folder = folderWith({
    'art.png': await art('#ff0000'),
    'map.tmx': `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" backgroundcolor="#0000ff">
      <tileset firstgid="1" name="art" tilewidth="8" tileheight="8"><image source="art.png" width="8" height="8"/>
        <tile id="0"><properties><property name="hurts" value="yes"/></properties></tile></tileset>
      <layer name="lava" width="1" height="1"><data encoding="csv">1</data></layer></map>`,
  });
  await drive({ files: [join(folder, 'map.tmx')] }, async (driver) => {
    const middle = async () =>
      pixelAt(await driver.screenshot(), 560, 280)
        .slice(0, 3)
        .join();
    await driver.send(...driver.at(560, 280));
    expect(driver.text).toContain('lava cell 0, 0 tile 0 of art hurts yes');
    expect(await middle()).toBe('255,0,0');
    await driver.press('layer 0');
    expect(await middle()).toBe('0,0,255');
    await driver.press('layer 0');
    writeFileSync(join(folder, 'art.png'), await art('#00ff00'));
    await until(async () => (await middle()) === '0,255,0');
    await driver.keys('g');
    expect(driver.document.view.showGrid).toBe(true);
  });
});

test('a sequence plays and scrubs, and stored cameras are stepped through', () => {
  const frames = Object.fromEntries(
    [1, 2, 3].map((n) => [
      `frame${n}.ply`,
      ply(Array.from({ length: n }, (_, x) => splatRow({ x }))),
    ]),
  );
  const camera = (x) => ({
    img_name: `photo ${x}`,
    width: 64,
    height: 64,
    fx: 64,
    fy: 64,
    position: [x, 0, -3],
    rotation: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  });
  const cameras = fileWith('cameras.json', JSON.stringify([camera(0), camera(1)]));
  return drive({ files: [folderWith(frames)], seconds: 0, cameras }, async (driver) => {
    await driver.press('Time', 0.4);
    expect(driver.document.scene.count).toBe(2);
    await driver.press('Loop');
    await driver.press('Play');
    expect(driver.document.scene.count).toBe(3);
    await driver.keys('bracketright');
    expect(driver.document.viewAt(size).cameras[0].eye).toEqual([1, 0, -3]);
    expect(await agreement(driver)).toBeGreaterThan(55);
  });
});

test('the stepper goes forward and back, changes a choice, and makes a mistake', () =>
  drive(
    { files: ['demo:triangle'], tab: 'Stages', size: { width: 1200, height: 700 } },
    async (driver) => {
      const { stepper } = driver.viewer.tabs.Stages;
      await driver.press('Forward');
      expect(driver.text).toMatch(/1\. instance.*VkInstance/);
      await driver.press('stage present');
      const specimen = await driver.find('specimen');
      const middle = async () => pixelAt(await driver.screenshot(specimen), 170, 150);
      const opaque = await middle();
      await driver.press('stage pipeline');
      await driver.press('Blend state: Multiply');
      expect((await middle())[1]).toBeLessThan(opaque[1] / 2);

      await driver.press('stage swapchain');
      await driver.send('windowsize', '--sync', specimen, 333, 222);
      await until(() => driver.text.includes('chosen extent 333x222'));
      await driver.press('Break it');
      expect(driver.text).toContain('VUID-VkSwapchainCreateInfoKHR-imageExtent-01274');
      await driver.press('Back');
      expect(stepper.position).toBe(15);
      await driver.press('Tab: View');
      expect(await agreement(driver)).toBeGreaterThan(40);
    },
  ));

test('the Layers tab compares, measures and points, and the Labs tab follows its controls', () =>
  drive({ files: [floorFile()], tab: 'Layers', layers: { ipd: 0.2 } }, async (driver) => {
    await driver.send(...driver.at(440, 290));
    await until(() => /Horizontal [\d.]+ px/.test(driver.text));
    const [, depth, pixels] = /Depth ([\d.]+) Horizontal ([\d.]+) px/.exec(driver.text).map(Number);
    expect(pixels).toBeCloseTo((0.2 * size.height) / 2 / Math.tan((25 * Math.PI) / 180) / depth, 1);

    await driver.press('Show: Wipe');
    await driver.drag([560, 100], [680, 100]);
    expect(pixelAt(await driver.screenshot(), 680, 100)).toEqual([255, 255, 255, 255]);
    await driver.press('Views: 3');
    await driver.press('Images');
    await driver.press('Images');
    expect(driver.workspace.engine.context.target.format.viewMask).toBe(0b111);
    await driver.send(...driver.at(100, 300), 'key', 'Page_Down', 'Page_Down');
    expect(driver.text).toMatch(/Multiview [\d.]+ ms.*Multipass [\d.]+ ms.*View mask 0b111/);

    await driver.press('Tab: Labs');
    await driver.press('Lab: Perspective');
    const before = await driver.screenshot();
    await driver.press(
      driver.viewer.hud.panes.layouts.get('Labs').hits.find(({ drag }) => drag).id,
      0.9,
    );
    expect(maxDifference(before, await driver.screenshot())).toBeGreaterThan(100);
  }));

test('with no file it welcomes, and a number key opens a demo', () =>
  drive({}, async (driver) => {
    expect(driver.text).toContain('Welcome to vitrail');
    await driver.keys('3');
    expect(driver.document.opened.name).toBe('demo:triangle');
    expect(driver.text).not.toContain('Welcome');
  }));

test('opening and resizing again and again leaves no more objects alive', () => {
  const files = [floorFile(), 'demo:triangle'];
  return drive({ files: [files[1]] }, async (driver) => {
    const live = [];
    for (let round = 0; round < 3; round++) {
      for (const file of files) {
        driver.workspace.open([file]);
        await driver.send('windowsize', '--sync', driver.id, 600 + 50 * round + file.length, 400);
      }
      live.push(audit.live.size);
    }
    expect(live[2]).toBe(live[1]);
  });
});

describe('failures of the window system', () => {
  const failing = (command, result, times = Infinity) =>
    traceCalls((call, proceed) => {
      if (call.name === command && times-- > 0) throw new VulkanError(command, result);
      return proceed();
    });

  test('a swapchain that is out of date is made again', () =>
    drive({ files: [floorFile()] }, async (driver) => {
      const { handle } = driver.workspace.engine.context.swapchain;
      const stop = failing('vkAcquireNextImageKHR', VK.ERROR_OUT_OF_DATE_KHR, 1);
      await driver.drag([500, 300], [540, 300]);
      stop();
      expect(driver.workspace.engine.context.swapchain.handle).not.toBe(handle);
      expect(await agreement(driver)).toBeGreaterThan(55);
    }));

  test('a scene that the device has no room for leaves the last one in place', () =>
    drive({ files: [floorFile()] }, async (driver) => {
      const stop = failing('vkAllocateMemory', VK.ERROR_OUT_OF_DEVICE_MEMORY, 1);
      await driver.keys('3');
      stop();
      expect(driver.text).toMatch(/demo:triangle: too large for/);
      await driver.press('Dismiss');
      expect(await agreement(driver)).toBeGreaterThan(55);
    }));

  test.each([
    ['vkAcquireNextImageKHR', 'ERROR_SURFACE_LOST_KHR'],
    ['vkQueuePresentKHR', 'ERROR_SURFACE_LOST_KHR'],
    ['vkWaitForFences', 'ERROR_DEVICE_LOST'],
  ])('%s with %s ends in one line, with nothing leaked', async (command, result) => {
    const stop = failing(command, VK[result]);
    const closed = openWindow({ files: [floorFile()], size, validate: true });
    await expect(closed.finally(stop)).rejects.toMatchObject({
      exitStatus: 3,
      message: `${command} failed with VK_${result}`,
    });
  });
});
