// A koi with a spine of joints. It faces +Z, with its nose at the origin, and is one unit long.
import { mat4 } from 'gl-matrix';
import { clamp } from '../core/geometry.ts';
import { DEFAULT_MATERIAL, DEFAULT_SAMPLER, type Geometry, type Material } from '../scene/mesh.ts';
import { mix, noise } from './noise.ts';
import { BALL, blend, paint, surface, type Paint, type Shape } from './surface.ts';

export const JOINTS = 9;
/** The spine runs on into the tail fin. */
export const BONE = 1.3 / (JOINTS - 1);

/** At rest the spine is straight, so a joint's own space is only a shift away. */
export const inverseBindOf = (joint: number): number[] =>
  Array.from(mat4.fromTranslation([], [0, 0, joint * BONE]));

/** Each vertex follows the three nearest joints, by a quadratic B-spline, so bends are smooth. */
function onSpine(geometry: Geometry): Geometry {
  const [joints, weights]: number[][] = [[], []];
  for (let at = 2; at < geometry.positions.length; at += 3) {
    const along = clamp(-geometry.positions[at] / BONE, 0, JOINTS - 1);
    const bone = Math.floor(along);
    const t = along - bone;
    joints.push(Math.max(bone - 1, 0), bone, Math.min(bone + 1, JOINTS - 1), 0);
    weights.push((1 - t) ** 2 / 2, 0.5 + t * (1 - t), t ** 2 / 2, 0);
  }
  return { ...geometry, joints: Uint16Array.from(joints), weights: Float32Array.from(weights) };
}

/** A blunt head, full shoulders, and a slim wrist before the tail. */
const girthAt = (along: number): number =>
  0.2 * Math.sqrt(along) * (1 - along) ** 0.9 * (1 + 0.8 * Math.sin(Math.PI * along)) +
  0.028 * Math.sin(Math.PI * along ** 6) ** 0.5;

/** u goes round from the belly, over the back and down again. v goes from nose to tail. */
const body: Shape = (u, v) => {
  const along = (1 - Math.cos(Math.PI * v)) / 2;
  const [girth, angle] = [girthAt(along), 2 * Math.PI * u];
  return [girth * mix(0.92, 0.5, along ** 2) * Math.sin(angle), -girth * Math.cos(angle), -along];
};

/** In fins, u crosses the rays and v runs from root to tip. */
const tail: Shape = (u, v) => {
  const side = 2 * u - 1;
  const reach = v * (0.24 + 0.19 * Math.sin(2.1 * Math.abs(side)) ** 2);
  const spread = side * (0.02 + 0.21 * v ** 0.85);
  const ruffle = 0.014 * v * Math.sin(11 * side);
  return [0.3 * spread + ruffle, 0.92 * spread, -0.95 - reach];
};

const dorsal: Shape = (u, v) => {
  const along = mix(0.33, 0.72, u);
  const height = 0.085 * Math.sin(Math.PI * (0.03 + 0.94 * u) ** 0.5);
  const root = girthAt(along) - 0.008;
  return [0.008 * v * Math.sin(14 * u), root + v * height, -along - 0.07 * v];
};

const paddle =
  (side: number, along: number, length: number): Shape =>
  (u, v) => {
    const angle = mix(0.35, 1.4, u);
    const reach = v * length * (0.6 + 0.4 * Math.sin(Math.PI * (0.15 + 0.85 * u) ** 0.8));
    const girth = girthAt(along);
    const droop = 0.55 * girth + reach * (0.15 + 0.2 * v) + 0.004 * v * Math.sin(13 * u);
    const back = along + 0.04 * u + reach * Math.sin(angle);
    return [side * (0.68 * girth + reach * Math.cos(angle)), -droop, -back];
  };

const eye =
  (side: number): Shape =>
  (u, v) => {
    const [x, y, z] = BALL(u, v);
    return [side * 0.054 + 0.013 * x, 0.026 + 0.013 * y, -0.1 + 0.013 * z];
  };

export interface Markings {
  readonly ground: Paint;
  readonly patches: Paint;
  readonly spots?: Paint;
  readonly seed: number;
}

function skinColour({ ground, patches, spots, seed }: Markings, u: number, v: number): Paint {
  const along = (1 - Math.cos(Math.PI * v)) / 2;
  const towardsBelly = Math.abs(2 * u - 1);
  const patch = noise(5 * u, 5 * along, seed) - 0.4 - 0.4 * towardsBelly ** 3;
  let colour = blend(ground, patches, 70 * patch);
  if (spots) colour = blend(colour, spots, 60 * (noise(11 * u, 11 * along, seed + 5) - 0.66));

  // Scales overlap like roof tiles, each row half a scale round from the last.
  const row = 38 * along;
  const across = ((30 * u + Math.floor(row) / 2) % 1) - 0.5;
  const fromRim = Math.abs(Math.hypot(1.5 * across, row % 1) - 0.88);
  const rim = clamp(1 - 5 * fromRim, 0, 1) * clamp(20 * (along - 0.19), 0, 1);
  return colour.map((value) => value * (1 - 0.16 * rim));
}

function finColour({ ground, patches }: Markings, u: number, v: number): Paint {
  const ray = Math.cos(2 * Math.PI * 13 * u) ** 2;
  const edge = clamp(14 * Math.min(1 - v, u + 0.03, 1.03 - u), 0, 1);
  const alpha = mix(1, 0.42 + 0.3 * ray, v ** 0.7) * edge;
  return [...blend(patches, ground, 0.35 + 1.6 * v), 255 * alpha];
}

const BODY = onSpine(surface(body, 40, 64));
const EYES = [-1, 1].map((side) => onSpine(surface(eye(side), 12, 8)));
const FINS = [
  tail,
  dorsal,
  ...[-1, 1].flatMap((side) => [paddle(side, 0.22, 0.25), paddle(side, 0.52, 0.15)]),
].map((shape) => onSpine(surface(shape, 24, 10)));

const EYE: Material = { ...DEFAULT_MATERIAL, colour: [0.004, 0.004, 0.006, 1], roughness: 0.3 };

/** Every koi shares these geometries, and differs in its materials and its joints. */
export function koiParts(markings: Markings): { geometry: Geometry; material: Material }[] {
  const skinImage = paint(192, 256, (u, v) => skinColour(markings, u, v));
  const finImage = paint(128, 64, (u, v) => finColour(markings, u, v));
  const sampler = { ...DEFAULT_SAMPLER, addressU: 'clamp', addressV: 'clamp' } as const;
  const skin = { ...DEFAULT_MATERIAL, texture: { image: skinImage, sampler }, roughness: 0.38 };
  const fin: Material = {
    ...DEFAULT_MATERIAL,
    texture: { image: finImage, sampler },
    emissive: [0.1, 0.09, 0.08],
    alphaMode: 'blend',
    isDoubleSided: true,
  };
  return [
    { geometry: BODY, material: skin },
    ...EYES.map((geometry) => ({ geometry, material: EYE })),
    ...FINS.map((geometry) => ({ geometry, material: fin })),
  ];
}
