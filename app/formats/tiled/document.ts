// Reads one of Tiled's files, whether it is XML or JSON, into the shape of the JSON format.
import { FileError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { withInputFile } from '../input-file.ts';
import { parseJson } from '../text.ts';
import { Bulk } from './bulk.ts';
import { parseTmx, type Document } from './xml.ts';

const KINDS = ['map', 'tileset', 'template', 'world'] as const;
type Kind = (typeof KINDS)[number];

/** Files from before Tiled 1.0 have no "type", so what else they have must tell. */
function kindOfJson({ type, layers, tilecount }: Document['fields']): Kind | undefined {
  const stated = KINDS.find((kind) => kind === type);
  return stated ?? (layers ? 'map' : tilecount === undefined ? undefined : 'tileset');
}

const parseObjects = (text: string): unknown[] =>
  (parseJson(`[${text}0]`) as unknown[]).slice(0, -1);

function parseTmj(text: string, bulk: Bulk): Document {
  const redeem = (key: string, value: unknown) => {
    if (key !== 'objects' || !Array.isArray(value))
      return key === 'data' ? bulk.redeem(value) : value;
    return value.map((object: unknown) => bulk.redeemObject(object, parseObjects));
  };
  const fields = parseJson(text, redeem) as Document['fields'];
  return { kind: kindOfJson(fields), fields };
}

function parse(file: Uint8Array): Document {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  // Tilesets and templates go by many extensions, so the first character decides.
  const isJson = /^\s*\{/.test(bytes.toString('utf8', 0, 4096));
  const bulk = new Bulk(bytes, isJson ? 'json' : 'xml');
  // Trimming takes off a byte-order mark too.
  const parseText = (text: string) => (isJson ? parseTmj : parseTmx)(text.trimStart(), bulk);
  try {
    return parseText(bulk.shortText());
  } catch {
    // Tickets have moved what follows them, and the message must give the true place.
    return parseText(bulk.longText());
  }
}

export const readDocument = (path: string, expected: Kind): Promise<unknown> =>
  withInputFile(path, async (file) => {
    const { kind, fields } = parse(await file.readAll(LIMITS.textBytes));
    if (kind === expected) return fields;
    if (KINDS.some((each) => each === kind)) {
      const advice = expected === 'map' && kind !== 'world' ? '; open a map that uses it' : '';
      throw new FileError(`it is a Tiled ${kind}, not a ${expected}${advice}`);
    }
    if (kind) throw new FileError(`it holds a <${kind.slice(0, 40)}>, not a <${expected}>`);
    if (expected === 'map')
      throw new FileError('it is JSON, but not a Tiled map: it has no layers');
    return fields;
  });
