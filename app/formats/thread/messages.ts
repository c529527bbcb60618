// What passes between the window's thread and a reading thread.
import { partsOf } from '../../scene/group.ts';
import type { Scene } from '../../scene/scene.ts';
import type { FrameOptions, Sequence } from '../../scene/sequence.ts';
import type { SplatScene } from '../../scene/splats.ts';
import { CellBlocks } from '../../scene/tiles/cell-blocks.ts';
import { Grid } from '../../scene/tiles/grid.ts';
import { arraysOf } from '../../scene/tiles/tile-map.ts';
import type { Extras } from '../convert/extras.ts';
import type { OpenOptions } from '../format.ts';
import type { Opened } from '../open.ts';

/** A thread is asked to open one file, and then, if that is a sequence, for its frames. */
export type Question =
  | { readonly path: string; readonly options: OpenOptions }
  | { readonly position: number; readonly options: FrameOptions };

/** What leads back to the file's rows cannot change threads. A list of what they held does. */
export interface OpenedOnThread extends Opened {
  readonly extras?: Extras;
  /** Those with which it was opened. */
  readonly options?: OpenOptions;
}

export interface FrameOnThread extends SplatScene {
  /** Set if trails follow the splats that the file stores. */
  readonly storedCount?: number;
}

/** The sequence itself stays on the thread. */
export type OpenedAnswer = Omit<OpenedOnThread, 'sequence'> & {
  sequence?: Omit<Sequence, 'frameAt'>;
};
export type Answer = OpenedAnswer | { readonly scene: FrameOnThread };

export type Reply =
  | { readonly progress: [activity: string, fraction: number] }
  | { readonly answer: Answer }
  | { readonly failure: { exitStatus: number; message: string } };

/** Smaller arrays may be slices of Node's shared pool, which cannot be handed over. */
const LEAST_HANDED_OVER = 2 ** 16;

const layersOf = (scene: Scene) => (scene.kind === 'tiles' ? scene.layers : []);

/** The memory that changes threads without a copy. */
export function largeBuffersOf(scene: Scene): ArrayBuffer[] {
  const arrays = [
    ...partsOf(scene).flatMap((part): unknown[] => Object.values(part)),
    ...layersOf(scene).flatMap(arraysOf),
  ].filter((value) => ArrayBuffer.isView(value));
  const buffers = new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer));
  return [...buffers].filter(({ byteLength }) => byteLength >= LEAST_HANDED_OVER);
}

/** An object arrives with its fields, but not its methods. */
export function restoreClasses(scene: Scene): void {
  for (const layer of layersOf(scene)) {
    if (layer.type !== 'image') Object.setPrototypeOf(layer.grid, Grid.prototype);
    if (layer.type === 'tiles') Object.setPrototypeOf(layer.cells, CellBlocks.prototype);
  }
}
