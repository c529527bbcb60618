// A LAS file's coordinate system, which it gives as GeoTIFF keys or as well-known text.
import { textOf, viewOf } from '../bytes.ts';
import { FOOT, isOnEarth, looksLikeDegrees, type Geography } from './geographic.ts';
import { systemComments } from './georeference.ts';
import type { LasHeader } from './las-header.ts';

const KEYS = { model: 1024, geographic: 2048, projected: 3072, vertical: 4096, heightUnit: 4099 };
const GEOGRAPHIC_MODEL = 2;
const USER_DEFINED = 32767;
/** By their EPSG codes: the international foot and the US survey foot. */
const FEET = new Map([
  [9002, FOOT],
  [9003, 1200 / 3937],
]);

const [IN_PLACE, AMONG_DOUBLES] = [0, 34736];
const MOST_KEYS = 100;
const MOST_VALUE_LENGTH = 1000;

/** A key is four shorts: its id, where its value is, its length, and the value or its offset. */
function keysOf({ records }: LasHeader): Map<number, number | string> {
  const none = new Uint8Array();
  const { geoKeys = none, geoDoubles = none, geoText = none } = records;
  const keys = new Map<number, number | string>();
  for (let at = 8; at + 8 <= geoKeys.length && keys.size < MOST_KEYS; at += 8) {
    const [id, place, length, value] = [0, 2, 4, 6].map((k) =>
      viewOf(geoKeys).getUint16(at + k, true),
    );
    if (place === IN_PLACE) keys.set(id, value);
    else if (place !== AMONG_DOUBLES) {
      keys.set(id, textOf(geoText.subarray(value, value + Math.min(length, MOST_VALUE_LENGTH))));
    } else if (8 * value + 8 <= geoDoubles.length) {
      keys.set(id, viewOf(geoDoubles).getFloat64(8 * value, true));
    }
  }
  return keys;
}

const wellKnownTextOf = ({ records }: LasHeader): string =>
  new TextDecoder().decode(records.wellKnownText).split('\0')[0];

export function geographyOf(header: LasHeader): Geography | undefined {
  const { min, max } = header.bounds;
  const middle = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2] as const;
  const [keys, text] = [keysOf(header), wellKnownTextOf(header)];
  let isInDegrees = looksLikeDegrees(header.bounds);
  if (/PROJC(S|RS)\[/.test(text)) isInDegrees = false;
  else if (/GEOGC(S|RS)\[|CS\[ellipsoidal/.test(text)) isInDegrees = true;
  else if (keys.has(KEYS.model)) isInDegrees = keys.get(KEYS.model) === GEOGRAPHIC_MODEL;
  if (!isInDegrees || !isOnEarth(middle)) return undefined;

  const stated = /UNIT\["[^"]{0,40}",\s?(0\.3048\d*)/.exec(text)?.[1];
  const heightUnit = stated ? Number(stated) : (FEET.get(Number(keys.get(KEYS.heightUnit))) ?? 1);
  return { middle, heightUnit };
}

export function systemCommentsOf(header: LasHeader): string[] {
  const described = systemComments(wellKnownTextOf(header));
  const keys = keysOf(header);
  if (described.length > 0 || keys.size === 0) return described;
  const isCode = (code: unknown): boolean => Number(code) > 0 && Number(code) < USER_DEFINED;
  const isProjected = keys.has(KEYS.projected) || keys.get(KEYS.model) !== GEOGRAPHIC_MODEL;
  const codes = [keys.get(isProjected ? KEYS.projected : KEYS.geographic), keys.get(KEYS.vertical)];
  if (isCode(codes[0])) return systemComments(`EPSG:${codes.filter(isCode).join('+')}`);
  return systemComments(`GeoTIFF keys ${[...keys].map((key) => key.join('=')).join(', ')}`);
}
