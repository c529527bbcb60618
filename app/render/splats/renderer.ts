// Each frame: cull, project and colour in a compute shader; sort by depth; rasterize.
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import { partOf } from '../../scene/batches.ts';
import type { Part } from '../../scene/part-view.ts';
import { hasSolidCores, type SplatScene } from '../../scene/splats.ts';
import { createBlendPath } from './blend-path.ts';
import { createDeviceSorter } from './device-sorter.ts';
import { createHostSorter } from './host/sorter.ts';
import { uploadPages, type Page } from './pages.ts';
import { Projector, slotsFor } from './projector.ts';
import type { Load, Rasterizer } from './rasterizer.ts';
import { TilePath } from './tile-path.ts';

export interface SplatOptions {
  /** `auto` is tiles on a CPU device, and blending on a GPU. */
  readonly splatPath?: 'auto' | 'blend' | 'tiles';
  /** For blending. By default, the host for a CPU device and the device for a GPU. */
  readonly sortOn?: 'host' | 'device';
}

function createRasterizer(
  context: LoadContext,
  load: Load,
  { splatPath = 'auto', sortOn }: SplatOptions,
): Rasterizer {
  const { facts } = context.gpu;
  if (splatPath === 'tiles' || (splatPath === 'auto' && facts.isCpu))
    return new TilePath(context, load);
  const onDevice = sortOn ? sortOn === 'device' : !facts.isCpu;
  return createBlendPath(context, load, onDevice ? createDeviceSorter : createHostSorter);
}

/** All the parts go through one sort. The first says by what key, and in which space they blend. */
export async function loadSplats(
  context: LoadContext,
  parts: readonly Part<SplatScene>[],
  options: SplatOptions,
): Promise<Drawable> {
  const scenes = parts.map(({ scene }) => scene);
  const slotsAView = slotsFor(context, scenes);
  // A file that is there twice is on the device once.
  const distinct = [...new Set(scenes)];
  const uploaded = new Map<SplatScene, Page[]>();
  for (const [i, scene] of distinct.entries()) {
    const job = partOf(context.job, i, distinct.length);
    uploaded.set(scene, await uploadPages({ ...context, job }, scene));
  }

  const rasterizer = createRasterizer(
    context,
    { slotsAView, hasCores: distinct.some(hasSolidCores) },
    options,
  );
  const paged = parts.map((part) => ({ ...part, pages: uploaded.get(part.scene)! }));
  const projector = new Projector(context, paged, slotsAView, rasterizer.inputs);
  return {
    blendSpace: scenes[0].isLinear ? 'linear' : 'encoded',
    draw(frame, view, target) {
      projector.project(frame, view, target.size);
      rasterizer.draw(frame, view, target, projector);
    },
  };
}
