// States as undo and project files keep them. A selection in a file of random order has millions
// of runs, so each bit of the states is a deflated bitmap: at most 1.5 MB for 12 million.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { State } from '../core/view.ts';

export type StateName = Lowercase<keyof typeof State>;

const BITS = Object.entries(State).map(
  ([name, bit]) => [name.toLowerCase() as StateName, Math.log2(bit)] as const,
);

/** Splat i is bit i % 8 of byte floor(i / 8). A state that no splat has is left out. */
export interface PackedStates extends Partial<Record<StateName, Uint8Array>> {
  readonly count: number;
}

/** Eight states are two words. */
const wordsFor = (count: number): Uint32Array => new Uint32Array(2 * Math.ceil(count / 8));

function wordsOf(count: number, states?: Uint8Array): Uint32Array {
  const words = wordsFor(count);
  if (states) new Uint8Array(words.buffer).set(states);
  return words;
}

const LOW_BITS = 0x01010101;
/** From the low bits of a word's four bytes to a nibble, and back. */
const gather = (word: number): number => Math.imul(word & LOW_BITS, 0x01020408) >>> 24;
const spread = (nibble: number): number => Math.imul(nibble, 0x00204081) & LOW_BITS;

function unionOf(words: Uint32Array): number {
  let union = 0;
  for (let at = 0; at < words.length; at++) union |= words[at];
  return union;
}

/** The bits in which `states` differ from `others`. */
export function packStates(states: Uint8Array, others?: Uint8Array): PackedStates {
  const count = states.length;
  const words = wordsOf(count, states);
  if (others) {
    const theirs = wordsOf(count, others);
    for (let at = 0; at < words.length; at++) words[at] ^= theirs[at];
  }
  const union = unionOf(words);
  const bitmaps = BITS.filter(([, bit]) => (union >>> bit) & LOW_BITS).map(([name, bit]) => {
    const bitmap = new Uint8Array(words.length / 2);
    for (let at = 0; at < bitmap.length; at++)
      bitmap[at] = gather(words[2 * at] >>> bit) | (gather(words[2 * at + 1] >>> bit) << 4);
    // A copy, since zlib's result may be a small part of a large buffer.
    return [name, new Uint8Array(deflateRawSync(bitmap, { level: 1 }))] as const;
  });
  return { count, ...Object.fromEntries(bitmaps) };
}

/** A new array: `others` with these bits flipped. Undefined if all are then 0. */
export function unpackStates(packed: PackedStates, others?: Uint8Array): Uint8Array | undefined {
  const words = wordsOf(packed.count, others);
  const bytes = words.length / 2;
  for (const [name, bit] of BITS) {
    if (!packed[name]) continue;
    const bitmap = inflateRawSync(packed[name], { maxOutputLength: bytes });
    if (bitmap.length !== bytes) throw new RangeError('the bitmap is too short');
    for (let at = 0; at < bytes; at++) {
      words[2 * at] ^= spread(bitmap[at] & 15) << bit;
      words[2 * at + 1] ^= spread(bitmap[at] >> 4) << bit;
    }
  }
  const states = new Uint8Array(words.buffer).fill(0, packed.count).subarray(0, packed.count);
  return unionOf(words) ? states : undefined;
}
