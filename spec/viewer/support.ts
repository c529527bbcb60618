// Importing this gives a spec a desktop of its own.
import { execFileSync } from 'node:child_process';
import { jest } from '@jest/globals';
import sharp from 'sharp';
import { drawReference } from '../../app/project/reference.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import { psnr } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { MAIN } from '../support/vitrail.ts';
import { driveWindow, startDesktop } from '../support/window.js';

export let desktop;
beforeAll(async () => (desktop = await startDesktop()));
afterAll(() => desktop.stop());

export const size = { width: 800, height: 560 };
export const PANEL = 320;
export const drive = (options, use) => driveWindow(openWindow, desktop, { size, ...options }, use);

/** For a spec whose tests take some forty steps each. */
export function driverForLongTests() {
  jest.setTimeout(240_000);
  return (options, use) => drive({ ...options, limitMs: 230_000 }, use);
}

/** A floor of 21 by 21 coloured splats, which slopes along x. PLY's y points down. */
export const FLOOR = ply(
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
export const floorFile = (name = 'floor.ply') => fileWith(name, FLOOR);

/** What is on the screen beside the panel, against the reference for the window's camera. */
export async function agreement(driver) {
  const screen = await driver.screenshot();
  const { x, width, height } = driver.workspace.viewport;
  expect([x + width, height]).toEqual([screen.width, screen.height]);
  const raw = { width: screen.width, height, channels: 4 };
  const pixels = await sharp(screen.pixels, { raw })
    .extract({ left: x, top: 0, width, height })
    .raw()
    .toBuffer();
  const { scene } = driver.document;
  const expected = drawReference(
    scene,
    { width, height },
    driver.document.viewAt({ width, height }),
  );
  // The axes lie over this corner.
  const corner = driver.viewer.tab.corner?.()?.area ?? { y: 0, height: 0 };
  for (let y = corner.y; y < corner.y + corner.height; y++) {
    const start = 4 * (y * width + corner.x - x);
    pixels.set(expected.pixels.subarray(start, start + 4 * corner.width), start);
  }
  return psnr({ width, height, pixels }, expected);
}

/** Runs the line on the clipboard in a shell, and returns the new folder that it ran in. */
export async function runCopiedCommand() {
  const line = await desktop.run('xclip', '-o', '-selection', 'clipboard');
  const cwd = folderWith();
  const script = `vitrail() { "${process.execPath}" "${MAIN}" --validate "$@"; }; ${line}`;
  execFileSync('bash', ['-c', script], { cwd, env: process.env });
  return cwd;
}
