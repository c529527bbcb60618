import { zipSync } from 'fflate';
import { inMemory, withStream } from '../../app/formats/bytes.ts';
import { entryPieces, listZip } from '../../app/formats/zip.ts';
import { bytesOf, uint64 } from '../support/formats.ts';

const contentsOf = async (source, entry, skip = 0) =>
  withStream(entryPieces(source, entry, skip), async (stream) =>
    bytesOf(await stream.takeUpTo(99)).toString(),
  );

/** A ZIP64 archive whose one entry starts after `gap` bytes of nothing. */
function zip64(gap, { method = 0, bytes = 5 } = {}) {
  const local = bytesOf('PK\x03\x04', Buffer.alloc(22), Uint16Array.of(1, 0), 'a', 'hello');
  const directory = bytesOf(
    'PK\x01\x02',
    Uint16Array.of(45, 45, 0, method, 0, 0),
    Int32Array.of(0, -1, -1),
    Uint16Array.of(1, 34, 0, 0, 0),
    Int32Array.of(0, -1),
    'a',
    Uint16Array.of(0x5455, 2, 0, 1, 24),
    uint64(bytes, 5, gap),
  );
  const tail = bytesOf(
    local,
    directory,
    ...[
      'PK\x06\x06',
      uint64(44),
      Buffer.alloc(12),
      uint64(1, 1, directory.length, gap + local.length),
    ],
    ...[
      'PK\x06\x07',
      Uint32Array.of(0),
      uint64(gap + local.length + directory.length),
      Uint32Array.of(1),
    ],
    ...['PK\x05\x06', Int32Array.of(0, -1, -1, -1), Uint16Array.of(0)],
  );
  const read = async (position, length) =>
    new Uint8Array(length).map((_, i) => tail[position + i - gap] ?? 0);
  return { size: gap + tail.length, read };
}

test('reads from the middle of an entry that lies past 4 GiB', async () => {
  const source = zip64(5 * 2 ** 30);
  const [entry] = await listZip(source);
  expect([entry.name, await contentsOf(source, entry, 2)]).toEqual(['a', 'llo']);
});

test('reads what fflate deflates', async () => {
  const source = inMemory(zipSync({ 'é.txt': Buffer.from('ab'.repeat(20)) }));
  const [entry] = await listZip(source);
  expect([entry.name, await contentsOf(source, entry)]).toEqual(['é.txt', 'ab'.repeat(20)]);
});

test('refuses an archive that would unpack too far, from its directory alone', () =>
  expect(listZip(zip64(0, { method: 8, bytes: 2 ** 30 }))).rejects.toThrow(
    'would unpack to 1,024 MiB, past the limit of 256 MiB',
  ));

test('names a method that it cannot unpack', async () => {
  const source = zip64(0, { method: 14 });
  await expect(contentsOf(source, (await listZip(source))[0])).rejects.toThrow(
    'other than deflate',
  );
});
