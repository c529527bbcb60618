import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Browser } from '../../app/viewer/browser.ts';
import { folderWith } from '../support/files.ts';

const pressable = (browser) =>
  browser
    .widgets()
    .flat(2)
    .flatMap((widget) => widget?.buttons ?? (widget?.onPress ? widget : []));
const labelsOf = (browser) => pressable(browser).map(({ label }) => label);
const press = (browser, label) =>
  pressable(browser)
    .find((each) => each.label === label)
    .onPress();

test('another drive is one press away, even one plugged in meanwhile', () => {
  const [first, second] = [folderWith({ 'a.ply': '' }), folderWith({ 'b.ply': '' })];
  const [drives, chosen] = [[first], []];
  const browser = new Browser({ onChoose: (path) => chosen.push(path), close() {} }, () => [
    ...drives,
  ]);
  browser.goTo(first);
  drives.push(second);
  for (const index of [0, 1])
    browser
      .widgets()
      .find((widget) => widget?.label === 'Drive')
      .onChoose(index);
  press(browser, 'b.ply');
  expect(chosen).toEqual([join(second, 'b.ply')]);
});

test('a link that cannot be followed does not hide the rest of its folder [needs Linux]', () => {
  const folder = folderWith({ 'a.ply': '', 'real/b.ply': '' });
  symlinkSync('loop', join(folder, 'loop'));
  symlinkSync('real', join(folder, 'link'));
  const browser = new Browser({});
  browser.goTo(folder);
  expect(labelsOf(browser).slice(-3)).toEqual(['link/', 'real/', 'a.ply']);
});
