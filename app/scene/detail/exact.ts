// Plans an exact picture as slices by depth. Each is of a bounded size, so a scene of any size can
// be drawn, and a node that lies behind finished tiles is dropped with all that is under it.
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { SplatScene } from '../splats.ts';
import { Heap } from './heap.ts';
import { ClusterList } from './list.ts';
import type { Cover, Sight } from './sight.ts';
import { CLUSTER, endOfChildren, firstChild, levelOf, rootOf, type Piece } from './tree.ts';
import type { WholeRegions } from './whole-regions.ts';

export interface Planned {
  readonly sight: Sight;
  readonly isHidden: boolean;
  readonly piece: Piece<SplatScene>;
  /** Of a streamed scene. They take the place of `piece`. */
  readonly regions?: WholeRegions;
}

/** Areas are cut along multiples of this, so that no bin of the tile path is in two. */
const AREA_STEP = 32;
/** How many slices' worth may lie at one depth before the area is cut in two. */
const MOST_OVERLAP = 4;
/** Of a leaf's box. With more of it open, sifting its splats costs more than it saves. */
const PLAIN_SHARE = 0.4;
const SAMPLES = 1024;

const asFloat = new Float32Array(1);
const asBits = new Uint32Array(asFloat.buffer);

function keyOf(depth: number): number {
  asFloat[0] = Math.abs(depth);
  return asBits[0];
}

function halvesOf(area: Rectangle): Rectangle[] {
  const [place, side] =
    area.width > area.height ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const half = AREA_STEP * Math.ceil(area[side] / 2 / AREA_STEP);
  return [
    { ...area, [place]: area[place] + half, [side]: area[side] - half },
    { ...area, [side]: half },
  ];
}

export class ExactPlan {
  /** After `next`: the slice, and the part of the picture that it is for. */
  readonly list = new ClusterList<SplatScene>();
  area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** How many slices `next` has given. */
  slices = 0;

  private readonly whole = { ...this.area };
  private readonly areas: Rectangle[] = [];
  /** Nodes and regions that have been seen. Those not yet reached are in the heap, by depth. */
  private readonly found = new ClusterList<SplatScene>();
  private readonly lastDepths: number[] = [];
  /** The slice in which each was found. The cover changes only between slices. */
  private readonly testedIn: number[] = [];
  private cover?: Cover;
  private readonly heap = new Heap();
  /** Leaves that have been reached, and not passed. The first `begun` were in an earlier slice. */
  private readonly reached: number[] = [];
  private reachedCount = 0;
  private begun = 0;
  /** Depths here are negated if the farthest come first. */
  private readonly sign: number;
  private frontier = 0;

  constructor(
    private readonly objects: readonly Planned[],
    private readonly clustersASlice: number,
    isNearestFirst: boolean,
  ) {
    this.sign = isNearestFirst ? 1 : -1;
  }

  get isDone(): boolean {
    return this.areas.length + this.heap.length + this.reachedCount === 0;
  }

  start({ width, height }: Size): void {
    this.whole.width = width;
    this.whole.height = height;
    this.areas.length = 1;
    this.areas[0] = this.whole;
    this.heap.length = this.reachedCount = this.begun = this.slices = 0;
  }

  /** Lists the next slice. Returns false if a region that it needs has not been read by `deadline`. */
  next(cover: Cover | undefined, deadline: number): boolean {
    const { heap, found } = this;
    this.cover = cover;
    if (heap.length + this.reachedCount === 0) this.enterNextArea();
    while (heap.length > 0 && this.hasRoom()) {
      const entry = heap.least;
      const isShown = this.isShown(entry);
      const isRegion = isShown && !found.pieces[entry];
      const piece = isRegion ? this.read(entry, deadline) : found.pieces[entry];
      if (isRegion && !piece) return false;
      heap.pop();
      if (isShown) this.open(entry, piece!);
      else found.pieces[entry] = undefined;
    }
    this.listReached();
    this.slices++;
    return true;
  }

  /** The last few join the slice before them, since each slice has a cost of its own. */
  private hasRoom(): boolean {
    const { clustersASlice: most, heap } = this;
    return this.reachedCount - this.begun < (heap.length < most / 16 ? 1.25 * most : most);
  }

  private enterNextArea(): void {
    const { areas, objects } = this;
    for (this.area = areas.pop()!; this.isTooDeep(); this.area = areas.pop()!)
      areas.push(...halvesOf(this.area));
    this.found.clear();
    this.frontier = -Infinity;
    for (let object = 0; object < objects.length; object++) {
      const { isHidden, piece, regions } = objects[object];
      if (isHidden) continue;
      if (!regions) this.find(object, piece, rootOf(piece.tree));
      else
        for (let region = 0; region < regions.count; region++) this.find(object, undefined, region);
    }
  }

  /** Depth cannot part what lies at one depth, as a street does from above. */
  private isTooDeep(): boolean {
    const { objects, area } = this;
    const most = MOST_OVERLAP * this.clustersASlice * CLUSTER;
    let total = 0;
    for (const { piece, regions } of objects) total += regions ? Infinity : piece.tree.count;
    if (total <= most || Math.max(area.width, area.height) <= 2 * AREA_STEP) return false;

    const changes: [depth: number, share: number][] = [];
    for (const { isHidden, sight, piece, regions } of objects) {
      const nodes = isHidden ? 0 : (regions?.count ?? piece.tree.levels[1]);
      const stride = regions ? 1 : Math.ceil(nodes / SAMPLES);
      for (let node = 0; node < nodes; node += stride) {
        if (!sight.sees((regions ?? piece.tree).bounds, node, area, undefined, 0)) continue;
        const share = regions ? regions.shareOfRoom(node) : (stride * CLUSTER) / most;
        changes.push([sight.near, share], [sight.far, -share]);
      }
    }
    let sum = 0;
    return changes.sort((a, b) => a[0] - b[0]).some(([, share]) => (sum += share) > 1);
  }

  /** With no piece, `node` is a region. */
  private find(object: number, piece: Piece<SplatScene> | undefined, node: number): void {
    const { sight, regions } = this.objects[object];
    if (!sight.sees(piece ? piece.tree.bounds : regions!.bounds, node, this.area, this.cover))
      return;
    const entry = this.found.add(object, piece, node);
    this.found.arePlain[entry] = sight.shareOpen > PLAIN_SHARE;
    this.testedIn[entry] = this.slices;
    this.lastDepths[entry] = this.sign > 0 ? sight.far : -sight.near;
    this.heap.push(this.sign > 0 ? sight.near : -sight.far, entry);
  }

  private isShown(entry: number): boolean {
    const { cover } = this;
    if (!cover || this.testedIn[entry] === this.slices) return true;
    const { objects, pieces, nodes } = this.found;
    const { sight, regions } = this.objects[objects[entry]];
    const isSeen = sight.sees(
      (pieces[entry]?.tree ?? regions!).bounds,
      nodes[entry],
      this.area,
      cover,
    );
    this.found.arePlain[entry] = sight.shareOpen > PLAIN_SHARE;
    return isSeen;
  }

  private read(entry: number, deadline: number) {
    const { objects, nodes } = this.found;
    const { sight, regions } = this.objects[objects[entry]];
    const isToCome = (): boolean => (this.sign > 0 ? sight.near : -sight.far) >= this.heap.leastKey;
    regions!.want(
      nodes[entry],
      (other) => sight.sees(regions!.bounds, other, this.area, this.cover) && isToCome(),
    );
    return regions!.read(nodes[entry], deadline);
  }

  private open(entry: number, piece: Piece<SplatScene>): void {
    const { objects, pieces, nodes } = this.found;
    const { tree } = piece;
    if (!pieces[entry]) return this.find(objects[entry], piece, rootOf(tree));
    const node = nodes[entry];
    const level = levelOf(tree, node);
    if (level === 0) return void (this.reached[this.reachedCount++] = entry);
    pieces[entry] = undefined;
    const end = endOfChildren(tree, node, level);
    for (let child = firstChild(tree, node, level); child < end; child++)
      this.find(objects[entry], piece, child);
  }

  /** A leaf's first slice and its last are open-ended, so that rounding can lose no splat. */
  private listReached(): void {
    const { list, found, reached, begun, frontier: before } = this;
    const frontier = (this.frontier = Math.max(this.heap.leastKey, before));
    const [fromKeys, toKeys] =
      this.sign > 0 ? [list.leastKeys, list.endKeys] : [list.endKeys, list.leastKeys];
    let kept = 0;
    list.clear();
    for (let i = 0; i < this.reachedCount; i++) {
      const entry = reached[i];
      const isShown = i >= begun || this.isShown(entry);
      const goesOn = isShown && this.lastDepths[entry] >= frontier;
      if (isShown) {
        const at = list.add(found.objects[entry], found.pieces[entry], found.nodes[entry]);
        list.arePlain[at] = found.arePlain[entry] && i >= begun && !goesOn;
        if (i < begun) fromKeys[at] = keyOf(before);
        if (goesOn) toKeys[at] = keyOf(frontier);
      }
      if (goesOn) reached[kept++] = entry;
      else found.pieces[entry] = undefined;
    }
    this.reachedCount = this.begun = kept;
  }
}
