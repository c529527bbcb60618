// Lists the clusters of a point cloud to draw. An exact picture takes those in view in the file's
// order, a batch at a time. A draft takes even samples, with larger discs.
import type { View } from '../../core/view.ts';
import { ARRAY_USAGE, asArray } from '../../gpu/arrays.ts';
import { either, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import type { Drawable, LoadContext, Rest } from '../../gpu/drawable.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import { Edits } from '../../gpu/generated/points/scatter.comp.ts';
import type { Target } from '../../gpu/target.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { buildTree } from '../../scene/detail/build.ts';
import type { Chooser, Chosen } from '../../scene/detail/choose.ts';
import { Sight } from '../../scene/detail/sight.ts';
import { CLUSTER, levelOf, Piece, type Tree } from '../../scene/detail/tree.ts';
import { partViewer, type Part, type PartView } from '../../scene/part-view.ts';
import { pointStyleOf, type PointScene } from '../../scene/points.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { StateBuffer, writeEdits } from '../cut.ts';
import { orderOnThread } from '../detail/builder.ts';
import { Drafter } from '../detail/drafter.ts';
import { defaultPoolBytes, mostPlainFor, Pool, type PoolOptions } from '../detail/pool.ts';
import { PointConstants, type Stretch } from './constants.ts';
import { packersFor } from './packers.ts';
import { Scatterer } from './scatterer.ts';
import { DiscWork, WORK_A_POINT } from './work.ts';

/** Each batch costs a pass over the picture, and input waits for it. */
const STEP_ON_A_CPU = 2 ** 21;
const AMPLE_CLUSTERS = 3000;

/** A sample's points are scattered less evenly than a scan's, so they must overlap more. */
const growthAt = (level: number): number => (level > 0 ? 1.6 * 2 ** level : 1);

/** Points that have only just taken over from their parent's are still as large as those. */
function growthOf({ tree }: Piece, node: number, weight: number): number {
  const level = levelOf(tree, node);
  return weight * growthAt(level) + (1 - weight) * growthAt(level + 1);
}

export async function loadPoints(
  context: LoadContext,
  part: Part<PointScene>,
  options: PoolOptions,
) {
  return new PointRenderer(context, part, await buildTree(part.scene, false, context.job), options);
}

class PointRenderer implements Drawable, Chosen<PointScene> {
  readonly blendSpace = 'encoded';
  readonly sight: Sight;
  readonly isHidden = false;

  private readonly inFileOrder: Piece<PointScene>;
  /** In spatial order, once a thread has found that. */
  private forDrafts: Piece<PointScene>;
  private ordering?: Promise<void>;
  private readonly pool: Pool<PointScene>;
  private readonly drafter?: Drafter<PointScene>;
  private readonly scatterer: Scatterer;
  private readonly uniforms;
  private readonly states: StateBuffer;
  private readonly constants: PointConstants;
  private readonly radius: number;
  private readonly viewOfPart;
  /** In clusters: the most in any batch, and in one that input waits for. */
  private readonly batch: number;
  private readonly step: number;
  private readonly listed: Uint32Array;
  private readonly growths: Float32Array;
  private readonly discs: DiscWork;
  private readonly stretches: Stretch[] = [];
  private length = 0;
  private room = 0;
  private work = 0;

  constructor(
    private readonly context: LoadContext,
    { scene, index }: Part<PointScene>,
    tree: Tree,
    { poolBytes, sliceSize }: PoolOptions,
  ) {
    const { gpu, scope, layers } = context;
    const style = pointStyleOf(scene);
    const mostAtOnce = sliceSize ?? gpu.facts.workASubmit / (4 * WORK_A_POINT);
    const hasDrafts = scene.count > mostPlainFor({ sliceSize });
    this.forDrafts = this.inFileOrder = new Piece(scene, tree);
    this.batch = Math.min(Math.ceil(mostAtOnce / CLUSTER), tree.levels[1]);
    this.step = Math.min(this.batch, gpu.facts.isCpu ? STEP_ON_A_CPU / CLUSTER : Infinity);
    const most = tree.levels[1] + (hasDrafts ? this.step : 0);
    const use = either(Uses.computeRead, Uses.fragmentRead);
    this.pool = new Pool(context, packersFor(style), use, poolBytes ?? defaultPoolBytes(gpu), most);
    this.sight = new Sight(layers);
    this.sight.extraPixels = 1;
    this.discs = new DiscWork(this.sight);
    this.radius = style.radius;
    this.viewOfPart = partViewer(index);
    this.states = new StateBuffer(gpu, scope, scene.count);
    this.constants = new PointConstants(scene, style);
    this.uniforms = {
      cameras: createCameraUniforms(context),
      edits: createFrameUniforms(gpu, scope, 'edits', Edits),
    };
    const [label, size] = ['listed clusters', 16 * FRAMES_IN_FLIGHT * this.batch];
    const list = createMappedBuffer(gpu, scope, { label, size, usage: ARRAY_USAGE }, 'upload');
    this.listed = new Uint32Array(list.contents);
    this.growths = new Float32Array(list.contents);
    const arrays = { states: this.states.array, listed: asArray(gpu, scope, label, list, 4) };
    this.scatterer = new Scatterer(
      context,
      this.pool.pages,
      { ...this.uniforms, ...arrays },
      this.constants,
    );
    if (hasDrafts) this.drafter = new Drafter(gpu, [this], false, AMPLE_CLUSTERS, this.step / 1.1);
  }

  prepareDrafts(): Promise<void> {
    return (this.ordering ??= this.order());
  }

  offer(chooser: Chooser<PointScene>): void {
    chooser.visit(this.forDrafts, 1);
  }

  draw(frame: Frame, whole: View, target: Target): Rest | void {
    const { drafter } = this;
    if (this.viewOfPart(whole).object.isHidden || this.inFileOrder.tree.count === 0) return;
    if (!drafter || whole.draftMs === undefined) return this.drawFrom(0, frame, whole, target);

    frame.step('choose');
    void this.prepareDrafts();
    const view = this.aim(frame, whole, target);
    const { length, nodes, weights } = drafter.choose(view, target);
    const piece = this.forDrafts;
    for (let i = 0; i < length;) {
      if (i > 0) frame.waitForPasses();
      this.startBatch(this.step);
      while (i < length && this.add(frame, piece, nodes[i], growthOf(piece, nodes[i], weights[i])))
        i++;
      this.drawBatch(frame, view, target);
    }
    drafter.spend(frame, view);
  }

  /** Later batches win ties in depth, as later points do within one. */
  private drawFrom(first: number, frame: Frame, whole: View, target: Target): Rest | void {
    const { sight, inFileOrder: piece } = this;
    const { bounds, levels } = piece.tree;
    const deadline = performance.now() + (whole.stepMs ?? Infinity);
    const view = this.aim(frame, whole, target);
    for (let leaf = first; ;) {
      frame.step('cull');
      this.startBatch(whole.stepMs === undefined ? this.batch : this.step);
      while (leaf < levels[1] && (!sight.sees(bounds, leaf) || this.add(frame, piece, leaf, 1)))
        leaf++;
      this.drawBatch(frame, view, target);
      if (leaf === levels[1]) return;
      frame.waitForPasses();
      if (performance.now() > deadline) return this.restFrom(leaf, whole, target);
    }
  }

  private restFrom(leaf: number, whole: View, target: Target): Rest {
    return (later) => this.drawFrom(leaf, later, whole, target);
  }

  private aim({ slot }: Frame, whole: View, { size }: Target): PartView {
    const view = this.viewOfPart(whole);
    const { origin } = this.inFileOrder.scene;
    writeCameras(this.uniforms.cameras.slots[slot], view.cameras, origin, size);
    writeEdits(this.uniforms.edits.slots[slot], view, origin);
    this.constants.setView(view);
    this.states.follow(view.object.states);
    this.sight.aim(view.cameras, origin, size);
    // A disc is as wide as it is tall, even where a lens's pixels are not square.
    this.sight.extraReach = 2 * this.radius * view.pointSize;
    this.discs.aim(view.cameras, size, this.radius * view.pointSize * view.object.transform.scale);
    return view;
  }

  private startBatch(room: number): void {
    this.room = room;
    for (const stretch of this.stretches) if (stretch) stretch.end = 0;
    this.length = this.work = 0;
    this.pool.startTurn();
  }

  /** Returns false if the batch is full. */
  private add({ slot }: Frame, piece: Piece<PointScene>, node: number, growth: number): boolean {
    const { pool, listed, batch } = this;
    const { workASubmit } = this.context.gpu.facts;
    const work = this.work + (workASubmit < Infinity ? this.discs.of(piece, node, growth) : 0);
    const fits = this.length === 0 || (this.length < this.room && work <= workASubmit);
    const place = fits ? pool.placeOf(piece, node) : -1;
    if (place < 0) return false;
    this.work = work;
    const page = Math.floor(place / pool.clustersAPage);
    const stretch = (this.stretches[page] ??= { first: 0, end: 0 });
    if (stretch.end === 0) stretch.first = this.length;
    const at = 4 * (slot * batch + this.length);
    stretch.end = ++this.length;
    listed[at] = page;
    listed[at + 1] = place % pool.clustersAPage;
    this.growths[at + 2] = growth;
    return true;
  }

  private drawBatch(frame: Frame, view: PartView, target: Target): void {
    if (this.length === 0) return;
    this.pool.send(frame);
    this.constants.setList(frame.slot * this.batch);
    this.scatterer.draw(frame, view, target, this.stretches, this.work);
    target.drawn += this.length * CLUSTER;
  }

  private async order(): Promise<void> {
    const { scene } = this.inFileOrder;
    const tree = this.drafter && (await orderOnThread(this.context, scene));
    if (tree) this.forDrafts = new Piece(scene, tree);
  }
}
