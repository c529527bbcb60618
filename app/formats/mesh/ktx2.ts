// KTX2 textures, through Binomial's Basis Universal transcoder. Its makers publish no package of
// it, so this is their build as three.js ships it. Nothing else of three.js is loaded.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Bitmap } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { sizeText } from '../../core/geometry.ts';
import { textOf, viewOf } from '../bytes.ts';

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => {
    isValid(): boolean;
    startTranscoding(): number;
    delete(): void;
    transcodeImage(
      pixels: Uint8Array,
      level: 0,
      layer: 0,
      face: 0,
      format: number,
      alphaOnly: 0,
      ...channels: [-1, -1]
    ): number;
  };
}

const RGBA32 = 13;
const HEADER_BYTES = 80;
const [FORMAT_AT, WIDTH_AT, HEIGHT_AT] = [12, 20, 24];

export const isKtx2 = (bytes: Uint8Array): boolean =>
  bytes.length >= HEADER_BYTES && textOf(bytes.subarray(0, 8)) === '\xabKTX 20\xbb';

async function loadTranscoder(): Promise<Transcoder> {
  const require = createRequire(import.meta.url);
  const path = require.resolve('three/examples/jsm/libs/basis/basis_transcoder.js');
  // It is a plain script in a package of ES modules, so it can be neither imported nor required.
  const run = compileFunction(`${await readFile(path, 'utf8')}\nreturn BASIS;`, [
    'require',
    '__dirname',
  ]) as (...given: unknown[]) => (settings: object) => Promise<Transcoder>;
  const transcoder = await run(require, dirname(path))({ print() {}, printErr() {} });
  transcoder.initializeBasis();
  return transcoder;
}

/** One for each model, so that the transcoder's heap, which never shrinks, goes when it does. */
export class Ktx2Decoder {
  private transcoder?: Transcoder;

  /** The first level alone: the others are made on the device, as for any image. */
  async decode(bytes: Uint8Array, mostPixels: number): Promise<Bitmap> {
    const [format, width, height] = [FORMAT_AT, WIDTH_AT, HEIGHT_AT].map((at) =>
      viewOf(bytes).getUint32(at, true),
    );
    if (format !== 0) throw new FileError('it is a KTX2 image, but not of Basis Universal');
    if (width * height > mostPixels) {
      throw new FileError(`at ${sizeText({ width, height })}, it passes the limit on pixels`);
    }
    const { KTX2File } = (this.transcoder ??= await loadTranscoder());
    const pixels = new Uint8Array(4 * width * height);
    try {
      const file = new KTX2File(bytes);
      const isReady = pixels.length > 0 && file.isValid() && file.startTranscoding();
      const isDone = isReady && file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1);
      file.delete();
      if (isDone) return { width, height, pixels };
    } catch {
      // Damage may also send it past the end of its heap, after which it cannot be trusted.
      this.transcoder = undefined;
    }
    throw new FileError('its KTX2 data is cut off or damaged');
  }
}
