// Projects, sorts and rasterizes a list of clusters, in buffers that grow to the longest list.
import { vec3 } from 'gl-matrix';
import { asKind, type Camera } from '../../core/camera.ts';
import type { Rectangle } from '../../core/geometry.ts';
import { Slot } from '../../core/slot.ts';
import { grouped } from '../../core/text.ts';
import type { View } from '../../core/view.ts';
import { mostElements } from '../../gpu/arrays.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { Target } from '../../gpu/target.ts';
import type { ClusterList } from '../../scene/detail/list.ts';
import { CLUSTER } from '../../scene/detail/tree.ts';
import type { SplatScene } from '../../scene/splats.ts';
import { createBlendPath } from './blend-path.ts';
import { createDeviceSorter } from './device-sorter.ts';
import type { Front } from './front.ts';
import { createHostSorter } from './host/sorter.ts';
import type { SplatObject } from './object.ts';
import { Projector } from './projector.ts';
import type { Rasterizer, Slice } from './rasterizer.ts';
import { TilePath } from './tile-path.ts';

/** The most clusters that the device can give a result for each splat of, in every view. */
export function mostClusters({ gpu, layers }: LoadContext): number {
  const slots = Math.min(gpu.facts.limits.maxStorageBufferRange / 4, mostElements(gpu, 4) / 2);
  return Math.floor(slots / layers / CLUSTER);
}

function areParallel(cameras: readonly Camera[]): boolean {
  const { forward, eye } = asKind('perspective', cameras[0]);
  for (let view = 1; view < cameras.length; view++) {
    const other = asKind('perspective', cameras[view]);
    const ahead = vec3.dot(other.eye, forward) - vec3.dot(eye, forward);
    if (!vec3.exactEquals(other.forward, forward) || Math.abs(ahead) > 1e-6 * other.near)
      return false;
  }
  return true;
}

export class SliceDrawer {
  private readonly stage: Slot<{ projector: Projector; rasterizer: Rasterizer; slice: Slice }>;
  private readonly hasCores: boolean;

  /** With a `front` it draws by tiles. Otherwise it blends, and sorts where `sortOn` says. */
  constructor(
    private readonly context: LoadContext,
    private readonly objects: readonly SplatObject[],
    private readonly front: Front | undefined,
    private readonly sortOn: 'host' | 'device',
    clusters: number,
  ) {
    this.hasCores = objects.some(({ model }) => model.hasCores);
    this.stage = new Slot(context.scope, 'slots');
    this.reserve(clusters);
  }

  draw(
    frame: Frame,
    view: View,
    target: Target,
    list: ClusterList<SplatScene>,
    area: Rectangle,
    kind: 'draft' | 'only' | 'one of several',
  ): void {
    const { front, objects } = this;
    if (list.length === 0) return;
    if (list.length > this.stage.value!.projector.clusters) this.reserve(list.length, 1.25);
    const { projector, rasterizer, slice } = this.stage.value!;
    const { sortsByDistance } = objects[0].model.scene;
    slice.sharesOrder =
      view.cameras.length === 1 || (!sortsByDistance && areParallel(view.cameras));
    slice.slotsUsed = list.length * CLUSTER;
    slice.area = area;
    slice.isDraft = kind === 'draft';
    slice.isOnly = kind !== 'one of several';
    slice.hasCores = this.hasCores && !slice.isDraft;
    if (!slice.isOnly) front?.openIfFirst(frame);
    projector.project(frame, list, slice.sharesOrder, front?.tiles.open, !!front && !slice.isOnly);
    rasterizer.draw(frame, view, target, slice);
    target.drawn += slice.slotsUsed;
  }

  private reserve(needed: number, slack = 1): void {
    const { objects, front, sortOn } = this;
    const most = mostClusters(this.context);
    if (needed > most) {
      const [count, limit] = [needed, most].map((clusters) => grouped(clusters * CLUSTER));
      throw tooLarge(this.context.gpu, `${count} splats lie at one depth, past its ${limit}`);
    }
    const clusters = Math.min(Math.ceil(needed * slack), most);
    this.stage.replace((scope) => {
      const [context, slots] = [{ ...this.context, scope }, clusters * CLUSTER];
      const rasterizer = front
        ? new TilePath(context, slots, front)
        : createBlendPath(
            context,
            slots,
            sortOn === 'device' ? createDeviceSorter : createHostSorter,
          );
      const projector = new Projector(context, objects, clusters, rasterizer.inputs);
      const slice = { cameras: objects[0].cameras, footprints: projector.footprints } as Slice;
      return { projector, rasterizer, slice };
    });
  }
}
