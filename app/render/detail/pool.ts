// The device holds a fixed number of clusters. Each is sent when it is first drawn, and once the
// pool is full it takes the place of one that has gone unused the longest.
import { totalmem } from 'node:os';
import { FileError } from '../../core/errors.ts';
import {
  ARRAY_USAGE,
  asArray,
  mostElements,
  type ElementWords,
  type ShaderArray,
} from '../../gpu/arrays.ts';
import type { Use } from '../../gpu/barriers.ts';
import { createBuffer, type GpuBuffer } from '../../gpu/buffer.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { scatterItems } from '../../gpu/upload.ts';
import { VK } from '../../native/vulkan.ts';
import { CLUSTER, type Piece } from '../../scene/detail/tree.ts';

/** One of the arrays that a shader reads a cluster from. */
export interface Packer<Of> {
  readonly label: string;
  readonly words: ElementWords;
  /** Bytes for each member. */
  readonly stride: number;
  /** Gives the way to write a node as the `at`-th cluster of some zeroed memory. */
  into(memory: ArrayBuffer): (piece: Piece<Of>, node: number, at: number) => void;
}

/** A shader can bind only so much of a buffer, so a pool is in pages, which are made when needed. */
export interface Page {
  readonly buffers: readonly GpuBuffer[];
  readonly arrays: readonly ShaderArray[];
}

/** By default both follow the device. */
export interface PoolOptions {
  /** The most that a scene's splats, or its points, take on the device. */
  readonly poolBytes?: number;
  /** How many are drawn at once. */
  readonly sliceSize?: number;
}

/** So few splats or points are quick to draw whole, and need no drafts. */
export const mostPlainFor = ({ sliceSize = Infinity }: PoolOptions): number =>
  Math.min(2 ** 18, sliceSize);

const MOST_PAGE_BYTES = 2 ** 28;

/** For all the splats, or all the points, of a scene. */
export function defaultPoolBytes({ facts }: Gpu): number {
  if (facts.isCpu) return totalmem() / 8;
  const own = facts.memoryTypes.filter(({ flags }) => flags & VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  return Math.max(...own.map(({ heapBytes }) => heapBytes)) / 3;
}

export class Pool<Of> {
  readonly pages: Page[] = [];
  readonly clustersAPage: number;

  private capacity: number;
  private filled = 0;
  /** By place: the `places` of the piece that it holds, which node of it, and its last turn. */
  private readonly owners: Int32Array[] = [];
  private readonly nodes: Int32Array;
  private readonly turns: Float64Array;
  private turn = 1;
  /** Places that may be taken, last first, unless they have been used since this turn. */
  private stale: number[] = [];
  private staleSince = 0;
  private readonly unsent: { piece: Piece<Of>; node: number; place: number }[] = [];

  constructor(
    private readonly context: LoadContext,
    private readonly packers: readonly Packer<Of>[],
    private readonly use: Use,
    bytes: number,
    /** It need hold no more clusters than this. */
    most: number,
  ) {
    const bytesACluster = CLUSTER * packers.reduce((sum, { stride }) => sum + stride, 0);
    this.capacity = Math.max(1, Math.min(most, Math.floor(bytes / bytesACluster)));
    const fitting = packers.map(
      ({ words, stride }) => (4 * words * mostElements(context.gpu, words)) / (stride * CLUSTER),
    );
    this.clustersAPage = Math.floor(Math.min(MOST_PAGE_BYTES / bytesACluster, ...fitting));
    this.nodes = new Int32Array(this.capacity);
    this.turns = new Float64Array(this.capacity);
    // Now, so that a device with no room fails the load, and the scene before stays.
    this.addPage();
  }

  /** After a submission: copies run before the next, so what that has used may now be overwritten. */
  startTurn(): void {
    this.turn++;
  }

  /** -1 if this turn has used every place. The cluster is there once `send` has been called. */
  placeOf(piece: Piece<Of>, node: number): number {
    let place = piece.places[node];
    if (place < 0) {
      place = this.hasRoom() ? this.filled++ : this.evict();
      if (place < 0) return place;
      piece.places[node] = place;
      this.owners[place] = piece.places;
      this.nodes[place] = node;
      this.unsent.push({ piece, node, place });
    }
    this.turns[place] = this.turn;
    return place;
  }

  /** For nodes whose contents have changed. */
  forget({ places }: Piece<Of>, firstNode: number): void {
    for (const place of places.subarray(firstNode)) if (place >= 0) this.turns[place] = 0;
    places.fill(-1, firstNode);
  }

  /** Returns whether there was anything to send, which is then a step of the frame. */
  send(frame: Frame): boolean {
    const { unsent, clustersAPage, use } = this;
    if (unsent.length === 0) return false;
    frame.step('upload');
    this.pages.forEach(({ buffers }, page) => {
      const own = unsent.filter(({ place }) => Math.floor(place / clustersAPage) === page);
      const places = own.map(({ place }) => place % clustersAPage);
      this.packers.forEach((packer, array) => {
        const write = (staging: ArrayBuffer, first: number, count: number): void => {
          new Uint8Array(staging).fill(0);
          const pack = packer.into(staging);
          for (let at = 0; at < count; at++) pack(own[first + at].piece, own[first + at].node, at);
        };
        const items = { count: own.length, stride: packer.stride * CLUSTER, write };
        scatterItems(this.context.gpu, buffers[array], { use, items }, places);
      });
    });
    unsent.length = 0;
    return true;
  }

  private hasRoom(): boolean {
    try {
      const { filled, capacity } = this;
      if (filled < capacity && filled === this.pages.length * this.clustersAPage) this.addPage();
    } catch (error) {
      // Other programs have taken the device's memory, so the pool stays as large as it is.
      if (!(error instanceof FileError)) throw error;
      this.capacity = this.filled;
    }
    return this.filled < this.capacity;
  }

  private addPage(): void {
    const { gpu, scope } = this.context;
    const clusters = Math.min(this.clustersAPage, this.capacity - this.filled);
    const usage = ARRAY_USAGE | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
    const labels = this.packers.map(({ label }) => `${label}, page ${this.pages.length}`);
    const buffers = this.packers.map(({ stride }, i) =>
      createBuffer(gpu, scope, { label: labels[i], size: clusters * CLUSTER * stride, usage }),
    );
    const arrays = this.packers.map(({ words }, i) =>
      asArray(gpu, scope, labels[i], buffers[i], words),
    );
    this.pages.push({ buffers, arrays });
  }

  private evict(): number {
    const { turns, owners, nodes } = this;
    let place = this.stale.pop();
    while (place !== undefined && turns[place] > this.staleSince) place = this.stale.pop();
    if (place === undefined) {
      // The oldest eighth at once, since finding them takes a sort.
      const oldest = turns.slice(0, this.filled).sort()[this.filled >> 3];
      this.staleSince = Math.min(oldest, this.turn - 1);
      this.stale = owners
        .map((_, each) => each)
        .filter((each) => turns[each] <= this.staleSince)
        .reverse();
      place = this.stale.pop();
      if (place === undefined) return -1;
    }
    if (owners[place][nodes[place]] === place) owners[place][nodes[place]] = -1;
    return place;
  }
}
