import { dirname, join } from 'node:path';
import { drawPicture } from '../../app/headless/picture.ts';
import { readImage } from '../../app/formats/image.ts';
import { openScene } from '../../app/formats/open.ts';
import { openWindow } from '../../app/viewer/open-window.ts';
import { maxDifference } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { driveWindow, startDesktop, until } from '../support/window.js';

/** A .splat file of a rippled sheet with a pattern on it, which is more than is drawn at once. */
function sheet(side) {
  const bytes = new Uint8Array(32 * side * side);
  const floats = new Float32Array(bytes.buffer);
  for (let i = 0; i < side * side; i++) {
    const [x, y] = [(2 * (i % side)) / side - 1, (2 * Math.floor(i / side)) / side - 1];
    floats.set([x, y, Math.sin(5 * x) / 4 + y, 1 / side, 1 / side, 1 / side], 8 * i);
    bytes.set(
      [i % 251, 127 * (1 + Math.sin(9 * y)), 127 * (1 + x), 255, 255, 128, 128, 128],
      32 * i + 24,
    );
  }
  return bytes;
}

test('a large scan moves as a draft, and at rest becomes the picture that render draws', async () => {
  const path = join(folderWith({ 'sheet.splat': sheet(1010) }), 'sheet.splat');
  const desktop = await startDesktop();
  const options = {
    files: [path],
    size: { width: 640, height: 400 },
    eye: [0, 0, -3],
    target: [0, 0, 0],
  };
  const states = [];
  const labels = [];
  let shot, shown, saved;
  await driveWindow(openWindow, desktop, options, async (driver) => {
    const { picture } = driver.viewer.tab;
    const { viewport, renderer } = driver.workspace;
    await until(() => driver.text.includes('Exact'));
    const drawn = picture.drawn.bind(picture);
    picture.drawn = (frame) => {
      drawn(frame);
      labels.push([driver.text.includes('Exact'), picture.state === 'Exact']);
      states.push([picture.state, driver.viewer.shown.drawn]);
      // Input that comes half way must start a new picture.
      if (picture.state === 'Refining' && !driver.document.view.background[2])
        driver.document.change({ background: [0, 0, 0.5, 1] });
    };
    await driver.drag([viewport.x + 100, 200], [viewport.x + 140, 180]);
    await until(() => states.at(-1)[0] === 'Exact' && driver.text.includes('Exact'));
    shot = driver.document.shotAt(viewport);
    [shown] = renderer.capture(driver.viewer.shown);
    // The next frame is a draft, and the picture that it saves must not be.
    const cwd = process.cwd();
    process.chdir(dirname(path));
    driver.document.change({});
    picture.isSlow = driver.viewer.wantsScreenshot = true;
    await until(() => driver.text.includes('Saved')).finally(() => process.chdir(cwd));
    saved = await readImage(join(dirname(path), 'vitrail-sheet.png'));
  }).finally(desktop.stop);

  expect(states.map(([state]) => state)).toEqual(expect.arrayContaining(['Draft', 'Refining']));
  expect(
    Math.max(...states.filter(([state]) => state !== 'Exact').map(([, count]) => count)),
  ).toBeLessThan(850_000);
  expect(states.findLast(([state]) => state === 'Exact')[1]).toBeGreaterThan(900_000);
  expect(labels.filter(([says, is]) => says !== is)).toEqual([]);
  expect(maxDifference(saved, shown)).toBe(0);
  expect(
    maxDifference(
      shown,
      await drawPicture((await openScene(path)).scene, shot, { validate: true }),
    ),
  ).toBe(0);
});
