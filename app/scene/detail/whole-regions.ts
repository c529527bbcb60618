// The finest level of a streamed scene, a region at a time, for exact pictures.
import type { SplatScene } from '../splats.ts';
import type { Stream } from '../stream.ts';
import { bytesASplat, type RegionReader } from './region-reader.ts';
import { Bound, Piece, rootOf } from './tree.ts';

export const boundsOfRegions = ({ regions }: Stream): Float32Array =>
  Float32Array.from(regions.flatMap(({ box, reach }) => [...box.min, ...box.max, reach, 0]));

export class WholeRegions {
  readonly count: number;
  /** As a tree's. They tighten once a region has been read. */
  readonly bounds: Float32Array;
  /** How many splats are in memory. */
  held = 0;

  private readonly room: number;
  /** Least recently used first. */
  private readonly pieces = new Map<number, Piece<SplatScene>>();
  private readonly asked = new Set<number>();

  constructor(
    private readonly stream: Stream,
    private readonly reader: RegionReader,
    bytes: number,
  ) {
    const { regions, shDegree } = stream;
    this.count = regions.length;
    this.room = bytes / bytesASplat(shDegree);
    this.bounds = boundsOfRegions(stream);
  }

  /** Of the room for regions that one slice needs together. */
  shareOfRoom(region: number): number {
    return (this.stream.regions[region].runs[0]?.count ?? 0) / this.room;
  }

  /** Undefined if it has not come by `deadline`. */
  read(region: number, deadline: number): Piece<SplatScene> | undefined {
    const { pieces, asked, reader } = this;
    if (!pieces.has(region) && !asked.has(region)) this.ask(region);
    while (asked.has(region)) {
      reader.collect(deadline);
      if (performance.now() >= deadline) break;
    }
    const piece = pieces.get(region);
    if (piece && pieces.delete(region)) pieces.set(region, piece);
    return piece;
  }

  private ask(region: number): void {
    const { pieces, stream } = this;
    const { runs, firstIndex } = stream.regions[region];
    const run = runs[0] ?? { file: 0, offset: 0, count: 0 };
    this.asked.add(region);
    this.reader.ask({ ...run, wantsMerged: false }, ({ splats, tree }) => {
      this.asked.delete(region);
      this.held += splats.count;
      for (const [oldest, { scene }] of pieces) {
        if (this.held <= this.room) break;
        pieces.delete(oldest);
        this.held -= scene.count;
      }
      const first = this.count + firstIndex;
      pieces.set(region, new Piece(splats, tree, (index) => first + index));
      const root = Bound.end * rootOf(tree);
      this.bounds.set(tree.bounds.subarray(root, root + Bound.end), Bound.end * region);
    });
  }
}
