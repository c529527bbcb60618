import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../app/formats/output-file.ts';
import { folderWith } from '../support/files.ts';

const BUILT = new URL('../../dist/formats/output-file.js', import.meta.url);
const contentsOf = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

test('a failure leaves the earlier file as it was', async () => {
  const folder = folderWith({ out: 'old' });
  const writing = writeWhole(join(folder, 'out'), async (write) => {
    await write(Buffer.from('new'));
    throw new Error('no more');
  });
  await expect(writing).rejects.toThrow('no more');
  expect(contentsOf(folder)).toEqual([['out', 'old']]);
});

test('pieces are joined, through a link [needs Linux]', async () => {
  const folder = folderWith({ real: 'old' });
  symlinkSync('real', join(folder, 'link'));
  await writeWhole(join(folder, 'link'), async (write) => {
    for (const piece of ['n', 'ew']) await write(Buffer.from(piece));
  });
  expect(contentsOf(folder)).toEqual([
    ['link', 'new'],
    ['real', 'new'],
  ]);
  expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
});

test.each(['SIGINT', 'SIGTERM'])(
  '%s in the middle leaves nothing, and still ends the program [needs Linux]',
  (name) => {
    const cwd = folderWith();
    const script = `
    const { writeWhole } = await import(${JSON.stringify(BUILT)});
    await writeWhole('out', async (write) => {
      await write(Buffer.from('half'));
      process.kill(process.pid, '${name}');
      await new Promise((resolve) => setTimeout(resolve, 5000));
    });`;
    const { signal } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd });
    expect([signal, readdirSync(cwd)]).toEqual([name, []]);
  },
);
