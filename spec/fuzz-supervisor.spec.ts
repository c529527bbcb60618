// A long fuzz run that reports no fault means something only if each kind would be noticed.
import { join } from 'node:path';
import { supervise } from '../scripts/fuzz/supervise.ts';
import { folderWith } from './support/files.ts';

test.each([
  ['throw new TypeError("oops")', 'crash'],
  ['process.exit(0)', 'crash'],
  ['new ArrayBuffer(2 ** 30)', 'allocation'],
  ['for (;;);', 'hang'],
])('a reader that does `%s` is reported as a %s', async (mistake, kind) => {
  const folder = folderWith({
    'reader.cjs': `require('fs').writeFileSync(JSON.parse(process.argv[2]).progressFile, Uint32Array.of(7, 3), { flag: 'r+' }); ${mistake}`,
  });
  const batch = { first: 0, end: 9, progressFile: join(folder, 'progress') };
  const outcome = await supervise(batch, join(folder, 'reader.cjs'), 0.5);
  expect(outcome).toMatchObject({ reached: 7, refused: 3, fault: { kind } });
});
