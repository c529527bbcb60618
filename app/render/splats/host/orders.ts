// What a pool and its workers agree on.

/** All that a task reads and writes. */
export type Work<Given> = Record<keyof Given, number | Int32Array>;

/** Does one share of a job. No two shares may write the same word. */
export type Task<Given> = (work: Given, share: number, shares: number) => void;

/** Where `share` starts, when `count` items are split evenly. */
export const startOfShare = (count: number, share: number, shares: number): number =>
  Math.floor((count * share) / shares);

export interface Place {
  readonly address: number;
  readonly length: number;
}

export interface Order {
  task: string;
  shares: number;
  readonly work: Record<string, number | Place>;
}

/** Indices into the words that they share. */
export const Signal = {
  /** How many workers have not finished. */
  BUSY: 0,
  FAILED: 1,
  /** From here, a word for each share. */
  FIRST_READY: 2,
} as const;
