// Points stored as longitude, latitude and height would draw as a needle. They are laid out in metres.
import { radians, type Box, type Vec3 } from '../../core/geometry.ts';
import type { Placed } from '../../scene/placed.ts';
import { mapAxes } from '../../scene/positions.ts';

export type LonLat = readonly [longitude: number, latitude: number];

export interface Geography {
  readonly middle: LonLat;
  /** In metres. */
  readonly heightUnit: number;
}

export const FOOT = 0.3048;

/** Of WGS 84. */
const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;

function metresToADegree(latitude: number): [east: number, north: number] {
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(radians(latitude)) ** 2;
  const alongEquator = radians(1) * EQUATOR_RADIUS;
  return [
    (alongEquator * Math.cos(radians(latitude))) / Math.sqrt(squeeze),
    (alongEquator * (1 - ECCENTRICITY_SQUARED)) / squeeze ** 1.5,
  ];
}

/** A difference of longitudes, by the short way round. */
export const wrapped = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);

export const isOnEarth = ([longitude, latitude]: readonly number[]): boolean =>
  Math.abs(longitude) <= 360 && Math.abs(latitude) < 90;

/** Ground that rises by 1 in 200 is 500 times as tall, in metres, as it is wide in degrees. */
const LEAST_NEEDLE_RATIO = 500;
/** A small site may be flatter. Read as metres, it would be no thicker than a broom. */
const [SMALL_SITE_DEGREES, LEAST_SMALL_RATIO] = [0.05, 20];

/** For a file that does not say what its x and y are. */
export function looksLikeDegrees({ min, max }: Box): boolean {
  const [x, y, z] = max.map((high, axis) => high - min[axis]);
  const width = Math.max(x, y);
  const ratio = width < SMALL_SITE_DEGREES ? LEAST_SMALL_RATIO : LEAST_NEEDLE_RATIO;
  const isNeedle = width > 0 && width < 1 && z > ratio * width;
  // A plumb line stands at zero, where the Earth has only sea.
  return isNeedle && isOnEarth(min) && Math.hypot(min[0], min[1]) > 1;
}

/** Gives a function that rewrites the position at `at` as metres east and north of the middle. */
export function layOut({ middle, heightUnit }: Geography) {
  const [east, north] = metresToADegree(middle[1]);
  return (rows: Float64Array, at: number): void => {
    rows[at] = wrapped(rows[at] - middle[0]) * east;
    rows[at + 1] = (rows[at + 1] - middle[1]) * north;
    rows[at + 2] *= heightUnit;
  };
}

export const metresFrom = ([longitude, latitude]: LonLat): string =>
  `metres east and north of longitude ${longitude.toFixed(7)}, latitude ${latitude.toFixed(7)}`;

export const layoutNote = ({ middle, heightUnit }: Geography): string =>
  `its x and y are in degrees, and became ${metresFrom(middle)}` +
  (heightUnit === 1 ? '' : '; its heights in feet became metres');

/** From metres about one place to metres about another: each coordinate times a scale, plus a shift. */
export function remeasuring(from: LonLat, to: LonLat): { scale: Vec3; shift: Vec3 } {
  const [before, after] = [metresToADegree(from[1]), metresToADegree(to[1])];
  return {
    scale: [after[0] / before[0], after[1] / before[1], 1],
    shift: [wrapped(from[0] - to[0]) * after[0], (from[1] - to[1]) * after[1], 0],
  };
}

/** Measures a cloud from another place, as if it had been laid out there. */
export function moveAnchor<Cloud extends Placed>(scene: Cloud, from: LonLat, to: LonLat): Cloud {
  const { scale, shift } = remeasuring(from, to);
  return {
    ...scene,
    positions: scene.positions.map((value, at) => value * scale[at % 3]),
    origin: mapAxes((k) => scene.origin[k] * scale[k] + shift[k]),
  };
}
