// The Layers tab with another program's images, and with a headset's frusta.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readImage } from '../../app/formats/image.ts';
import { writePng } from '../../app/formats/png.ts';
import { drawEye, eyesOf, misaligned, ROOM } from '../headless/stereo/pairs.ts';
import { maxDifference, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { splatsOf } from '../support/splats.ts';
import { until } from '../support/window.js';
import { drive, floorFile, runCopiedCommand } from './support.ts';

test('a kept point is measured as a slider moves, and images are examined frame by frame', async () => {
  const folder = folderWith();
  const eyes = eyesOf(splatsOf(ROOM), {});
  const [left, right, lower] = [...eyes, misaligned(eyes[1], { vertical: 2 })].map((eye) =>
    drawEye(ROOM, eye),
  );
  for (const name of ['left', 'Right']) mkdirSync(join(folder, name));
  const files = { 'left/0': left, 'left/1': left, 'Right/0': right, 'Right/1': lower };
  for (const [name, picture] of Object.entries(files))
    await writePng(join(folder, `${name}.png`), picture);

  await drive(
    { files: [floorFile()], tab: 'Layers', layers: { ipd: 0.05 }, limitMs: 170_000 },
    async (driver) => {
      const reading = () =>
        /Depth ([\d.]+) Horizontal ([\d.]+) px/.exec(driver.text)?.slice(1).map(Number);
      await driver.click(440, 290);
      const [depth, pixels] = await until(reading);
      await driver.press('Eye distance', 0.6);
      const ipd = Number(/--ipd (\S+)/.exec(driver.viewer.tab.command())[1]);
      expect(ipd).toBeGreaterThan(0.1);
      expect(reading()).toEqual([depth, expect.closeTo((pixels * ipd) / 0.05, 0)]);
      await driver.press('Headset: Index');
      await driver.press('Show: Anaglyph');
      expect(driver.viewer.tab.command()).toMatch(
        /--cant 5 --eye-fov 51.98.* --eye-fov .*--align infinity/,
      );

      // As GLFW's callback queues a drop, which xdotool cannot make.
      const paths = ['Right', 'left'].map((name) => join(folder, name));
      driver.workspace.screen.window.events.push({ type: 'drop', paths });
      await until(() => driver.text.includes('Nothing is wrong'));
      await driver.press('Show: Single');
      const shown = () => driver.workspace.renderer.capture(driver.viewer.shown)[0];
      expect(maxDifference(shown(), left)).toBe(0);
      // The picture is in the middle of the room beside the panel, from 400, 160.
      await driver.send(...driver.at(497, 268));
      await until(() => /Disparity (17\.[6-9]|18|18\.[1-4]) px/.test(driver.text));
      await driver.send('click', '--repeat', 4, 4);
      expect([pixelAt(shown(), 97, 108), maxDifference(shown(), left) > 50]).toEqual([
        pixelAt(left, 97, 108),
        true,
      ]);
      await driver.send('click', '--repeat', 6, 5, 'key', 'Right');
      await until(() => driver.text.includes('The right eye is 2.00 px lower'));

      await driver.press('Show: Difference');
      await driver.keys('c');
      expect(
        maxDifference(
          await readImage(join(await runCopiedCommand(), 'layers/compare/frame-0001.png')),
          shown(),
        ),
      ).toBe(0);
      await driver.press('Swap the eyes');
      await driver.send(...driver.at(5, 300), 'click', '--repeat', 12, '--delay', 1, 4);
      await until(() => driver.text.includes('The eyes are swapped'));
      await driver.press('Show the scene');
      await until(() => driver.text.includes('Eye distance'));
    },
  );
}, 180_000);
