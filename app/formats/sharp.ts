import { createRequire } from 'node:module';
import type sharp from 'sharp';

/** Loaded on first use, and as CommonJS, which takes about half as long as the ES module does. */
export const loadSharp = (): typeof sharp =>
  createRequire(import.meta.url)('sharp') as typeof sharp;
