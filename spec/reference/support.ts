import { seededRandom } from '../../app/core/random.ts';
import { drawReference, explainPixel } from '../../app/project/reference.ts';
import { assembleMesh } from '../../app/scene/mesh-assembly.ts';
import { DEFAULT_MATERIAL } from '../../app/scene/mesh.ts';
import { composeShot } from '../../app/project/shot.ts';
import { draw, pixelAt, psnr } from '../support/draw.ts';

/** Odd, so that the axis meets the centre of pixel 20, 20. The focal length is 20.5 pixels. */
export const HEAD_ON = {
  size: { width: 41, height: 41 },
  eye: [0, 0, 0],
  target: [0, 0, 1],
  up: [0, -1, 0],
  fov: 90,
  near: 0.1,
};

export function reference(scene, options) {
  const { size, view } = composeShot(scene, options);
  return drawReference(scene, size, view);
}

export function explain(scene, options, x, y) {
  const { size, view } = composeShot(scene, options);
  return explainPixel(scene, size, view, x, y);
}

/** In decibels. A picture of nothing would agree too well, so it must have many colours. */
export async function agreement(scene, options) {
  const expected = reference(scene, options);
  expect(new Set(new Uint32Array(expected.pixels.buffer)).size).toBeGreaterThan(20);
  return psnr(await draw(scene, options), expected);
}

export function expectProbeToMatchPicture(scene, options) {
  const picture = reference(scene, options);
  const random = seededRandom(5);
  for (let i = 0; i < 40; i++) {
    const [x, y] = [picture.width, picture.height].map((side) => Math.floor(side * random()));
    expect(explain(scene, options, x, y).colour).toEqual(pixelAt(picture, x, y));
  }
}

export const closeTo = (values, digits = 6) => values.map((each) => expect.closeTo(each, digits));

export function noiseImage(width, height, seed = 1) {
  const random = seededRandom(seed);
  return { width, height, pixels: new Uint8Array(4 * width * height).map(() => 256 * random()) };
}

/** A square that faces HEAD_ON's eye, unlit unless `material` says otherwise. */
export const square = (z, material = {}, half = 1) => ({
  node: 0,
  material: { ...DEFAULT_MATERIAL, isUnlit: true, ...material },
  geometry: {
    positions: Float32Array.of(-half, -half, z, -half, half, z, half, half, z, half, -half, z),
    uvs: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  },
});

export const meshOf = (...parts) => assembleMesh({ parts });

export const cloudOf = (positions, rest = {}) => ({
  kind: 'points',
  count: positions.length / 3,
  origin: [0, 0, 0],
  axes: 'RDF',
  up: [0, -1, 0],
  positions: Float32Array.from(positions),
  ...rest,
});
