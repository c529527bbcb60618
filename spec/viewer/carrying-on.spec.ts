// Saving a project, finding its files again, and getting unsaved work back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { convert } from '../../app/formats/convert/convert.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import { saveProject } from '../../app/formats/project/save.ts';
import { tallyOf } from '../../app/project/selection.ts';
import { findUnsaved } from '../../app/viewer/files/autosave.ts';
import { inState } from '../../app/viewer/files/state.ts';
import { folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { MAIN } from '../support/vitrail.ts';
import { until } from '../support/window.js';
import { agreement, desktop, driverForLongTests, FLOOR, PANEL } from './support.ts';

const drive = driverForLongTests();
const deletedOf = ({ project }) => tallyOf(project.objects[0]).deleted;
const copies = () =>
  existsSync(inState('unsaved'))
    ? readdirSync(inState('unsaved')).filter((name) => name.endsWith('.vitrail'))
    : [];

test('a project is saved, is on the welcome view, and finds a scan that has gone or changed', async () => {
  const folder = folderWith({ 'floor.ply': FLOOR, 'elsewhere/keep.txt': '' });
  const [scan, saved] = [join(folder, 'floor.ply'), join(folder, 'day one.vitrail')];
  let deleted, pose;
  await drive({ files: [scan] }, async (driver) => {
    await driver.keys('r');
    await driver.drag([PANEL + 5, 120], [PANEL + 240, 500]);
    await driver.keys('Delete', 'ctrl+s');
    await driver.send('type', 'day one');
    await driver.keys('Return');
    expect([
      driver.workspace.unsaved,
      await desktop.run('xdotool', 'getwindowname', driver.id),
    ]).toEqual([false, 'day one.vitrail - vitrail\n']);
    await driver.drag([500, 300], [560, 320], 3);
    await driver.drag([PANEL + 5, 120], [PANEL + 300, 500]);
    await driver.keys('Delete', '3');
    [deleted, pose] = [deletedOf(driver.document), driver.document.pose];
    await driver.press('Save first');
    await until(() => driver.document.opened.name === 'demo:triangle');
  });
  expect([deleted > 200, readFileSync(scan).equals(FLOOR), copies()]).toEqual([true, true, []]);

  renameSync(scan, join(folder, 'elsewhere/renamed.ply'));
  writeFileSync(scan, ply([splatRow()]));
  await drive({}, async (driver) => {
    await driver.press(`recent ${saved}`);
    expect(driver.text).toMatch(/floor\.ply has changed since the project was saved/);
    await driver.press('Use the changed file');
    expect([driver.document.project.objects[0].states, driver.workspace.unsaved]).toEqual([
      undefined,
      true,
    ]);
    await driver.keys('o');
    await driver.send('type', 'day');
    await driver.keys('Return');
    await driver.press('Open anyway');
    await driver.press('Find it…');
    await driver.press('entry elsewhere');
    await driver.press('entry renamed.ply');
    expect([deletedOf(driver.document), driver.document.pose]).toEqual([deleted, pose]);
    expect(await agreement(driver)).toBeGreaterThan(55);
    await driver.keys('ctrl+s');
  });
  expect(deletedOf(await openTogether([saved]))).toBe(deleted);
});

test('a project opens without a scan that is gone, and is not then saved over unasked', async () => {
  const folder = folderWith({ 'floor.ply': FLOOR, 'lamp.ply': ply([splatRow()]) });
  const [floor, lamp, saved] = ['floor.ply', 'lamp.ply', 'floor.vitrail'].map((name) =>
    join(folder, name),
  );
  const both = await openTogether([floor, lamp]);
  await saveProject(saved, both, both.project);
  const text = readFileSync(saved, 'utf8');
  rmSync(lamp);
  await drive({ files: ['demo:triangle'] }, async (driver) => {
    driver.workspace.open([saved]);
    await until(() => driver.text.includes('needs a file'));
    await driver.press('Open without it');
    expect(driver.text).toContain('lamp.ply is missing, and is left out');
    await driver.keys('ctrl+s', 'Return');
  });
  expect(readFileSync(saved, 'utf8')).toBe(text);
  expect((await openTogether([join(folder, 'floor-2.vitrail')])).project.objects).toHaveLength(1);
});

test('work that a killed window had not saved comes back, though its folder has moved', async () => {
  const folder = folderWith({ 'was/killed.ply': FLOOR });
  const [before, scan] = ['was', 'is é'].map((name) => join(folder, name, 'killed.ply'));
  const env = { ...process.env, DISPLAY: desktop.name };
  const child = spawn(process.execPath, [MAIN, before, '--size', '600x300', '--validate'], { env });
  const ended = once(child, 'exit');
  try {
    const search = ['search', '--onlyvisible', '--name', '^killed.ply'];
    const id = await until(() => desktop.run('xdotool', ...search).catch(() => ''));
    await until(async () => {
      await desktop.run(
        'xdotool',
        'windowactivate',
        '--sync',
        id.trim(),
        'key',
        'ctrl+a',
        'Delete',
      );
      return copies().length > 0;
    });
    expect(findUnsaved()).toEqual([]);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
  const [left] = copies();
  renameSync(dirname(before), dirname(scan));
  await drive({ files: [scan] }, async (driver) => {
    expect(driver.text).toContain('A window ended with edits to killed.ply');
    await driver.press('Restore it');
    expect([deletedOf(driver.document), driver.workspace.unsaved]).toEqual([441, true]);
    await until(() => copies().length === 1 && copies()[0] !== left);
    await driver.keys('ctrl+s', 'Return');
    await until(() => copies().length === 0);
  });
  expect(deletedOf(await openTogether([scan.replace('.ply', '.vitrail')]))).toBe(441);
});

test('a streamed scene is read whole for its first edit, and the camera stays', async () => {
  const rows = Array.from({ length: 2116 }, (_, i) =>
    splatRow({
      x: (i % 46) / 23,
      y: Math.floor(i / 46) / 23,
      opacity: 4,
      scale_0: -3.5,
      scale_1: -3.5,
      scale_2: -3.5,
    }),
  );
  const folder = folderWith({ 'wall.ply': ply(rows) });
  const path = join(folder, 'wall/lod-meta.json');
  await convert(join(folder, 'wall.ply'), path);
  await drive(
    { files: [path], streamsAbove: 100, eye: [1, 1, -4], target: [1, 1, 0] },
    async (driver) => {
      const { document } = driver;
      const { pose } = document;
      await driver.click(PANEL + 240, 280);
      expect(driver.text).toMatch(/Position (1|0\.99|1\.00)\d*, /);
      expect([document.isStreamed, document.scene.count < 2116]).toEqual([true, true]);
      await driver.keys('ctrl+a');
      expect(driver.text).toContain('2,116 selected');
      expect([document.isStreamed, document.pose]).toEqual([false, pose]);
      await driver.keys('Delete', 'ctrl+s', 'Return');
    },
  );
  expect(deletedOf(await openTogether([join(folder, 'wall/wall.vitrail')]))).toBe(2116);
});
