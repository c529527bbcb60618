import { FileError } from '../../app/core/errors.ts';
import { seededRandom } from '../../app/core/random.ts';
import { decodeImage } from '../../app/formats/image.ts';
import { mutate } from '../support/fuzz.ts';

// Each picture is one pixel wide, with the first of these above the second.
const [TOP, BOTTOM] = [
  [10, 20, 30],
  [200, 150, 100],
];
const [top, bottom] = [TOP.toReversed(), BOTTOM.toReversed()];

function bmp(bits, height, palette, rows) {
  const start = 54 + palette.length;
  const fields = [start + rows.length, 0, start, 40, 1, height, 1 + (bits << 16), 0, 0, 0, 0];
  const header = Buffer.from(Int32Array.of(...fields, palette.length / 4, 0).buffer);
  return Buffer.from([...Buffer.from('BM'), ...header, ...palette, ...rows]);
}

function tga(type, bits, flags, palette, rows) {
  const colours = palette.length ? [1, type, 0, 0, 2, 0, 24] : [0, type, 0, 0, 0, 0, 0];
  return Buffer.from([0, ...colours, 0, 0, 0, 0, 1, 0, 2, 0, bits, flags, ...palette, ...rows]);
}

const FILES = [
  ['a BMP', bmp(24, 2, [], [...bottom, 0, ...top, 0]), 255],
  ['a top-down BMP with an unused byte', bmp(32, -2, [], [...top, 0, ...bottom, 0]), 255],
  ['a BMP with a palette', bmp(8, 2, [...top, 0, ...bottom, 0], [1, 0, 0, 0, 0, 0, 0, 0]), 255],
  ['a TGA', tga(2, 24, 0, [], [...bottom, ...top]), 255],
  ['a top-down TGA in runs', tga(10, 32, 40, [], [128, ...top, 77, 0, ...bottom, 77]), 77],
  ['a TGA with a palette', tga(1, 8, 0, [...top, ...bottom], [1, 0]), 255],
];

describe.each(FILES)('%s', (_, bytes, alpha) => {
  test('has its stored values', async () => {
    const { width, height, pixels } = await decodeImage(bytes);
    expect([width, height, ...pixels]).toEqual([1, 2, ...TOP, alpha, ...BOTTOM, alpha]);
  });

  test('is refused if it is cut off, or past the limit', async () => {
    await expect(decodeImage(bytes.subarray(0, 18))).rejects.toThrow(FileError);
    await expect(decodeImage(bytes, 1)).rejects.toThrow(FileError);
  });

  test('when mutated, decodes or fails with a message', async () => {
    const random = seededRandom(7);
    for (let run = 0; run < 200; run++) {
      const image = await decodeImage(mutate(bytes, random)).catch((error) => error);
      if (!(image instanceof FileError))
        expect(image.pixels.length).toBe(4 * image.width * image.height);
    }
  });
});
