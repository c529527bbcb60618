// Small scenes whose pixels can be worked out from geometry and the documented lighting rule.
import { vec3 } from 'gl-matrix';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { LIGHTS } from '../../../app/scene/mesh-lighting.ts';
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

export function shaded(point, direction, { base = 0.5, shininess = 2 } = {}) {
  const unit = (vector) => vec3.normalize([], vector);
  const [normal, toEye, key] = [
    unit(direction),
    unit(vec3.subtract([], SHOT.eye, point)),
    [-1 / 3, 2 / 3, 2 / 3],
  ];
  const facing = (vector) => Math.max(vec3.dot(normal, vector), 0);
  const highlight =
    ((0.04 * (shininess + 8)) / 8) * facing(unit(vec3.add([], key, toEye))) ** shininess;
  return [0, 1, 2].map((channel) => {
    const skyShare = (1 + normal[1]) / 2;
    const ambient = skyShare * LIGHTS.sky[channel] + (1 - skyShare) * LIGHTS.ground[channel];
    const keyLight = LIGHTS.key[channel] * facing(key);
    return (
      base * (ambient + keyLight + LIGHTS.lamp[channel] * facing(toEye)) + highlight * keyLight
    );
  });
}
export const GREY = { colour: [0.5, 0.5, 0.5, 1] };
