import { writeFileSync } from 'node:fs';
import { openScene } from '../../app/formats/open.ts';
import { sceneBounds } from '../../app/project/kinds/kinds.ts';
import { expectNear } from '../support/draw.ts';
import { fileWith } from '../support/files.ts';
import { until } from '../support/window.js';
import { desktop, drive, floorFile } from './support.ts';

test('a scan is exported the way up that it is shown, by --up or by U, which can be undone', () => {
  const file = floorFile();
  return drive({ files: [file], up: [0, 1, 0] }, async (driver) => {
    /** The floor's y is 0.2 x, so its sign says which way up it is. */
    const exportedSlope = async (name) => {
      await driver.press('Export');
      await driver.press('Dismiss');
      const [x, y] = (await openScene(file.replace('floor', name))).scene.positions;
      return y / x;
    };
    await driver.press('Tool: Export');
    expect(await exportedSlope('floor-edited')).toBeCloseTo(-0.2, 5);
    await driver.keys('u', 'u', 'u', 'u', 'u');
    expect(await exportedSlope('floor-edited-2')).toBeCloseTo(0.2, 5);
    await driver.keys(...Array(5).fill('ctrl+z'));
    expectNear(driver.document.orbit.pose.up, [0, 1, 0], 1e-9);
  });
});

test('a geo-referenced cloud is turned about itself, and can go to Blender', () => {
  const rows = Array.from({ length: 400 }, (_, i) =>
    [636e3 + (i % 20), 849e3 + Math.floor(i / 20), 400 + (i % 3)].join(' '),
  );
  const file = fileWith('site.xyz', rows.join('\n'));
  return drive({ files: [file] }, async (driver) => {
    await driver.keys('u');
    await driver.press('Tool: Export');
    await driver.press('Export');
    const { scene, notes } = await openScene(file.replace('site.xyz', 'site-edited.ply'));
    const { min, max } = sceneBounds(scene);
    expectNear([...min, ...max], [636e3, 849e3, 400, 636e3 + 19, 849e3 + 19, 402], 0.01);
    expect(notes).toEqual([]);
    await driver.press('Export as: Blender');
    await driver.press('Export');
    expect(driver.text).toMatch(/site-blender\.ply.*moved to zero/);
  });
});

test('undo has a redo, and the crop box comes back as it was', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    await driver.press('Tool: Clean');
    await driver.press('Crop box');
    const whole = driver.document.view.cut.crop;
    await driver.dragHandle('X to', [-60, 0]);
    const { crop } = driver.document.view.cut;
    expect(crop).not.toEqual(whole);
    await driver.keys('ctrl+z');
    expect(driver.document.view.cut.crop).toEqual(whole);
    await driver.keys('ctrl+shift+z');
    expect(driver.document.view.cut.crop).toEqual(crop);
    await driver.press('Crop box');
    expect(driver.document.view.cut.crop).toBeUndefined();
    await driver.press('Crop box');
    expect(driver.document.view.cut.crop).toEqual(crop);
  }));

test('no key, drop or closing of the window costs the edits without an answer', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const drop = async () => {
      driver.workspace.screen.window.events.push({ type: 'drop', paths: ['demo:mesh'] });
      await driver.settle();
    };
    await driver.keys('u');
    for (const attempt of [
      () => driver.keys('1', '1', 'Return', 'space'),
      () => driver.keys('ctrl+q', 'ctrl+q'),
      () => driver.keys('alt+F4', 'alt+F4'),
      drop,
    ]) {
      await attempt();
      await until(() => driver.text.includes('Your edits to floor.ply have not been saved'));
      await driver.keys('Escape');
      expect(driver.text).not.toContain('Your edits');
      expect([driver.document.opened.name, driver.viewer.hasQuit]).toEqual(['floor.ply', false]);
    }
    await driver.keys('3');
    await driver.press('Open anyway');
    expect(driver.document.opened.name).toBe('demo:triangle');
  }));

test('edits that were exported, or undone, are not asked about', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    await driver.keys('u', 'ctrl+z');
    expect(driver.workspace.unsaved).toBe(false);
    await driver.keys('u');
    await driver.press('Tool: Export');
    await driver.press('Export');
    await driver.keys('3');
    expect(driver.document.opened.name).toBe('demo:triangle');
  }));

test('quitting waits for a running export', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    let finish, signal;
    driver.workspace.saving.start('Exporting slowly', (job) => {
      ({ signal } = job);
      return new Promise((resolve) => (finish = resolve));
    });
    await desktop.run('xdotool', 'key', 'ctrl+q');
    await until(() => driver.text.includes('An export is still running'));
    expect([signal.aborted, driver.viewer.hasQuit]).toEqual([false, false]);
    finish();
    await until(() => driver.viewer.hasQuit);
  }));

test('an export holds what is shown, though its file has been saved over since', () => {
  const file = floorFile();
  return drive({ files: [file] }, async (driver) => {
    const { count } = driver.document.scene;
    writeFileSync(file, 'gone');
    await driver.press('Tool: Export');
    await driver.press('Export');
    expect(driver.text).toContain('written from what is shown');
    expect((await openScene(file.replace('floor', 'floor-edited'))).scene.count).toBe(count);
  });
});

test('an edit stops the opening of another file, which would lose it', () =>
  drive({ files: [floorFile()] }, async (driver) => {
    const { workspace, document } = driver;
    workspace.open(['demo:splats']);
    document.standOnNextAxis(workspace.viewport);
    await driver.settle();
    expect(driver.document).toBe(document);
    expect(driver.text).toContain('Opening was stopped');
  }));
