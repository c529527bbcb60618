// Turns JavaScript values into C's bytes and back. The generated layouts are built from these.
export { copyBack, resetArena } from './codecs/arena.ts';
export { whileChecking } from './codecs/faults.ts';
export * from './codecs/pointers.ts';
export * from './codecs/structs.ts';
export * from './codecs/values.ts';
