import { writeFileSync } from 'node:fs';
import { FileError } from '../../app/core/errors.ts';
import { seededRandom } from '../../app/core/random.ts';
import { openScene } from '../../app/formats/open.ts';

const AWKWARD = [
  '0',
  '-1',
  '1e308',
  '4294967295',
  '99999999999',
  'NaN',
  '',
  'null',
  '[]',
  '{}',
  '0.5',
];

/** One to three seeded changes, of the kinds that break readers. */
export function mutate(original, random) {
  const below = (count) => Math.floor(random() * count);
  let bytes = Buffer.from(original);
  for (let changes = 1 + below(3); changes > 0 && bytes.length > 4; changes--) {
    // Headers come first, and matter most.
    const at = Math.floor(random() ** 2 * (bytes.length - 4));
    const kind = below(7);
    if (kind === 0) bytes = bytes.subarray(0, below(bytes.length));
    else if (kind === 1) bytes[at] ^= 1 << below(8);
    else if (kind === 2)
      bytes.writeUInt32LE([0, 1, 0x7fffffff, 0xffffffff, 0x7fc00000][below(5)], at);
    else if (kind === 3)
      bytes = Buffer.concat([
        bytes.subarray(0, at),
        bytes.subarray(Math.max(0, at + below(64) - 32)),
      ]);
    else {
      const text = bytes.toString('latin1');
      const numbers = [...text.matchAll(/-?\d+(\.\d+)?/g)];
      const { index, 0: number } = numbers[below(numbers.length)] ?? { index: 0, 0: '' };
      const changed =
        text.slice(0, index) + AWKWARD[below(AWKWARD.length)] + text.slice(index + number.length);
      bytes = Buffer.from(changed, 'latin1');
    }
  }
  return bytes;
}

/**
 * Writes damaged copies of `original` to `path`. Each must open, or fail with a FileError.
 * `use` may work on what opened. VITRAIL_FUZZ_RUNS sets a longer run.
 */
export async function fuzz(
  path,
  original,
  { open = openScene, use = (opened) => opened, runs = 150 } = {},
) {
  const random = seededRandom(Number(process.env.VITRAIL_SEED ?? 2026));
  let refused = 0;
  for (let run = 0; run < Number(process.env.VITRAIL_FUZZ_RUNS ?? runs); run++) {
    const bytes = mutate(original, random);
    writeFileSync(path, bytes);
    try {
      await use(await open(path));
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
