// Real windows, driven by real clicks and keys.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { readImage } from '../../app/formats/image.ts';
import { traceCalls, VK, VulkanError } from '../../app/native/vulkan.ts';
import { Display } from '../../app/native/window.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import { audit } from '../support/audit.ts';
import { cameraAt } from '../support/cameras.ts';
import { maxDifference, pixelAt } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { until } from '../support/window.js';
import { folderOf, mapOf, tileset, tmx } from '../formats/tiled/support.ts';
import {
  agreement,
  desktop,
  drive,
  FLOOR,
  floorFile,
  PANEL,
  runCopiedCommand,
  size,
} from './support.ts';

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
      expect(driver.workspace.screen.swapchain.extent).toEqual({ width, height });
      expect(await agreement(driver)).toBeGreaterThan(55);
    }

    await driver.send('windowminimize', '--sync', driver.id);
    await until(() => driver.workspace.screen.window.minimised);
    await driver.send('windowactivate', '--sync', driver.id);
    expect(await agreement(driver)).toBeGreaterThan(55);
  }));

test('a still view draws nothing, and a change in the panel does not draw the scene again', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const [presents, dispatches] = ['vkQueuePresentKHR', 'vkCmdDispatch'].map(countCalls);
    await setTimeout(400);
    expect(presents.count).toBe(0);
    expect(driver.text).toContain('Holds 441');
    await driver.press('Scene');
    expect(driver.text).not.toContain('Holds 441');
    expect(presents.count).toBeGreaterThan(0);
    expect(dispatches.count).toBe(0);
    [presents, dispatches].forEach(({ stop }) => stop());
  }));

test('the panel works by mouse and by keyboard, and can be hidden', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    expect(driver.text).toContain('441 splats');
    await driver.press('Background: White');
    expect(pixelAt(await driver.screenshot(), PANEL + 5, 5)).toEqual([255, 255, 255, 255]);

    const before = [...driver.viewer.hud.panes.layouts.values()].flatMap(({ hits }) => hits);
    const tabs = 1 + before.findIndex(({ id }) => id === 'Show: Colour');
    await driver.keys(...Array(tabs).fill('Tab'), 'Right');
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
    const cwd = await runCopiedCommand();
    expect(readdirSync(cwd)).toEqual(['view.png']);
    const [shown] = driver.workspace.renderer.capture(driver.viewer.shown);
    expect(maxDifference(await readImage(join(cwd, 'view.png')), shown)).toBeLessThanOrEqual(1);
  });
});

test('a screenshot that is asked for just as a load replaces the target is of the new one', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const { renderer, screen } = driver.workspace;
    const before = process.cwd();
    const folder = folderWith();
    process.chdir(folder);
    try {
      await renderer.load(renderer.loader, {}, 2);
      await renderer.load(renderer.loader, {}, 1);
      screen.window.events.push({ type: 'character', text: 'p' });
      await until(() => driver.text.includes('Saved'));
    } finally {
      process.chdir(before);
    }
    const picture = await readImage(join(folder, 'vitrail-floor.png'));
    expect(pixelAt(picture, 280, 300)).toEqual(
      pixelAt(await driver.screenshot(), PANEL + 280, 300),
    );
  }));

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
    driver.workspace.screen.window.events.push({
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
    await driver.send(...driver.at(100, 300), 'click', '--repeat', 3, 5);
    expect(driver.text).toMatch(/contributions, front to back Splat \d+/);

    await driver.click(650, 290, 2);
    const [x, y] = driver.document.orbit.pose.target;
    expect(Math.abs(x)).toBeGreaterThan(0.2);
    expect(Math.abs(y - 0.2 * x)).toBeLessThan(0.1);
  }));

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
    expect(driver.text).toContain('cell 0, 0 Tile 0 of art, in lava hurts: yes');
    expect(await middle()).toBe('255,0,0');
    await driver.press('layer /lava');
    expect(await middle()).toBe('0,0,255');
    await driver.press('layer /lava');
    writeFileSync(join(folder, 'art.png'), await art('#00ff00'));
    await until(async () => (await middle()) === '0,255,0');
    await driver.keys('g');
    expect(driver.document.view.showGrid).toBe(true);
  });
});

describe('with two maps in a world', () => {
  const objects = { type: 'objectgroup', name: 'things', objects: [{ gid: 3, x: 0, y: 4 }] };
  const map = (settings = {}) =>
    tmx(mapOf(1, 1, [{ name: 'ground', data: [1], parallaxx: 0.5 }, objects], settings));
  const maps = [0, 1].map((i) => ({ fileName: `${i}.tmx`, x: 4 * i, y: 0 }));
  const folder = () => folderOf({ 'all.world': { maps }, '0.tmx': map(), '1.tmx': map() });

  test('namesakes have their own switches, objects are named, and parallax is a choice', async () =>
    drive({ files: [join(await folder(), 'all.world')] }, async (driver) => {
      const focus = () => driver.document.viewAt(size).cameras[0].focus;
      expect(focus()).toBeUndefined();
      await driver.press('layer /1.tmx/things');
      await driver.press('Layers');
      await driver.send(...driver.at(PANEL + 100, 280));
      expect(driver.text).toMatch(/Tile 2 of sheet, in things +Tile 0 of sheet, in ground/);
      await driver.send(...driver.at(PANEL + 380, 280));
      expect(driver.text).toMatch(/Map pixel \d, \d cell 0, 0 Tile 0 of sheet, in ground/);
      await driver.press('Parallax');
      expect(focus()).toEqual([4, 2]);
    }));

  test('a save waits for a load in progress, and a missing image is mended by a new file', async () => {
    const root = await folder();
    await drive({ files: [join(root, '0.tmx')] }, async (driver) => {
      const { workspace, document } = driver;
      let hasFinished = false;
      workspace.loading.start('Opening a slow file', async ({ signal }) => {
        writeFileSync(join(root, '0.tmx'), map({ tilesets: [tileset({ image: 'new.png' })] }));
        await setTimeout(500, undefined, { signal });
        hasFinished = true;
      });
      await until(() => driver.text.includes('new.png'));
      expect(hasFinished).toBe(true);
      expect(driver.document).not.toBe(document);
      copyFileSync(join(root, 'sheet.png'), join(root, 'new.png'));
      await until(() => driver.document.opened.notes.length === 0);
    });
  });
});

test('a bad frame pauses a sequence, which can be compared and played on', () => {
  const frames = { '1.ply': ply([splatRow()]), '2.ply': 'ply\n', '3.ply': FLOOR };
  return drive({ files: [folderWith(frames)], seconds: 0, fps: 2 }, async (driver) => {
    const { document, workspace } = driver;
    await driver.press('Time', 0.4);
    expect(driver.text).toContain('2.ply: ');
    await driver.press('Tab: Layers');
    await until(() => workspace.renderer.target.layers === 2);
    document.timeline.loops = false;
    await driver.send('key', 'space');
    await until(() => document.scene.count > 1 && !workspace.notice);
  });
});

test('a sequence plays and scrubs, and stored cameras are stepped through', () => {
  const frames = Object.fromEntries(
    [1, 2, 3].map((n) => [
      `frame${n}.ply`,
      ply(Array.from({ length: n }, (_, x) => splatRow({ x }))),
    ]),
  );
  const camera = (x) =>
    cameraAt([x, 0, -3], { name: `photo ${x}`, width: 64, height: 64, focal: 64 });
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

test('opening, playing and changing tabs never wait for the whole device', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const calls = [];
    const stop = traceCalls(({ name }, proceed) => (calls.push(name), proceed()));
    try {
      const frames = { '1.ply': FLOOR, '2.ply': FLOOR, '3.ply': FLOOR };
      driver.workspace.open([folderWith(frames), 'demo:triangle']);
      await until(() => driver.document.opened.sequence);
      const seen = new Set();
      await until(() => seen.add(driver.document.scene).size > 3);
      await driver.keys('space');
      await driver.press('Tab: Layers');
      await until(() => driver.workspace.renderer.target.layers === 2);
    } finally {
      stop();
    }
    expect(calls.filter((name) => name === 'vkCreateBuffer').length).toBeGreaterThan(9);
    expect(calls.filter((name) => /WaitIdle/.test(name))).toEqual([]);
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
    for (let round = 0; round < 5; round++) {
      for (const file of files) {
        driver.workspace.open([file]);
        await driver.send('windowsize', '--sync', driver.id, 600 + 25 * round + file.length, 400);
      }
      const blocks = [...audit.live].filter((key) => key.startsWith('Memory ')).length;
      live.push({ blocks, others: audit.live.size - blocks });
    }
    // A leak grows in every round. What is made when first needed, such as a draft target, does not.
    for (const kind of ['blocks', 'others']) {
      const steps = live.slice(1).map((counts, before) => counts[kind] - live[before][kind]);
      expect(Math.min(...steps)).toBeLessThanOrEqual(0);
    }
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
      const { handle } = driver.workspace.screen.swapchain;
      const stop = failing('vkAcquireNextImageKHR', VK.ERROR_OUT_OF_DATE_KHR, 1);
      await driver.drag([500, 300], [540, 300]);
      stop();
      expect(driver.workspace.screen.swapchain.handle).not.toBe(handle);
      expect(await agreement(driver)).toBeGreaterThan(55);
    }));

  test('a scene that the device has no room for leaves the last one in place', () =>
    drive({ files: [floorFile()] }, async (driver) => {
      // Not for the panel, which needs memory of its own to say so.
      let isForSplats = false;
      const stop = traceCalls(({ name, args }, proceed) => {
        if (/^vkCreate(Buffer|Image)$/.test(name))
          isForSplats =
            name === 'vkCreateBuffer' &&
            args.pCreateInfo.usage & VK.BUFFER_USAGE_STORAGE_BUFFER_BIT;
        if (name !== 'vkAllocateMemory' || !isForSplats) return proceed();
        throw new VulkanError(name, VK.ERROR_OUT_OF_DEVICE_MEMORY);
      });
      await driver.keys('1').finally(stop);
      expect(driver.text).toMatch(/demo:splats: too large for/);
      await driver.press('Dismiss');
      expect(await agreement(driver)).toBeGreaterThan(55);
    }));

  test('a lost device is started again with the project intact, and then without its scene', () => {
    const file = floorFile();
    return drive({ files: [file] }, async (driver) => {
      const { workspace, document } = driver;
      await driver.keys('r');
      await driver.drag([PANEL + 5, 120], [PANEL + 240, 500]);
      await driver.keys('Delete');
      const { project } = document;
      const loseIt = async (command) => {
        const { gpu } = workspace.renderer;
        const stop = failing(command, VK.ERROR_DEVICE_LOST, 1);
        document.change({});
        await until(() => workspace.renderer.gpu !== gpu).finally(stop);
        await driver.settle();
        expect([driver.document, document.project]).toEqual([document, project]);
      };
      for (const command of ['vkQueueSubmit2', 'vkWaitForFences']) {
        await loseIt(command);
        expect(driver.text).toContain('has been started again');
        await driver.press('Dismiss');
        expect(await agreement(driver)).toBeGreaterThan(55);
      }
      await loseIt('vkQueueSubmit2');
      expect(driver.text).toContain('no longer drawn');
      await driver.press('Tool: Export');
      await driver.press('Export');
      expect(driver.text).toMatch(/floor-edited\.ply.*Kept [12]\d\d of 441/);
    });
  });

  test('it redraws while a drag of its edge holds the event loop, as on Windows and macOS', () =>
    drive({ files: [floorFile()] }, async (driver) => {
      const { pumpEvents } = Display.prototype;
      const widths = new Set();
      let isDone = false;
      Display.prototype.pumpEvents = function () {
        Display.prototype.pumpEvents = pumpEvents;
        const env = { ...process.env, DISPLAY: desktop.name };
        const stop = traceCalls(({ name }, proceed) => {
          if (name === 'vkQueuePresentKHR')
            widths.add(driver.workspace.screen.swapchain.extent.width);
          return proceed();
        });
        for (const width of [820, 840, 860, 880]) {
          execFileSync('xdotool', ['windowsize', '--sync', driver.id, width, 560].map(String), {
            env,
          });
          for (let turn = 0; turn < 5; turn++) pumpEvents.call(this, 0.02);
        }
        stop();
        isDone = true;
      };
      await until(() => isDone);
      expect([...widths]).toEqual(expect.arrayContaining([860, 880]));
      expect(await agreement(driver)).toBeGreaterThan(55);
    }));

  test.each([
    ['vkAcquireNextImageKHR', 'ERROR_SURFACE_LOST_KHR'],
    ['vkQueuePresentKHR', 'ERROR_SURFACE_LOST_KHR'],
    ['vkQueueSubmit2', 'ERROR_DEVICE_LOST'],
  ])('%s with %s ends in one line, with nothing leaked', async (command, result) => {
    const stop = failing(command, VK[result]);
    const closed = openWindow({ files: [floorFile()], size, validate: true });
    await expect(closed.finally(stop)).rejects.toMatchObject({
      exitStatus: 3,
      message: `${command} failed with VK_${result}`,
    });
  });
});
