// Each frame: list clusters on the host; project and colour them in a compute shader; sort by
// depth; rasterize. An exact picture of a large scene takes several such slices, and a draft one.
import type { BlendSpace } from '../../core/colour.ts';
import type { View } from '../../core/view.ts';
import type { Drawable, LoadContext, Rest } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Target } from '../../gpu/target.ts';
import { partOf } from '../../scene/batches.ts';
import { ExactPlan } from '../../scene/detail/exact.ts';
import type { RegionReader } from '../../scene/detail/region-reader.ts';
import { CLUSTER, clustersIn } from '../../scene/detail/tree.ts';
import type { Part } from '../../scene/part-view.ts';
import type { SplatScene } from '../../scene/splats.ts';
import { Drafter } from '../detail/drafter.ts';
import { defaultPoolBytes, mostPlainFor, type PoolOptions } from '../detail/pool.ts';
import { Front } from './front.ts';
import { loadModel, type SplatModel } from './model.ts';
import { SplatObject } from './object.ts';
import { Occluders } from './occluders.ts';
import { mostClusters, SliceDrawer } from './slice-drawer.ts';

export interface SplatOptions extends PoolOptions {
  /** `auto` is tiles on a CPU device, and blending on a GPU. */
  readonly splatPath?: 'auto' | 'blend' | 'tiles';
  /** For blending. By default, the host for a CPU device and the device for a GPU. */
  readonly sortOn?: 'host' | 'device';
  /** Told of a streamed scene's chunk that turns out to be damaged. */
  readonly onNote?: (note: string) => void;
}

/** Smaller slices skip more of what is hidden, and each costs a pass over the picture. */
const SLICE_ON_A_CPU = 750_000;
/** Blending skips nothing, so this only bounds its memory. */
const SLICE_ON_A_GPU = 2 ** 22;
/** With a stream's regions beside it, a pool of this size keeps the process under 2 GB. */
const STREAM_POOL_BYTES = 384 * 2 ** 20;
const AMPLE_CLUSTERS = 1900;

const countOf = ({ stream, count }: SplatScene): number =>
  stream ? stream.count + stream.regions.length + 1 : count;

/** All the parts go through one sort. The first says by what key, and in which space they blend. */
export async function loadSplats(
  context: LoadContext,
  parts: readonly Part<SplatScene>[],
  options: SplatOptions,
  reader?: RegionReader,
): Promise<Drawable> {
  const { gpu, job } = context;
  // A file that is there twice is on the device once.
  const distinct = [...new Set(parts.map(({ scene }) => scene))];
  const total = distinct.reduce((sum, scene) => sum + countOf(scene), 0);
  const mostPlain = mostPlainFor(options);
  const models = new Map<SplatScene, SplatModel>();
  for (const [i, scene] of distinct.entries()) {
    const usual = Math.min(defaultPoolBytes(gpu), scene.stream ? STREAM_POOL_BYTES : Infinity);
    const poolBytes = ((options.poolBytes ?? usual) * countOf(scene)) / total;
    const own = { ...context, job: partOf(job, i, distinct.length) };
    models.set(scene, await loadModel(own, scene, { mostPlain, poolBytes, reader }));
  }
  return new SplatRenderer(context, parts, models, options);
}

class SplatRenderer implements Drawable {
  readonly blendSpace: BlendSpace;
  private readonly models: readonly SplatModel[];
  private readonly objects: readonly SplatObject[];
  private readonly front?: Front;
  private readonly occluders?: Occluders;
  private readonly drawer: SliceDrawer;
  private readonly plan: ExactPlan;
  /** A scene of few splats has none, and is always drawn whole. */
  private readonly drafter?: Drafter<SplatScene>;

  constructor(
    context: LoadContext,
    parts: readonly Part<SplatScene>[],
    models: ReadonlyMap<SplatScene, SplatModel>,
    { splatPath = 'auto', sortOn, sliceSize }: SplatOptions,
  ) {
    const { isCpu } = context.gpu.facts;
    const leader = parts[0].scene;
    if (splatPath === 'tiles' || (splatPath === 'auto' && isCpu)) {
      this.front = new Front(context);
      this.occluders = new Occluders();
    }
    const { front, occluders } = this;
    let [ranks, clusters] = [0, 0];
    this.blendSpace = leader.isLinear ? 'linear' : 'encoded';
    this.models = [...models.values()];
    const objects = (this.objects = parts.map(({ scene, index }) => {
      const object = new SplatObject(context, models.get(scene)!, index, ranks, {
        leader,
        occluders,
      });
      ranks += countOf(scene);
      clusters += clustersIn(countOf(scene));
      return object;
    }));

    const most = mostClusters(context);
    const wanted = (sliceSize ?? (front ? SLICE_ON_A_CPU : SLICE_ON_A_GPU)) / CLUSTER;
    // Clusters that lie across a slice's end are in the next too.
    const slice =
      clusters <= Math.min(wanted, most) ? clusters : Math.ceil(Math.min(wanted, most / 4));
    this.plan = new ExactPlan(objects, Math.max(slice, 1), !!front);
    const sorts = sortOn ?? (isCpu ? 'host' : 'device');
    this.drawer = new SliceDrawer(context, objects, front, sorts, Math.max(slice, 1));
    if (ranks > mostPlainFor({ sliceSize }) || leader.stream)
      this.drafter = new Drafter(
        context.gpu,
        objects,
        true,
        Math.min(AMPLE_CLUSTERS, slice),
        slice,
      );
  }

  prepareDrafts(): Promise<unknown> {
    return Promise.all(this.models.map((model) => model.prepareDrafts()));
  }

  draw(frame: Frame, view: View, target: Target): Rest | void {
    this.occluders?.collect(frame);
    this.front?.start(target);
    if (view.draftMs !== undefined && this.drafter)
      return this.drawDraft(frame, view, target, this.drafter);
    this.plan.start(target.size);
    return this.drawSlices(frame, view, target);
  }

  private drawSlices(frame: Frame, view: View, target: Target): Rest | void {
    const { plan, front, drawer } = this;
    const deadline = performance.now() + (view.stepMs ?? Infinity);
    for (const object of this.objects) object.aim(frame.slot, view, target.size, false);
    do {
      if (plan.slices > 0) frame.waitForPasses();
      frame.step('cull');
      front?.measure();
      if (!plan.next(front?.cover, deadline)) break;
      const kind = plan.slices === 1 && plan.isDone ? 'only' : 'one of several';
      drawer.draw(frame, view, target, plan.list, plan.area, kind);
      if (plan.isDone) return front?.finish(frame, target);
    } while (performance.now() < deadline);
    return this.restOf(view, target);
  }

  private restOf(view: View, target: Target): Rest {
    return (later) => this.drawSlices(later, view, target);
  }

  private drawDraft(frame: Frame, view: View, target: Target, drafter: Drafter<SplatScene>): void {
    const { objects, front } = this;
    frame.step('choose');
    for (const model of this.models) {
      void model.prepareDrafts();
      model.finer?.update();
    }
    for (const object of objects) object.aim(frame.slot, view, target.size, true);
    const list = drafter.choose(view, target);
    for (let i = 0; i < list.length; i++)
      objects[list.objects[i]].model.finer?.use(list.pieces[i]!);
    for (const object of objects) object.keepSight();
    this.drawer.draw(frame, view, target, list, drafter.area, 'draft');
    front?.finish(frame, target);
    if (front?.isBegun) this.occluders?.expect(front.tiles, view);
    drafter.spend(frame, view);
  }
}
