// A LAS file's coordinate system, which it gives as GeoTIFF keys or as well-known text.
import { viewOf } from '../bytes.ts';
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

/** A key is four shorts: its id, where its value is, how many there are, and the value. */
function keysOf({ records: { geoKeys = new Uint8Array() } }: LasHeader): Map<number, number> {
  const [view, keys] = [viewOf(geoKeys), new Map<number, number>()];
  for (let at = 8; at + 8 <= view.byteLength; at += 8) {
    const isInPlace = view.getUint16(at + 2, true) === 0;
    if (isInPlace) keys.set(view.getUint16(at, true), view.getUint16(at + 6, true));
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
  const heightUnit = stated ? Number(stated) : (FEET.get(keys.get(KEYS.heightUnit) ?? 0) ?? 1);
  return { middle, heightUnit };
}

/** Undefined if there is a system, but only as parameters that have no form as text. */
export function systemCommentsOf(header: LasHeader): string[] | undefined {
  const described = systemComments(wellKnownTextOf(header));
  const keys = keysOf(header);
  if (described.length > 0 || keys.size === 0) return described;
  const isCode = (code = 0): boolean => code > 0 && code < USER_DEFINED;
  const isProjected = keys.has(KEYS.projected) || keys.get(KEYS.model) !== GEOGRAPHIC_MODEL;
  const codes = [keys.get(isProjected ? KEYS.projected : KEYS.geographic), keys.get(KEYS.vertical)];
  return isCode(codes[0]) ? systemComments(`EPSG:${codes.filter(isCode).join('+')}`) : undefined;
}
