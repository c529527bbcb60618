// Chooses what a draft draws: the nodes whose error on the screen is just under a threshold, which
// is moved until they fill the budget.
import { clamp } from '../../core/geometry.ts';
import type { ClusterList } from './list.ts';
import type { Sight } from './sight.ts';
import { Bound, endOfChildren, firstChild, rootOf, type Piece } from './tree.ts';

export interface Chosen<Of> {
  readonly sight: Sight;
  readonly isHidden: boolean;
  /** Calls `visit` with each piece that a draft is made from. */
  offer(chooser: Chooser<Of>): void;
  /** From 0 to 1: how much of this node the last draft showed. */
  shareSeen?(bounds: Float32Array, node: number): number;
  /** Told of each leaf that is drawn. `urgency` is above 1 if a finer one would be. */
  onLeaf?(piece: Piece<Of>, leaf: number, urgency: number): void;
}

/** A node fades into its children while its error passes from the threshold to this times it. */
const FADE = 1.1;
/** What was hidden is drawn coarsely and not left out, so that it leaves no hole when it shows. */
const LEAST_SEEN = 0.002;
/** Only the bulk of a node matters to a draft. */
const REACH_SHARE = 0.2;
const LEAST_FILLED = 0.85;
const MOST_FILLED = 1.1;
const MOST_TRIES = 6;
const LEAST_THRESHOLD = 1e-12;

export class Chooser<Of> {
  /** After `choose`: whether the budget kept it from any leaf. */
  isCoarse = false;
  /** As a share of the picture's height. */
  private threshold = 0.002;
  private object!: Chosen<Of>;
  private index = 0;
  private limit = 0;
  private hasOpened = false;

  constructor(
    private readonly objects: readonly Chosen<Of>[],
    private readonly list: ClusterList<Of>,
    /** If not, children take over at once, and their weight tells how far a fade would have got. */
    private readonly blends: boolean,
  ) {}

  choose(budget: number): void {
    // Thresholds that have been tried: one that gave too many, and one that gave too few.
    let tooFine = 0;
    let tooCoarse = 0;
    for (let tries = 0; ;) {
      const filled = this.listUpTo(2 * budget) / budget;
      const isOver = filled > MOST_FILLED;
      if (!isOver && (filled > LEAST_FILLED || !this.isCoarse)) {
        // A little now, so that no later frame needs a jump.
        if (filled > 1 || this.isCoarse) this.threshold *= filled ** 0.1;
        return;
      }
      if (isOver) tooFine = this.threshold;
      else tooCoarse = this.threshold;
      // The roots alone may be past the budget, and they must all be drawn.
      if (isOver && !this.hasOpened) return void this.listUpTo(Infinity);
      // A try that lists next to nothing costs next to nothing.
      if (tooFine || filled > 0.05 || this.threshold <= LEAST_THRESHOLD) tries++;
      if (tries >= MOST_TRIES && tooCoarse) {
        this.threshold = tooCoarse;
        return void (isOver && this.listUpTo(Infinity));
      }
      // The count goes roughly with the inverse square of the threshold.
      const guess = this.threshold * Math.max(filled, 0.05) ** 0.6;
      this.threshold =
        tooFine && tooCoarse ? Math.sqrt(tooFine * tooCoarse) : Math.max(guess, LEAST_THRESHOLD);
    }
  }

  visit(piece: Piece<Of>, weight: number): void {
    const { tree } = piece;
    this.visitNode(piece, rootOf(tree), tree.levels.length - 2, weight, 1);
  }

  private listUpTo(limit: number): number {
    const { objects, list } = this;
    list.clear();
    this.limit = limit;
    this.isCoarse = this.hasOpened = false;
    for (this.index = 0; this.index < objects.length; this.index++) {
      this.object = objects[this.index];
      if (!this.object.isHidden) this.object.offer(this);
    }
    return list.length;
  }

  private visitNode(piece: Piece<Of>, node: number, level: number, weight: number, above: number) {
    const { object, list } = this;
    const { sight } = object;
    const { tree, merged, live } = piece;
    const { bounds } = merged ?? tree;
    if (list.length > this.limit || live?.[node] === 0) return;
    if (!sight.sees(bounds, node, sight.whole, undefined, REACH_SHARE)) return;
    if (level === 0) {
      list.add(this.index, piece, node, weight);
      return object.onLeaf?.(piece, node, above);
    }

    let urgency =
      (sight.zoom * bounds[Bound.end * node + Bound.error]) / sight.near / this.threshold;
    // An error is the fourth root of what the picture loses.
    if (urgency > 1 && object.shareSeen)
      urgency *= Math.sqrt(Math.sqrt(Math.max(object.shareSeen(bounds, node), LEAST_SEEN)));
    const share = clamp((urgency - 1) / (FADE - 1), 0, 1);
    this.isCoarse ||= share < 1;
    if (this.blends ? share < 1 : share === 0)
      list.add(this.index, piece, node, weight * (1 - share));
    if (share === 0) return;
    this.hasOpened = true;
    const end = endOfChildren(tree, node, level);
    for (let child = firstChild(tree, node, level); child < end; child++)
      this.visitNode(piece, child, level - 1, this.blends ? weight * share : share, urgency);
  }
}
