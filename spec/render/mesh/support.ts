// Small scenes whose pixels can be worked out from geometry and the documented lighting rule.
import { vec3 } from 'gl-matrix';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { DOME, LAMPS } from '../../../app/scene/mesh-lighting.ts';
import { DEFAULT_MATERIAL, DEFAULT_NODE, DEFAULT_SAMPLER } from '../../../app/scene/mesh.ts';
import { draw, expectNear, pixelAt } from '../../support/draw.ts';

/** On the plane z = 0, this shows x from -2 to 2 and y from -1 to 1, at 16 pixels to a unit. */
export const SHOT = {
  size: { width: 64, height: 32 },
  eye: [0, 0, 1],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 90,
  near: 0.01,
};
export const pointAt = (x, y) => [(x + 0.5) / 16 - 2, 1 - (y + 0.5) / 16, 0];

export const encode = (light) =>
  255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const bytesOf = (colour) => [...colour.map(encode), 255];
export const [BLACK, RED, GREEN, BLUE, WHITE] = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
];

/** Faces +Z. Its texture coordinates run from 0 to 1, from its top left. */
export const quad = (left, right, z = 0, more = {}) => ({
  positions: Float32Array.of(left, 1, z, left, -1, z, right, -1, z, right, 1, z),
  uvs: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  ...more,
});
export const eachCorner = (values, Kind = Float32Array) => Kind.from(Array(4).fill(values).flat());
export const lit = (geometry, material = {}, node = 0) => ({
  geometry,
  material: { ...DEFAULT_MATERIAL, ...material },
  node,
});
export const unlit = (geometry, material, node) =>
  lit(geometry, { isUnlit: true, ...material }, node);
export const nodeWith = (changes) => ({ ...DEFAULT_NODE, ...changes });
export const row = (colours, sampler) => ({
  image: {
    width: colours.length,
    height: 1,
    pixels: Uint8Array.from(colours.flatMap(bytesOf), Math.round),
  },
  sampler: { ...DEFAULT_SAMPLER, ...sampler },
});

export const drawMesh = (description, options) =>
  draw(assembleMesh(description), { ...SHOT, ...options });
export const expectColour = (picture, x, y, colour) =>
  expectNear(pixelAt(picture, x, y), bytesOf(colour));
const columnsCovered = (picture, y) =>
  [...Array(64).keys()].filter((x) => pixelAt(picture, x, y)[0] > 0);
export const spanOf = (picture, y = 16) => [
  columnsCovered(picture, y)[0],
  columnsCovered(picture, y).at(-1) + 1,
];

const unit = (vector) => vec3.normalize([], vector);
const mix = (from, to, share) => from + share * (to - from);

/** The lamps by Appendix B of glTF's specification, and the dome by docs/meshes.md. */
export function shaded(
  point,
  direction,
  { base = [0.5, 0.5, 0.5], roughness = 1, metallic = 0 } = {},
) {
  const [n, v] = [unit(direction), unit(vec3.subtract([], SHOT.eye, point))];
  const [alpha, nv] = [roughness ** 2, vec3.dot(n, v)];
  const material = (channel, schlick, diffuse, specular) =>
    mix(
      mix(base[channel] * diffuse, specular, mix(0.04, 1, schlick)),
      specular * mix(base[channel], 1, schlick),
      metallic,
    );
  const dome = (channel, y, width) =>
    mix(
      DOME.ground[channel],
      DOME.sky[channel],
      (1 + y / Math.hypot(y, width * Math.sqrt(1 - y * y))) / 2,
    ) -
    DOME.haze * y * (1 - width / 3);
  const lobe = unit(vec3.lerp([], vec3.scaleAndAdd([], vec3.negate([], v), n, 2 * nv), n, alpha));
  const width = Math.max((2 * alpha) / (1 + alpha ** 2), 0.03);
  const grazing = (1 - nv) ** 5 / (1 + alpha * (1 - nv) ** 2 * (6 + 26.5 * alpha));

  return [0, 1, 2].map((channel) => {
    let light = material(channel, grazing, dome(channel, n[1], 1), dome(channel, lobe[1], width));
    for (const { from, colour } of LAMPS) {
      const l = unit(from);
      const h = unit(vec3.add([], l, v));
      const [nl, a2] = [vec3.dot(n, l), Math.min(alpha ** 2 + 0.06 ** 2, 1)];
      if (nl <= 0) continue;
      const d = a2 / (Math.PI * (vec3.dot(n, h) ** 2 * (a2 - 1) + 1) ** 2);
      const root = (cosine) => Math.sqrt(a2 + (1 - a2) * cosine ** 2);
      const visibility = 1 / (2 * (nv * root(nl) + nl * root(nv)));
      const brdf = material(channel, (1 - vec3.dot(v, h)) ** 5, 1 / Math.PI, d * visibility);
      light += Math.PI * colour[channel] * nl * brdf;
    }
    return Math.min(light, 1);
  });
}

/** A texture of one texel, whose bytes are plain numbers. */
export const texel = (...bytes) => ({
  image: { width: 1, height: 1, pixels: Uint8Array.of(...bytes, 255) },
  sampler: DEFAULT_SAMPLER,
});
export const GREY = { colour: [0.5, 0.5, 0.5, 1] };
