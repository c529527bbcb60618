import type { Drawable, Loader } from '../gpu/drawable.ts';
import type { SplatOptions } from '../render/splats/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import { partsByKind } from './kinds/kinds.ts';

export type RenderOptions = SplatOptions;

/** What has no overdraw of its own would paint its colours over the counts of the others. */
const uncounted = (drawable: Drawable): Drawable => ({
  blendSpace: drawable.blendSpace,
  draw: (frame, view, target) =>
    view.mode === 'overdraw' ? undefined : drawable.draw(frame, view, target),
  prepareDrafts: async () => drawable.prepareDrafts?.(),
});

export const loaderFor =
  (scene: Scene, options: RenderOptions = {}): Loader =>
  async (context) => {
    const drawables = [];
    for (const { kind, parts } of partsByKind(scene)) {
      const loaded = await kind.load(context, parts, options);
      drawables.push(...(kind.modes.includes('overdraw') ? loaded : loaded.map(uncounted)));
    }
    const { drawInTurn } = await import('../render/in-turn.ts');
    return drawInTurn(context, drawables);
  };
