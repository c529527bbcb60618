// The tutorial's triangle: red, green and blue corners, times a checker.
import type { Bitmap } from '../core/colour.ts';
import { assembleMesh } from '../scene/mesh-assembly.ts';
import { DEFAULT_MATERIAL, DEFAULT_SAMPLER, type MeshScene } from '../scene/mesh.ts';

const SIDE = 512;
const SQUARE = 64;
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

/** Texture coordinates run this far outside 0 to 1, where the sampler's addressing decides. */
const OVERHANG = 0.25;

export function triangle(): MeshScene {
  const [low, high] = [-OVERHANG, 1 + OVERHANG];
  const apex = high - ((high - low) * HEIGHT) / 2;
  const geometry = {
    positions: Float32Array.of(0, HEIGHT / 2, 0, -1, -HEIGHT / 2, 0, 1, -HEIGHT / 2, 0),
    colours: Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1),
    uvs: Float32Array.of(0.5, apex, low, high, high, high),
    indices: Uint32Array.of(0, 1, 2),
  };
  const texture = { image: checker(), sampler: DEFAULT_SAMPLER };
  const material = { ...DEFAULT_MATERIAL, texture, isUnlit: true, isDoubleSided: true };
  return assembleMesh({ parts: [{ geometry, material, node: 0 }] });
}
