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

describe('the path field', () => {
  const folder = () => folderWith({ 'a scan.ply': '', 'alps/b.ply': '', 'old.vitrail': '' });
  function browserIn(start, request = {}) {
    const chosen = [];
    const browser = new Browser(
      { ...request, onChoose: (path) => chosen.push(path), close() {} },
      () => [],
    );
    browser.goTo(start);
    const fieldOf = (label) => browser.widgets().find((widget) => widget?.label === label);
    const enter = (label, change) => {
      fieldOf(label).onChange(change(fieldOf(label).value));
      fieldOf(label).onEnter();
    };
    return { browser, chosen, enter };
  }

  test('takes the start of one name, a relative path, or a whole one pasted after the folder', () => {
    const start = folder();
    const { browser, chosen, enter } = browserIn(start);
    enter('Path', (path) => `${path}A`);
    expect(labelsOf(browser).slice(2)).toEqual(['alps/', 'a scan.ply']);
    enter('Path', (path) => `${path}l`);
    enter('Path', (path) => `${path}../a scan.ply`);
    browser.goTo(start);
    enter('Path', (path) => `${path}"${join(start, 'alps/b.ply')}"`);
    enter('Path', () => 'none.ply');
    expect(chosen).toEqual([join(start, 'a scan.ply'), join(start, 'alps/b.ply')]);
    expect(JSON.stringify(browser.widgets())).toContain('none.ply: no such file');
  });

  test('saves under a new name by Enter, and over a file only by its button', () => {
    const start = folder();
    const { browser, chosen, enter } = browserIn(start, {
      saves: { name: '', ending: '.vitrail' },
    });
    for (const name of ['old', 'a scan.ply', 'old.vitrail']) enter('Save as', () => name);
    expect(chosen).toEqual([join(start, 'a scan.ply.vitrail')]);
    press(browser, 'Replace it');
    expect(chosen[1]).toBe(join(start, 'old.vitrail'));
  });
});
