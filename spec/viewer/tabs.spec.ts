// The Stages, Layers and Labs tabs.
import { join } from 'node:path';
import { readImage } from '../../app/formats/image.ts';
import { maxDifference, pixelAt } from '../support/draw.ts';
import { until } from '../support/window.js';
import { agreement, drive, floorFile, runCopiedCommand, size } from './support.ts';

test('the stepper goes forward and back, changes a choice, and makes a mistake', () =>
  drive(
    { files: ['demo:triangle'], tab: 'Stages', size: { width: 1200, height: 950 } },
    async (driver) => {
      await driver.press('Forward');
      const { stepper } = driver.viewer.tab.half;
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
      expect(driver.text).toMatch(/imageExtent: \{width: 333, height: 222\}/);
      await driver.press('Break it');
      expect(driver.text).toMatch(/VUID-VkSwapchainCreateInfoKHR-(imageExtent-01274|pNext-07781)/);
      await driver.press('Back');
      expect(stepper.position).toBe(15);
      expect(await middle()).toEqual([0, 0, 0, 255]);
      await driver.send('windowactivate', '--sync', specimen, 'key', 'question');
      await until(() => driver.viewer.card === 'keys');
      await driver.send('windowactivate', '--sync', driver.id, 'key', 'Escape');
      await driver.press('Tab: View');
      expect(await agreement(driver)).toBeGreaterThan(40);
      await driver.press('Tab: Stages');
      expect(driver.viewer.tabs.Stages.half.stepper).toMatchObject({
        position: 15,
        context: { choices: { blend: expect.anything() } },
      });
      expect(driver.text).toMatch(/10\. pipeline changed/);
      await driver.press('Reset choices');
      expect(driver.viewer.tab.half.stepper.context.choices).toEqual({});
      expect(driver.text).not.toContain('changed');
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
    expect(driver.workspace.renderer.target.format.viewMask).toBe(0b111);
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

test('the Layers tab keeps its eyes in every mode, and copies a command that draws the same', () => {
  const layers = { views: 3, convergence: 3, angles: [[52, 42, 48, 50]], cant: -5 };
  return drive({ files: [floorFile()], tab: 'Layers', layers }, async (driver) => {
    const { eye } = structuredClone(driver.document.orbit.pose);
    await driver.press('Show: Anaglyph');
    expect(driver.document.orbit.pose.eye).toEqual(eye);
    const [shown] = driver.workspace.renderer.capture(driver.viewer.shown);
    // The tangents of the angles add up to 2.180 across and 2.302 down.
    expect(shown.width / shown.height).toBeCloseTo(2.18 / 2.302, 2);
    await driver.keys('c');
    const drawn = await readImage(join(await runCopiedCommand(), 'layers/compare.png'));
    expect(maxDifference(drawn, shown)).toBeLessThanOrEqual(1);

    driver.workspace.open(['demo:triangle']);
    await driver.settle();
    expect(driver.viewer.tab.command()).toMatch(/demo:triangle(?!.*--convergence).*--cant -5/);
  });
});

test('pointing gives a disparity while the scene plays', () =>
  drive({ files: ['demo:tiles'], tab: 'Layers', isEverBusy: true }, async (driver) => {
    await driver.send(...driver.at(440, 280));
    await until(() => /Horizontal -?[\d.]+ px/.test(driver.text));
    expect(driver.document.timeline.isPlaying).toBe(true);
  }));
