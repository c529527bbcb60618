// The Stages tab's sources, live shaders and frame inspector.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { provideShaders } from '../../app/stepper/shader-files.ts';
import { layOutSetUp } from '../../app/viewer/stages/set-up-layout.ts';
import { pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { until } from '../support/window.js';
import { drive } from './support.ts';

const stages = { files: ['demo:triangle'], tab: 'Stages', size: { width: 1200, height: 700 } };

test('a saved shader redraws the specimen, and one that fails shows its line and changes nothing', async () => {
  const shaders = folderWith();
  await provideShaders(shaders);
  const path = join(shaders, 'triangle.frag');
  const original = readFileSync(path, 'utf8');
  const line = original.split('\n').findIndex((each) => each.includes('result = ')) + 1;
  const save = (colour) =>
    writeFileSync(path, original.replace(/result = .*/, `result = ${colour};`));
  await drive({ ...stages, shaders }, async (driver) => {
    const specimen = await driver.find('specimen');
    const middle = async () => pixelAt(await driver.screenshot(specimen), 180, 150).join();
    save('vec4(1, 0, 1, 1)');
    await until(async () => (await middle()) === '255,0,255,255');
    save('magenta');
    await until(() => driver.text.includes(`triangle.frag:${line}: 'magenta'`));
    expect(await middle()).toBe('255,0,255,255');
    save('vec4(0, 1, 0, 1)');
    await until(async () => (await middle()) === '0,255,0,255');
    expect(driver.text).not.toContain('magenta');
  });
});

test('a page shows its source, scrolls by Page Down, and opens a mistake at its top', () =>
  drive({ ...stages, stage: 'pipeline' }, async (driver) => {
    await driver.press('Page: Source');
    await driver.press('stage pipeline');
    expect(driver.text).not.toContain('vkCreateGraphicsPipelines');
    await driver.keys('Page_Down', 'Page_Down');
    expect(driver.text).toContain('vkCreateGraphicsPipelines');
    await driver.press('Break it');
    expect(driver.text).toMatch(/VUID-VkGraphicsPipelineCreateInfo/);
    await driver.press('mistake winding');
    expect(driver.text).toMatch(/Wrong Right .*The layer said nothing/);
  }));

test('the inspector steps to a draw, and shows the picture after it', () =>
  drive({ ...stages, background: [0, 0, 1, 1], frame: { after: 0 } }, async (driver) => {
    await until(() => driver.text.includes('not written yet'));
    const { shapes } = driver.viewer.hud.panes.layouts.get('attachments').shapes[0];
    const { x, y, width, height } = shapes.find(({ kind }) => kind === 'box');
    const middle = async () =>
      pixelAt(await driver.screenshot(), x + (width >> 1), y + (height >> 1));
    await driver.press('Next draw');
    expect(await middle()).toEqual([0, 0, 255, 255]);
    await driver.keys('braceright');
    expect(driver.text).toMatch(/vkCmdDrawIndexed 3 indices Pipeline/);
    expect((await middle())[0]).toBeGreaterThan(50);
    await driver.press('Number of layers: 2');
    await driver.press('Layer shown: 1');
    await driver.press('Timeline of frames in flight');
    expect(driver.text).toMatch(
      /semaphore "image acquired \d".*frame A's submit signals; frame C waits/,
    );
    await driver.press('Tab: View');
  }));

test('in any room, nothing lies under the specimen, and a page is wide enough to read', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 160, max: 2000 }),
      fc.integer({ min: 200, max: 1500 }),
      (width, height) => {
        const { page, objects, specimen } = layOutSetUp({ x: 320, y: 0, width, height }, true);
        expect(specimen.x).toBeGreaterThanOrEqual(320);
        expect(page?.width ?? Infinity).toBeGreaterThanOrEqual(300);
        for (const area of [page, objects].filter(Boolean))
          expect(area.x + area.width <= specimen.x || area.y + area.height <= specimen.y).toBe(
            true,
          );
      },
    ),
  ));
