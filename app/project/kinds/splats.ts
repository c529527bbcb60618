import { VIEW_MODES } from '../../core/view.ts';
import { drawSplats } from '../../reference/splats.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { Kind } from './kind.ts';
import { placedBounds, placedDetails } from './spatial.ts';

export const splats: Kind<SplatScene> = {
  unit: 'splat',
  count: ({ count }) => count,
  bounds: placedBounds,
  details: (scene) => ({
    ...placedDetails(scene),
    shDegree: scene.shDegree,
    antialiasVariance: scene.antialiasVariance,
  }),
  hasDrafts: true,
  modes: VIEW_MODES,
  tools: ['crop', 'filter'],
  offers: ({ shDegree }) => ({
    antialias: true,
    ...(shDegree > 0 && { shDegree: Array.from({ length: shDegree + 1 }, (_, band) => band) }),
  }),
  obeys: ['blend'],
  async load(context, parts, options) {
    const { loadSplats } = await import('../../render/splats/renderer.ts');
    return [await loadSplats(context, parts, options)];
  },
  paint: (surface, parts) => drawSplats(surface, parts[0].scene, parts),
};
