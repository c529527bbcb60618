import fs, { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { folderWith } from '../support/files.ts';

const watchers = [];
jest.unstable_mockModule('node:fs', () => ({
  ...fs,
  watch: (...args) => watchers[watchers.push(fs.watch(...args)) - 1],
}));
const { watchFiles } = await import('../../app/viewer/watch.ts');

let lifetime, folder, map, onSaved;
beforeEach(() => {
  lifetime = new AbortController();
  folder = join(folderWith({ 'game/maps/a.tmx': '' }), 'game/maps');
  map = join(folder, 'a.tmx');
});
afterEach(() => lifetime.abort());

const start = (path = map) => watchFiles([path], () => onSaved(), lifetime.signal);
const noticed = (change) => new Promise((resolve) => ((onSaved = resolve), change()));

function restore() {
  mkdirSync(folder, { recursive: true });
  writeFileSync(map, 'back');
}

/** A watcher that is new, and that the next save reaches. */
async function expectWatchAfter(change) {
  const before = watchers.length;
  for (await noticed(change); watchers.length === before;) await noticed(() => {});
  const heard = [];
  watchers.at(-1).on('change', (_, name) => heard.push(name));
  await noticed(() => writeFileSync(map, 'saved'));
  expect(heard).toContain('a.tmx');
}

test('a folder that is deleted is watched again when it comes back', async () => {
  start();
  await noticed(() => rmSync(folder, { recursive: true }));
  await expectWatchAfter(restore);
});

test('and so is one that is made again at once', async () => {
  start();
  await expectWatchAfter(() => (rmSync(folder, { recursive: true }), restore()));
});

test('and one whose parent is swapped, which no watch hears [needs Linux]', async () => {
  start();
  await expectWatchAfter(
    () => (renameSync(join(folder, '..'), join(folder, '../../old')), restore()),
  );
});

test('and one that is gone before the watch starts', async () => {
  rmSync(folder, { recursive: true });
  start();
  await expectWatchAfter(restore);
});

test("Windows' error for a deleted folder does not end the program", async () => {
  start();
  const error = Object.assign(new Error('EPERM: operation not permitted, watch'), {
    code: 'EPERM',
  });
  await expectWatchAfter(() => watchers.at(-1).emit('error', error));
});

test('a name in another case is the same file', async () => {
  start(join(folder, 'A.TMX'));
  await expect(noticed(() => writeFileSync(map, 'saved'))).resolves.toBeUndefined();
});
