// glTF's metallic-roughness model in the studio of scene/mesh-lighting.ts, term by term.
import { vec3 } from 'gl-matrix';
import { clamp, vector, type Vec3 } from '../core/geometry.ts';
import { DOME, HORIZON_WIDTH, LAMP_WIDTH, LAMPS, type Studio } from '../scene/mesh-lighting.ts';
import { mapAxes } from '../scene/positions.ts';
import type { LightTerm } from './contribution.ts';
import { unit } from './vertices.ts';

/** A point of a surface. Its directions are unit vectors in the scene's axes. */
export interface Finish {
  readonly base: readonly number[];
  readonly reflectance: Vec3;
  readonly metallic: number;
  readonly roughness: number;
  /** The share of it that is glass, and not metal or paint. */
  readonly clear: number;
  /** 1 where nothing hides the studio. */
  readonly occlusion: number;
  readonly normal: Vec3;
  readonly toEye: Vec3;
}

const mix = (from: number, to: number, share: number): number => from + share * (to - from);

/** The dome around a direction of this height, through a lobe from 0, a mirror's, to 1, a cosine. */
export function dome(height: number, width: number): Vec3 {
  const side = height / Math.sqrt(mix(width ** 2, 1, height ** 2));
  const haze = DOME.haze * height * (1 - width / 3);
  return mapAxes((k) => mix(DOME.ground[k], DOME.sky[k], (1 + side) / 2) - haze);
}

const cosineToEye = ({ normal, toEye }: Finish): number => clamp(vec3.dot(normal, toEye), 1e-3, 1);

/** Schlick's weight, as a mean over GGX's lobe. It is a fit to the integral. */
export function grazingWeight(finish: Finish): number {
  const [slant, alpha] = [1 - cosineToEye(finish), finish.roughness ** 2];
  return slant ** 5 / (1 + alpha * slant ** 2 * (6 + 26.5 * alpha));
}

/** What Fresnel's law does not mirror goes in, and paint scatters it. */
function term(source: string, finish: Finish, weight: number, diffuse: Vec3, specular: Vec3) {
  const { base, reflectance, metallic, clear, occlusion } = finish;
  const paint = (k: number) =>
    (1 - metallic - clear) * base[k] * (1 - mix(reflectance[k], 1, weight));
  const fresnel = (k: number) => mix(mix(reflectance[k], base[k], metallic), 1, weight);
  return {
    source,
    diffuse: mapAxes((k) => occlusion * paint(k) * diffuse[k]),
    specular: mapAxes((k) => occlusion * fresnel(k) * specular[k]),
  };
}

function domeTerm(finish: Finish, up: Vec3): LightTerm {
  const { normal, toEye } = finish;
  const alpha = finish.roughness ** 2;
  const facing = vec3.dot(normal, toEye);
  // The lobe leans from the mirror direction to the normal as it widens.
  const lobe = unit(mapAxes((k) => mix(2 * facing * normal[k] - toEye[k], normal[k], alpha)));
  const width = Math.max((2 * alpha) / (1 + alpha ** 2), HORIZON_WIDTH);
  const [scattered, mirrored] = [dome(vec3.dot(normal, up), 1), dome(vec3.dot(lobe, up), width)];
  return term('dome', finish, grazingWeight(finish), scattered, mirrored);
}

function lampTerm(finish: Finish, toLamp: Vec3, { name, colour }: (typeof LAMPS)[number]) {
  const { normal, toEye } = finish;
  const halfway = unit(vec3.add(vector(), toLamp, toEye) as Vec3);
  const nv = cosineToEye(finish);
  const nl = Math.max(vec3.dot(normal, toLamp), 0);
  const nh = Math.max(vec3.dot(normal, halfway), 0);
  const alpha2 = Math.min(finish.roughness ** 4 + LAMP_WIDTH ** 2, 1);
  const distribution = alpha2 / (Math.PI * (nh ** 2 * (alpha2 - 1) + 1) ** 2);
  const visibility =
    0.5 / (nl * Math.sqrt(mix(alpha2, 1, nv ** 2)) + nv * Math.sqrt(mix(alpha2, 1, nl ** 2)));
  const arriving = mapAxes((k) => colour[k] * nl);
  const mirrored = mapAxes((k) => arriving[k] * Math.PI * distribution * visibility);
  return term(name, finish, (1 - vec3.dot(toEye, halfway)) ** 5, arriving, mirrored);
}

/** The light that a surface sends to the eye from each source, without what it emits. */
export const lightTerms = (finish: Finish, { up, lamps }: Studio): LightTerm[] => [
  domeTerm(finish, up),
  ...LAMPS.map((lamp, i) => lampTerm(finish, lamps[i], lamp)),
];
