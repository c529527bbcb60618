import { gunzipSync, gzipSync } from 'node:zlib';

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

const PLAUSIBLE = ['0', '1', '2', '3', '7', '255', '65536', '2147483647', '-1', '1e-40', '1e39'];

/** Changes that keep a file's syntax, and so get past the first checks of its reader. */
export function nudge(original, random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const bytes = Buffer.from(original);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return gzipSync(mutate(gunzipSync(bytes), random));
  if (bytes.includes(0) && random() < 0.7) {
    for (let changes = 1 + below(3); changes > 0; changes--) {
      const at = Math.floor(random() ** pick([1, 3]) * bytes.length);
      bytes[at] = pick([0, 0x7f, 0x80, 0xff, bytes[at] + 1, bytes[at] - 1, below(256)]);
    }
    return bytes;
  }

  let text = bytes.toString('latin1');
  for (let changes = 1 + below(3); changes > 0; changes--) {
    const isNumber = random() < 0.6;
    const tokens = [...text.matchAll(isNumber ? /-?\d+(\.\d+)?/g : /[a-z_]\w*/gi)];
    if (tokens.length === 0) continue;
    const { index, 0: old } = pick(tokens);
    const token = isNumber && random() < 0.7 ? pick(PLAUSIBLE) : pick(tokens)[0];
    text = text.slice(0, index) + token + text.slice(index + old.length);
  }
  return Buffer.from(text, 'latin1');
}
