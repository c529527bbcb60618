// What lies under a pixel.
import { asKind, pointAt } from '../../core/camera.ts';
import { shownIn } from '../../project/selection.ts';
import type { Scene } from '../../scene/scene.ts';
import { pick, type Picked } from '../../scene/select/pick.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';

/** Splats and points are searched on the host. Meshes are drawn as depths, over the picture. */
export async function surfaceAt(
  { renderer, viewport }: Workspace,
  document: Document,
  x: number,
  y: number,
): Promise<Picked | undefined> {
  const { view, size } = document.shotAt(viewport);
  const camera = asKind('perspective', view.cameras[0]);
  const { project, scene, isStreamed } = document;
  // Its coarsest level tells a position in milliseconds, and an exact frame may take seconds.
  const shown = isStreamed ? shownIn(project, { ...scene, stream: undefined } as Scene) : document.shown;
  let nearest = await pick(shown, { camera, size }, x + 0.5, y + 0.5);
  for (const [object, { isHidden }] of document.isLoaded ? view.objects.entries() : []) {
    if (isHidden || shown.some((each) => each.object === object)) continue;
    const objects = view.objects.map((each, index) => ({ ...each, isHidden: index !== object }));
    renderer.render({ ...view, objects, mode: 'depth' });
    document.change({});
    const depth = 1 / ((await renderer.inverseDepthAt(renderer.target, x, y)) ?? 0);
    if (depth < (nearest?.depth ?? Infinity))
      nearest = { object, depth, point: pointAt(camera, size, x + 0.5, y + 0.5, depth) };
  }
  return nearest;
}
