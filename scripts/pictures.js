// Draws the pictures in assets/ that the README and the docs show. It needs what `npm test` needs.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { LABS } from '../dist/labs/labs.js';
import { openWindow } from '../dist/viewer/open-window.js';
import { driveWindow, startDesktop, until } from '../spec/support/window.js';
import { drawMarkedPair } from './pictures/eyes.js';
import { drawScanPictures } from './pictures/scan.js';
import { inProject } from './project.js';

const asset = (name) => inProject(`assets/${name}.png`);
const vitrail = (...args) =>
  execFileSync(process.execPath, [inProject('dist/cli/main.js'), ...args]);

for (const { name } of LABS) vitrail('lab', name, '--size', '960x540', '-o', asset(`lab-${name}`));

const folder = mkdtempSync(join(tmpdir(), 'vitrail-pictures-'));
for (const compare of ['anaglyph', 'difference', 'disparity']) {
  vitrail(
    'layers',
    'demo:splats',
    '--size',
    compare === 'anaglyph' ? '400x408' : '400x360',
    '--convergence',
    '3.4',
    '--compare',
    compare,
    '-o',
    folder,
  );
  await sharp(join(folder, 'compare.png')).toFile(asset(`layers-${compare}`));
}
await drawMarkedPair(vitrail, folder, asset('layers-marked'));
rmSync(folder, { recursive: true });

const desktop = await startDesktop();
const inWindow = (options, use) =>
  driveWindow(openWindow, desktop, { limitMs: 600_000, ...options }, use);
async function save(driver, name) {
  const { pixels, width, height } = await driver.screenshot();
  await sharp(pixels, { raw: { width, height, channels: 4 } })
    .removeAlpha()
    .png({ compressionLevel: 9 })
    .toFile(asset(name));
}

try {
  await inWindow({ files: ['demo:splats'] }, async (driver) => {
    await driver.click(770, 130);
    await save(driver, 'window');
  });
  await drawScanPictures({ inWindow, save, vitrail });
  await inWindow(
    { files: ['demo:tiles'], seconds: 0, region: { x: 300, y: 200, width: 480, height: 360 } },
    async (driver) => {
      await driver.press('Scene');
      await driver.send(...driver.at(800, 400));
      await save(driver, 'map');
    },
  );
  await inWindow({ files: ['demo:splats'], tab: 'Layers' }, async (driver) => {
    await driver.send(...driver.at(560, 400));
    await until(() => /px/.test(driver.text));
    await save(driver, 'layers');
  });
  await inWindow({ files: ['demo:triangle'], tab: 'Stages' }, async (driver) => {
    for (const stage of ['physical-device', 'swapchain']) {
      await driver.press(`stage ${stage}`);
      await save(driver, `stage-${stage}`);
    }
    await driver.press('stage present');
    await driver.press('stage attachments');
    await driver.press('Rendering: Render pass');
    await driver.press('Page: Source');
    await driver.press('app/stages/08-attachments.ts');
    await driver.press('app/stages/render-pass.ts');
    await save(driver, 'stage-attachments');
    await driver.press('Reset choices');
    await driver.press('stage texture');
    await driver.press('Break it');
    await save(driver, 'stage-mistake');
    await driver.press('stage pipeline');
    await driver.press('mistake no-depth-test');
    await save(driver, 'stage-silent-mistake');
  });
  await inWindow(
    { files: ['demo:mesh'], seconds: 0, tab: 'Stages', frame: { after: 200 } },
    async (driver) => {
      await driver.press('Next draw');
      await save(driver, 'frame');
      await driver.press('Timeline of frames in flight');
      await save(driver, 'frame-timeline');
    },
  );
} finally {
  desktop.stop();
}
