import type { TileMapScene } from './tile-map.ts';

/**
 * How far each layer moves against an eye's movement: 0 on the screen, -1 infinitely far behind.
 * A map with parallax has said how deep its layers are. Others are stacked in their order.
 */
export function layerNearness({ layers }: TileMapScene): number[] {
  const hasParallax = layers.some(({ parallax }) => parallax[0] !== 1);
  return layers.map(({ parallax }, index) =>
    hasParallax ? Math.max(parallax[0] - 1, -1) : (index - layers.length) / (layers.length + 1),
  );
}
