// What lies under a pixel, or an area.
import { asKind, pointAt } from '../../core/camera.ts';
import { sameSize, type Rectangle } from '../../core/geometry.ts';
import { readTexels } from '../../gpu/read-back.ts';
import { shownIn } from '../../project/selection.ts';
import type { Scene } from '../../scene/scene.ts';
import { pick, type Picked } from '../../scene/select/pick.ts';
import { LEAST_LIGHT } from '../../scene/select/surface.ts';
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
  const shown = isStreamed
    ? shownIn(project, { ...scene, stream: undefined } as Scene)
    : document.shown;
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

/** For each pixel of the area, how far away a mesh covers it. Undefined if none is shown. */
export function meshDepthsIn(
  { renderer, viewport }: Workspace,
  document: Document,
  area: Rectangle,
): Float32Array | undefined {
  const { view } = document.shotAt(viewport);
  const clouds = new Set(document.shown.map(({ object }) => object));
  const objects = view.objects.map((each, index) => ({
    ...each,
    isHidden: each.isHidden || clouds.has(index),
  }));
  const isOnDevice = document.isLoaded && sameSize(renderer.target.size, viewport);
  if (!isOnDevice || objects.every(({ isHidden }) => isHidden)) return undefined;
  renderer.render({ ...view, objects, mode: 'depth' });
  document.change({});
  const scope = renderer.scope.child('depths');
  try {
    const texels = readTexels(renderer.gpu, scope, renderer.target, area);
    return new Float32Array(texels.length / 4).map((_, pixel) => {
      const coverage = texels[4 * pixel + 3];
      return coverage > 1 - LEAST_LIGHT ? coverage / texels[4 * pixel] : Infinity;
    });
  } finally {
    scope.close();
  }
}
