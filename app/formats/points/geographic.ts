// Lidar stored as longitude, latitude and metres would draw as a needle. It is laid out in metres.
import { radians, type Vec3 } from '../../core/geometry.ts';
import { textOf, viewOf, type Source } from '../bytes.ts';

const RECORD_HEADER_BYTES = 54;
const MOST_RECORDS_BYTES = 2 ** 20;
const [GEOTIFF_KEYS, WELL_KNOWN_TEXT] = [34735, 2112];
const [MODEL_TYPE_KEY, GEOGRAPHIC_MODEL] = [1024, 2];

function keysSayGeographic(keys: DataView): boolean {
  // A key is four shorts: its id, two that say where its value is, and the value.
  for (let at = 8; at + 8 <= keys.byteLength; at += 8) {
    if (keys.getUint16(at, true) !== MODEL_TYPE_KEY) continue;
    return keys.getUint16(at + 6, true) === GEOGRAPHIC_MODEL;
  }
  return false;
}

/** Looks in the records between a LAS file's header and its points for its coordinate system. */
export async function isInDegrees(
  file: Source,
  { bytes, pointsAt, middle }: { bytes: number; pointsAt: number; middle: Vec3 },
): Promise<boolean> {
  if (!(Math.abs(middle[0]) <= 360 && Math.abs(middle[1]) < 90)) return false;
  let records = await file.read(bytes, Math.min(pointsAt - bytes, MOST_RECORDS_BYTES));
  while (records.length >= RECORD_HEADER_BYTES) {
    const id = viewOf(records).getUint16(18, true);
    const end = RECORD_HEADER_BYTES + viewOf(records).getUint16(20, true);
    const payload = records.subarray(RECORD_HEADER_BYTES, end);
    if (id === GEOTIFF_KEYS) return keysSayGeographic(viewOf(payload));
    if (id === WELL_KNOWN_TEXT) {
      return /GEOGC(S|RS)\[/.test(textOf(payload)) && !/PROJC(S|RS)\[/.test(textOf(payload));
    }
    records = records.subarray(end);
  }
  return false;
}

/** Of WGS 84. */
const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;

/** The scale and offset that give metres east and north of the cloud's middle. */
export function degreesToMetres({
  scale,
  offset,
  middle,
}: Record<'scale' | 'offset' | 'middle', Vec3>) {
  const [longitude, latitude] = middle;
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(radians(latitude)) ** 2;
  const alongEquator = radians(1) * EQUATOR_RADIUS;
  const east = (alongEquator * Math.cos(radians(latitude))) / Math.sqrt(squeeze);
  const north = (alongEquator * (1 - ECCENTRICITY_SQUARED)) / squeeze ** 1.5;
  return {
    scale: [scale[0] * east, scale[1] * north, scale[2]] as Vec3,
    offset: [(offset[0] - longitude) * east, (offset[1] - latitude) * north, offset[2]] as Vec3,
    note:
      'its x and y are in degrees, and became metres east and north of ' +
      `longitude ${longitude.toFixed(7)}, latitude ${latitude.toFixed(7)}`,
  };
}
