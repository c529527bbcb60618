// The tutorial's triangle: red, green and blue corners, times a checker.
import type { Bitmap } from '../core/colour.ts';
import type { MeshScene } from '../scene/mesh.ts';

const SIDE = 512;
const SQUARE = 32;
const SHADES = [255, 170];

function checker(): Bitmap {
  const pixels = new Uint8Array(SIDE * SIDE * 4).fill(255);
  for (let i = 0; i < SIDE * SIDE; i++) {
    const isDark = (Math.floor((i % SIDE) / SQUARE) + Math.floor(i / SIDE / SQUARE)) % 2;
    pixels.fill(SHADES[isDark], i * 4, i * 4 + 3);
  }
  return { width: SIDE, height: SIDE, pixels };
}

const HEIGHT = Math.sqrt(3);

export const triangle = (): MeshScene => ({
  kind: 'mesh',
  duration: 0,
  origin: [0, 0, 0],
  axes: 'RUB',
  up: [0, 1, 0],
  positions: Float32Array.of(0, HEIGHT / 2, 0, -1, -HEIGHT / 2, 0, 1, -HEIGHT / 2, 0),
  colours: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1),
  uvs: Float32Array.of(0.5, 1 - HEIGHT / 2, 0, 1, 1, 1),
  indices: Uint32Array.of(0, 1, 2),
  texture: checker(),
});
