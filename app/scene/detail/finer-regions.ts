// A draft of a streamed scene starts from its coarsest level. Where that runs out of detail, a
// region's next level is read, and fades in as the one before it fades out.
import type { SplatScene } from '../splats.ts';
import type { Chooser } from './choose.ts';
import type { Stream } from '../stream.ts';
import { bytesASplat, type RegionReader } from './region-reader.ts';
import type { Sight } from './sight.ts';
import { CLUSTER, Piece, type Tree } from './tree.ts';

const FADE_MS = 300;
/** A state's top five bits say how far a splat has faded, as in common/cut.glsl. */
const FADED = 0xf8;
/** What is asked for at once: enough to keep the reader busy, and soon done if the view turns. */
const MOST_ASKED = 250_000;
/** A leaf's error is not known. This is how far past the threshold its parent's must be. */
const URGENT = 1.5;
/** Merged splats add a third. */
const WITH_MERGED = 1.4;

class RegionPiece extends Piece<SplatScene> {
  region = 0;
}

interface Shown {
  readonly piece: RegionPiece;
  /** The level that it is fading in over, unless that is the coarsest. */
  before?: RegionPiece;
  readonly since: number;
  weight: number;
  usedAt: number;
}

export class FinerRegions {
  /** The coarsest level. Each of its splats has the state of its region. */
  readonly base: Piece<SplatScene>;
  /** A new array after each change. The last byte serves all finer levels. */
  states: Uint8Array;
  /** How many splats of finer levels are in memory, or on their way. */
  private held = 0;
  private readonly room: number;
  private readonly shown = new Map<number, Shown>();
  /** By region: the finest level that has been asked for, and how badly the next is wanted. */
  private readonly levels: Int32Array;
  private readonly urgencies: Float32Array;
  private readonly regionOf: Uint32Array;
  private readonly leafOf: Uint32Array;
  private readonly lacking: number[] = [];
  private readonly asked = new Set<number>();
  private askedSplats = 0;
  private now = 0;

  constructor(
    coarsest: SplatScene,
    tree: Tree,
    private readonly stream: Stream,
    private readonly reader: RegionReader,
    bytes: number,
  ) {
    const { regions, shDegree } = stream;
    this.room = bytes / bytesASplat(shDegree) / WITH_MERGED;
    this.states = new Uint8Array(regions.length + 1);
    this.levels = Int32Array.from(regions, ({ runs }) => runs.length - 1);
    this.urgencies = new Float32Array(regions.length);
    const regionOf = (this.regionOf = new Uint32Array(tree.count));
    this.leafOf = new Uint32Array(tree.count);
    for (let at = 0; at < tree.count; at++) this.leafOf[tree.order?.[at] ?? at] = at / CLUSTER;
    this.base = new Piece(coarsest, tree, (index) => regionOf[index]);
    this.base.live = new Int32Array(this.base.places.length);
    regions.forEach(({ coarse }, region) => {
      regionOf.fill(region, ...coarse);
      if (coarse[0] === coarse[1]) this.lacking.push(region);
      this.countInBase(region, 1);
    });
  }

  /** Before a draft is chosen. It asks for what the last one lacked. */
  update(): void {
    this.reader.collect();
    const lastDraft = this.now;
    this.now = performance.now();
    for (const shown of this.shown.values()) if (shown.weight < 1) this.fadeIn(shown);
    while (this.askedSplats < MOST_ASKED && this.askForMostUrgent(lastDraft));
    this.urgencies.fill(0);
  }

  /** `bounds` are the regions'. One that the coarsest level lacks has no leaf to speak for it. */
  offer(chooser: Chooser<SplatScene>, sight: Sight, bounds: Float32Array): void {
    for (const region of this.lacking)
      if (!this.shown.has(region) && sight.sees(bounds, region, sight.whole, undefined, 0))
        this.urgencies[region] = URGENT;
    chooser.visit(this.base, 1);
    for (const { piece, before, weight } of this.shown.values()) {
      chooser.visit(piece, weight);
      if (before) chooser.visit(before, 1 - weight);
    }
  }

  /** The draft that was chosen draws this node. */
  use(piece: Piece<SplatScene>): void {
    if (piece instanceof RegionPiece) this.shown.get(piece.region)!.usedAt = this.now;
  }

  want(piece: Piece<SplatScene>, leaf: number, urgency: number): void {
    const { urgencies, regionOf, shown } = this;
    const { order, count } = piece.tree;
    if (piece instanceof RegionPiece)
      return void (urgencies[piece.region] = Math.max(urgencies[piece.region], urgency));
    // A leaf of the coarsest level may lie across several regions.
    for (let at = leaf * CLUSTER; at < Math.min((leaf + 1) * CLUSTER, count); at += 31) {
      const region = regionOf[order?.[at] ?? at];
      if (!shown.has(region)) urgencies[region] = Math.max(urgencies[region], urgency);
    }
  }

  private askForMostUrgent(lastDraft: number): boolean {
    const { urgencies, levels, asked, stream } = this;
    let region = 0;
    for (let other = 1; other < urgencies.length; other++)
      if (urgencies[other] > urgencies[region]) region = other;
    if (urgencies[region] < URGENT) return false;
    urgencies[region] = 0;
    const isBusy = asked.has(region) || (this.shown.get(region)?.weight ?? 1) < 1;
    const { runs } = stream.regions[region];
    const level = runs.findLastIndex((run, each) => run && each < levels[region]);
    const run = runs[level];
    if (isBusy || !run) return true;
    if (!this.makeRoom(run.count, lastDraft)) return false;

    levels[region] = level;
    asked.add(region);
    this.held += run.count;
    this.askedSplats += run.count;
    this.reader.ask({ ...run, wantsMerged: true }, ({ splats, tree, merged }) => {
      asked.delete(region);
      this.askedSplats -= run.count;
      this.held += splats.count - run.count;
      if (splats.count === 0) return;
      const piece = Object.assign(new RegionPiece(splats, tree, () => urgencies.length), {
        merged,
        region,
      });
      const [before, since] = [this.shown.get(region)?.piece, performance.now()];
      this.shown.set(region, { piece, before, since, weight: 0, usedAt: since });
    });
    return true;
  }

  /** Only what the last draft did not draw is let go, so nobody sees it happen. */
  private makeRoom(count: number, lastDraft: number): boolean {
    if (this.held + count <= this.room) return true;
    const unused = [...this.shown.values()]
      .filter(
        ({ piece, usedAt, weight }) =>
          usedAt < lastDraft && weight === 1 && !this.asked.has(piece.region),
      )
      .sort((a, b) => a.usedAt - b.usedAt);
    for (const { piece } of unused) {
      const { region, scene } = piece;
      this.shown.delete(region);
      this.held -= scene.count;
      this.levels[region] = this.stream.regions[region].runs.length - 1;
      this.states = this.states.with(region, 0);
      this.countInBase(region, 1);
      if (this.held + count <= this.room) return true;
    }
    return false;
  }

  private fadeIn(shown: Shown): void {
    const { piece, before } = shown;
    shown.weight = Math.min((this.now - shown.since) / FADE_MS, 1);
    if (!before) this.states = this.states.with(piece.region, (shown.weight * FADED) & FADED);
    if (shown.weight < 1) return;
    if (before) this.held -= before.scene.count;
    else this.countInBase(piece.region, -1);
    shown.before = undefined;
  }

  private countInBase(region: number, change: number): void {
    const { live, tree } = this.base;
    const [first, end] = this.stream.regions[region].coarse;
    for (let index = first; index < end; index++) {
      for (let level = 0; level < tree.levels.length - 1; level++)
        live![tree.levels[level] + (this.leafOf[index] >> (2 * level))] += change;
    }
  }
}
