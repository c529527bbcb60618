import type { Loader } from '../gpu/drawable.ts';
import { partsOf } from '../scene/group.ts';
import { drawInTurn } from './in-turn.ts';
import type { Scene } from '../scene/scene.ts';
import type { SplatOptions } from './splats/renderer.ts';

export type RenderOptions = SplatOptions;

/** A line a scene kind. Each is imported on first use, so that none pays for another's libraries. */
export const loaderFor =
  (scene: Scene, options: RenderOptions = {}): Loader =>
  async (context) => {
    const drawables = [];
    for (const [index, part] of partsOf(scene).entries()) {
      if (part.kind === 'splats')
        drawables.push(
          await (
            await import('./splats/renderer.ts')
          ).loadSplats(context, [{ scene: part, index }], options),
        );
      if (part.kind === 'points')
        drawables.push(
          await (await import('./points/renderer.ts')).loadPoints(context, { scene: part, index }),
        );
      if (part.kind === 'mesh')
        drawables.push(
          await (await import('./mesh/renderer.ts')).loadMesh(context, { scene: part, index }),
        );
      if (part.kind === 'tiles')
        drawables.push(await (await import('./tiles/renderer.ts')).loadMap(context, part));
    }
    return drawInTurn(context, drawables);
  };
