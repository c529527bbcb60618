import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FileError } from '../../app/core/errors.ts';
import { seededRandom } from '../../app/core/random.ts';
import { openScene } from '../../app/formats/open.ts';
import { mutate } from '../../scripts/fuzz/mutate.js';

export { mutate };

/** Hands a test's sound input, and the files beside it, to `npm run fuzz`. */
async function keepFixture(shelf, path, original, open) {
  const kept = mkdtempSync(join(shelf, 'fixture-'));
  writeFileSync(path, original);
  cpSync(dirname(path), join(kept, 'files'), { recursive: true });
  const opened = await open(path);
  const facts = {
    test: expect.getState().currentTestName,
    damaged: basename(path),
    entry: basename(opened.path ?? path),
    isCameras: 'cameras' in opened,
  };
  writeFileSync(join(kept, 'fixture.json'), JSON.stringify(facts));
}

/**
 * Writes damaged copies of `original` to `path`. Each must open, or fail with a FileError.
 * `use` may work on what opened. VITRAIL_FUZZ_RUNS sets a longer run.
 * A file that `isOptional` is done without, with a note, in place of failing.
 */
export async function fuzz(
  path,
  original,
  { open = openScene, use = (opened) => opened, runs = 150, isOptional = false } = {},
) {
  const shelf = process.env.VITRAIL_FUZZ_SHELF;
  if (shelf) return keepFixture(shelf, path, original, open);
  const random = seededRandom(Number(process.env.VITRAIL_SEED ?? 2026));
  let refused = 0;
  for (let run = 0; run < Number(process.env.VITRAIL_FUZZ_RUNS ?? runs); run++) {
    const bytes = mutate(original, random);
    writeFileSync(path, bytes);
    try {
      const opened = await open(path);
      if (isOptional && opened.notes.length > 0) refused++;
      await use(opened);
    } catch (error) {
      if (!(error instanceof FileError))
        throw new Error(
          `run ${run}: ${error.stack}\ninput: ${bytes.toString('base64').slice(0, 4000)}`,
        );
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(0);
}
