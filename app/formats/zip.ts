// Finds where each file lies in a ZIP or ZIP64 archive. Zip libraries unpack whole files into
// memory, and a frame of a sequence has to be read from the middle of one that is gigabytes long.
import { FileError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import {
  checkUnpackedSize,
  cutOff,
  getUint64,
  inflated,
  piecesOf,
  readExactly,
  textOf,
  viewOf,
  type Pieces,
  type Source,
} from './bytes.ts';

export interface ZipEntry {
  readonly name: string;
  /** 0 is stored, and 8 deflated. */
  readonly method: number;
  readonly isEncrypted: boolean;
  readonly packedBytes: number;
  readonly bytes: number;
  readonly headerAt: number;
}

const END_BYTES = 22;
const MOST_COMMENT_BYTES = 65535;
const ZIP64_LOCATOR_BYTES = 20;
const ENTRY_BYTES = 46;
const MOST_DIRECTORY_BYTES = 2 ** 24;
/** A 32-bit field with this value is given in 64 bits elsewhere. */
const IN_ZIP64 = 0xffffffff;

const damaged = (): FileError => new FileError('its zip directory is damaged');

async function readDirectory(source: Source): Promise<Uint8Array> {
  const tailBytes = Math.min(source.size, ZIP64_LOCATOR_BYTES + END_BYTES + MOST_COMMENT_BYTES);
  const tail = await source.read(source.size - tailBytes, tailBytes);
  const endAt = textOf(tail).lastIndexOf('PK\x05\x06');
  if (endAt < 0 || endAt + END_BYTES > tail.length) throw cutOff();
  const view = viewOf(tail);
  let [bytes, at] = [view.getUint32(endAt + 12, true), view.getUint32(endAt + 16, true)];

  const locatorAt = endAt - ZIP64_LOCATOR_BYTES;
  if (locatorAt >= 0 && textOf(tail).startsWith('PK\x06\x07', locatorAt)) {
    const end = viewOf(await readExactly(source, getUint64(view, locatorAt + 8), 56));
    [bytes, at] = [getUint64(end, 40), getUint64(end, 48)];
  }
  if (bytes > MOST_DIRECTORY_BYTES) throw damaged();
  return readExactly(source, at, bytes);
}

/** Replaces, in order, the fields that were too large for 32 bits. */
function widen(fields: readonly number[], extras: DataView): number[] {
  let at = 0;
  while (at + 4 <= extras.byteLength && extras.getUint16(at, true) !== 1) {
    at += 4 + extras.getUint16(at + 2, true);
  }
  at += 4;
  return fields.map((value) => {
    if (value !== IN_ZIP64) return value;
    if ((at += 8) > extras.byteLength) throw damaged();
    return getUint64(extras, at - 8);
  });
}

export async function listZip(source: Source): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  for (let rest = await readDirectory(source); rest.length > 0;) {
    const view = viewOf(rest);
    if (rest.length < ENTRY_BYTES || textOf(rest.subarray(0, 4)) !== 'PK\x01\x02') throw damaged();
    const extrasAt = ENTRY_BYTES + view.getUint16(28, true);
    const commentAt = extrasAt + view.getUint16(30, true);
    const [bytes, packedBytes, headerAt] = widen(
      [24, 20, 42].map((at) => view.getUint32(at, true)),
      viewOf(rest.subarray(extrasAt, commentAt)),
    );
    entries.push({
      name: new TextDecoder().decode(rest.subarray(ENTRY_BYTES, extrasAt)).replaceAll('\\', '/'),
      method: view.getUint16(10, true),
      isEncrypted: (view.getUint16(8, true) & 1) === 1,
      packedBytes,
      bytes,
      headerAt,
    });
    rest = rest.subarray(commentAt + view.getUint16(32, true));
  }
  if (entries.some(({ packedBytes }) => packedBytes > source.size)) throw cutOff();
  if (entries.some((each) => isStored(each) && each.bytes > each.packedBytes)) throw damaged();
  const deflated = entries.filter((entry) => !isStored(entry));
  checkUnpackedSize(
    deflated.reduce((sum, { bytes }) => sum + bytes, 0),
    source.size,
  );
  return entries;
}

/** Only such an entry can be read from its middle. */
export const isStored = ({ method }: ZipEntry): boolean => method === 0;

/** An entry's contents. `skip` must be 0 unless it is stored. */
export async function* entryPieces(source: Source, entry: ZipEntry, skip = 0): Pieces {
  if (entry.isEncrypted || (!isStored(entry) && entry.method !== 8)) {
    throw new FileError(
      `${quoted(entry.name)} is encrypted, or packed by a method other than deflate`,
    );
  }
  const header = viewOf(await readExactly(source, entry.headerAt, 30));
  const start = entry.headerAt + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = piecesOf(source, start + skip, start + entry.packedBytes);
  yield* isStored(entry) ? packed : inflated(packed, 'deflate');
}
