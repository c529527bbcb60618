// Exporters that have no use for alpha leave it at 0, or write transparency in its place.
import type { Part } from '../../scene/mesh.ts';

function hasAlpha(rgba: ArrayLike<number> | undefined): boolean {
  if (!rgba) return true;
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] > 0) return true;
  return false;
}

function isVisible({ geometry, material }: Part): boolean {
  const { alphaMode, alphaCutoff, colour, texture } = material;
  if (alphaMode === 'opaque' || (alphaMode === 'mask' && alphaCutoff <= 0)) return true;
  return [colour, geometry.colours, texture?.image.pixels].every(hasAlpha);
}

/** The parts as they are, unless nothing of them would show. */
export function madeVisible(parts: readonly Part[], notes: Set<string>): readonly Part[] {
  if (parts.some(isVisible)) return parts;
  notes.add('all of it is fully transparent, so it is drawn opaque');
  const materials = new Set(parts.map(({ material }) => material));
  const opaque = new Map(
    Array.from(materials, (each) => [each, { ...each, alphaMode: 'opaque' }] as const),
  );
  return parts.map((part) => ({ ...part, material: opaque.get(part.material)! }));
}
