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
  private held = 0;
  private readonly room: number;
  /** Least recently used first. */
  private readonly pieces = new Map<number, Piece<SplatScene>>();
  private readonly asked = new Set<number>();
  private wanted = -1;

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

  /** Of the room for regions that one slice needs together. The rest is for those read early. */
  shareOfRoom(region: number): number {
    return (this.stream.regions[region].runs[0]?.count ?? 0) / (this.room / 2);
  }

  /** A chunk is unpacked whole, so those of its other regions that `mayShow` are read with it. */
  want(region: number, mayShow: (other: number) => boolean): void {
    const { regions } = this.stream;
    const lacks = (each: number): boolean => !this.pieces.has(each) && !this.asked.has(each);
    this.wanted = region;
    if (!lacks(region)) return;
    this.ask(region);
    const file = regions[region].runs[0]?.file;
    let share = 0;
    regions.forEach(({ runs: [run] }, other) => {
      if (!(run && run.file === file && lacks(other) && mayShow(other))) return;
      if ((share += this.shareOfRoom(other)) < 1 / 2) this.ask(other);
    });
  }

  /** After `want`. Undefined if it has not come by `deadline`. */
  read(region: number, deadline: number): Piece<SplatScene> | undefined {
    const { pieces, asked, reader } = this;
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
        if (oldest === this.wanted) continue;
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
