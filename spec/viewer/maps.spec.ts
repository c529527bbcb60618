import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderOf, mapOf, tileset, tmx } from '../formats/tiled/support.ts';
import { until } from '../support/window.js';
import { drive, PANEL } from './support.ts';

const size = { width: 1120, height: 800 };

test('an object is clicked, kept on show, followed, found, and kept over a save', async () => {
  const level = (gold) => {
    const properties = [
      { name: 'gold', value: gold },
      { name: 'exit', type: 'object', value: 2 },
    ];
    const objects = [
      { id: 1, name: 'chest', type: 'Loot', x: 40, y: 40, width: 20, height: 20, properties },
      { id: 2, name: 'far door', x: 5000, y: 300, width: 10, height: 10 },
    ];
    // The second tileset's folder is missing too, and cannot be watched.
    const tilesets = [tileset(), { firstgid: 9, source: 'gone/set.tsx' }];
    const layers = [
      { name: 'floor', data: Array(2500).fill(1) },
      { type: 'objectgroup', name: 'things', class: 'Props', objects },
    ];
    return tmx(mapOf(50, 50, layers, { tilesets }));
  };
  const file = join(await folderOf({ 'level.tmx': level(5) }), 'level.tmx');
  await drive({ files: [file], size }, async (driver) => {
    const middle = () => driver.document.navigation.onMap(400, 400, driver.workspace.viewport);
    expect(driver.text).toContain('Zoom 400%');
    expect(driver.text).toContain('tileset "gone/set.tsx"');
    await driver.click(PANEL + 200, 200);
    await driver.send(...driver.at(100, 400));
    expect(driver.text).toContain('Name chest Class Loot Id 1');
    expect(driver.text).toContain('chest, in things gold: 5');

    writeFileSync(file, level(6));
    await until(() => driver.text.includes('gold 6 exit object #2'));
    await driver.press('Go to exit');
    expect(middle()).toEqual([5005, 305]);
    await driver.press('holder layer /things');
    expect(driver.text).toContain('Object layer Class Props Objects 2');

    // In the field, these letters are no shortcuts: T would change the tab, and O open a file.
    await driver.keys('slash', 'l', 'o', 'o', 't', 'x', 'BackSpace', 'Return');
    expect([driver.viewer.tabName, driver.viewer.card, middle()]).toEqual([
      'View',
      undefined,
      [50, 50],
    ]);
    expect(driver.text).not.toContain('far door');
    await driver.keys('Escape', 'Escape');
    expect(driver.text).not.toContain('Name chest');
    await driver.press('Actual size');
    expect(driver.text).toContain('Zoom 100%');
  });
});
