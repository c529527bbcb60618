import { unzstd } from '../../app/formats/thread/zstd.ts';
import { bytesOf } from '../support/formats.ts';

const BLOCK_BYTES = 2 ** 17;

/** A zstd frame in which each block repeats its own number. */
function runs(blocks) {
  const block = (i) =>
    Uint32Array.of((i << 24) | (BLOCK_BYTES << 3) | 2 | Number(i === blocks - 1));
  const header = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3);
  return bytesOf(header, ...Array.from({ length: blocks }, (_, i) => block(i)));
}

async function unpacked(packed, blocks) {
  const pieces = [];
  for await (const piece of unzstd(packed, blocks * BLOCK_BYTES)) pieces.push(piece);
  return Buffer.concat(pieces);
}

describe.each([
  ['in one call', 3],
  ['as a stream', 300],
])('zstd that is decoded %s', (_, blocks) => {
  test('comes out whole', async () => {
    const bytes = await unpacked(runs(blocks), blocks);
    expect([bytes.length, bytes[BLOCK_BYTES], bytes.at(-1)]).toEqual([
      blocks * BLOCK_BYTES,
      1,
      (blocks - 1) % 256,
    ]);
  });

  test('is refused when it is cut off, or has a block of no known kind', async () => {
    const unknown = runs(blocks);
    unknown[10] |= 6;
    for (const packed of [runs(blocks).subarray(0, -2), unknown])
      await expect(unpacked(packed, blocks)).rejects.toThrow('cut off or damaged');
  });
});
