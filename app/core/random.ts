/** The same numbers from 0 up to 1 for the same seed, on every machine. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => hashToUnit((state = (state + 0x9e3779b9) | 0));
}

/** Scrambles an integer into a number from 0 up to 1. */
export function hashToUnit(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97);
  return ((value ^ (value >>> 15)) >>> 0) / 2 ** 32;
}
