// A model of nothing but points is a point cloud, and gets a cloud's discs, settings and export.
import { linearToSrgb } from '../../core/colour.ts';
import { clamp } from '../../core/geometry.ts';
import { countVertices, type MeshScene, type Part } from '../../scene/mesh.ts';
import type { PointScene } from '../../scene/points.ts';

function coloursOf(parts: readonly Part[], count: number): Uint8Array {
  const bytes = new Uint8Array(3 * count);
  let filled = 0;
  for (const { geometry, material } of parts) {
    for (let vertex = 0; vertex < countVertices(geometry); vertex++) {
      for (let k = 0; k < 3; k++) {
        const light = material.colour[k] * (geometry.colours?.[4 * vertex + k] ?? 1);
        bytes[filled++] = Math.round(255 * linearToSrgb(clamp(light, 0, 1)));
      }
    }
  }
  return bytes;
}

const isPlainPoints = ({ geometry, material }: Part): boolean =>
  geometry.topology === 'points' && !material.texture;

const isColoured = ({ geometry, material: { colour } }: Part): boolean =>
  geometry.colours !== undefined || colour[0] !== colour[1] || colour[1] !== colour[2];

/** Nothing, if a cloud could not show all that the model does. */
export function asCloud(scene: MeshScene): PointScene | undefined {
  const { parts, animations, variants, origin, axes, up, positions } = scene;
  if (!parts.every(isPlainPoints) || animations.length + variants.length > 0) return undefined;
  const count = positions.length / 3;
  const colours = parts.some(isColoured) ? coloursOf(parts, count) : undefined;
  return { kind: 'points', origin, axes, up, positions, count, colours };
}
