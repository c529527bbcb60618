// What OBJ, PLY and STL leave unsaid.
import type { Vec3 } from '../../core/geometry.ts';
import type { MeshDescription } from '../../scene/mesh-assembly.ts';
import { DEFAULT_MATERIAL, DEFAULT_NODE, type Material, type Part } from '../../scene/mesh.ts';
import { recentre } from '../../scene/positions.ts';

/** None of them promises a winding, so both sides of a face are drawn. */
export const PLAIN: Material = { ...DEFAULT_MATERIAL, isDoubleSided: true };

/** For a surface with no colour of its own. */
export const CLAY: Material = { ...PLAIN, colour: [0.62, 0.6, 0.57, 1], roughness: 0.55 };

export interface Centred {
  readonly origin: Vec3;
  readonly positions: Float32Array;
}

/** Geo-referenced coordinates do not fit a float until an origin has been taken from them. */
export function centred(doubles: Float64Array): Centred {
  const positions = new Float32Array(doubles.length);
  const origin = recentre(doubles, positions);
  if (origin.every(Number.isFinite)) return { origin, positions };
  positions.set(doubles);
  return { origin: [0, 0, 0], positions };
}

/** Eastings and northings are at least this large, and modelled objects seldom lie so far out. */
const SURVEY_DISTANCE = 100_000;

/** Parts whose positions are offsets from `origin`, stood upright by a guess that is noted. */
export function placedAt(
  origin: Vec3,
  parts: Part[],
  notes: Set<string>,
  usualUp: 'Y' | 'Z' = 'Y',
): MeshDescription {
  const isSurvey = Math.min(Math.abs(origin[0]), Math.abs(origin[1])) > SURVEY_DISTANCE;
  const up = isSurvey ? 'Z' : usualUp;
  notes.add(`the format names no up axis; ${up} is assumed`);
  const nodes = [{ ...DEFAULT_NODE, translation: origin }];
  return { parts, nodes, axes: up === 'Z' ? 'RFU' : 'RUB' };
}
