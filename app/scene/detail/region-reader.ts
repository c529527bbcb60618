import type { SplatScene } from '../splats.ts';
import type { StoredRun } from '../stream.ts';
import type { Merged, Tree } from './tree.ts';

export interface RegionQuestion extends StoredRun {
  readonly wantsMerged: boolean;
}

/** A damaged chunk gives no splats, and a note. */
export interface RegionAnswer {
  readonly splats: SplatScene;
  readonly tree: Tree;
  readonly merged?: Merged;
  readonly note?: string;
}

/** Reads on another thread. It needs no turn of the event loop, since a frame has none. */
export interface RegionReader {
  ask(question: RegionQuestion, onAnswer: (answer: RegionAnswer) => void): void;
  /** Passes on the answers that have come. If none has, it waits for one until `deadline`. */
  collect(deadline?: number): void;
}

/** What a splat takes in memory, with its share of a tree. */
export const bytesASplat = (degree: number): number => 48 + 12 * (degree + 1) ** 2;
