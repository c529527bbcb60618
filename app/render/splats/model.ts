// One file's splats: their tree, their pool on the device, and for a stream the regions in memory.
import { Uses } from '../../gpu/barriers.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { buildTree } from '../../scene/detail/build.ts';
import { FinerRegions } from '../../scene/detail/finer-regions.ts';
import type { RegionReader } from '../../scene/detail/region-reader.ts';
import { Piece, type Tree } from '../../scene/detail/tree.ts';
import { WholeRegions } from '../../scene/detail/whole-regions.ts';
import { hasSolidCores, type SplatScene } from '../../scene/splats.ts';
import { mergeOnThread } from '../detail/builder.ts';
import { Pool } from '../detail/pool.ts';
import { packersFor } from './packers.ts';

export interface Room {
  /** A scene of more splats than this is put in spatial order, and gets merged ones. */
  readonly mostPlain: number;
  readonly poolBytes: number;
  readonly reader?: RegionReader;
}

/** A stream's regions take their own memory too: this much for each byte of the pool. */
const FOR_EXACT = 7 / 6;
const FOR_DRAFTS = 2 / 3;

export async function loadModel(context: LoadContext, scene: SplatScene, room: Room) {
  if (scene.count <= room.mostPlain && !scene.stream)
    return new SplatModel(context, scene, await buildTree(scene, false, context.job), room);
  // An edit or another tab may load the same asset again.
  const spatialTrees = context.gpu.cached('spatial trees', () => new WeakMap<SplatScene, Tree>());
  const tree = spatialTrees.get(scene) ?? (await buildTree(scene, true, context.job));
  spatialTrees.set(scene, tree);
  return new SplatModel(context, scene, tree, room);
}

export class SplatModel {
  readonly piece: Piece<SplatScene>;
  readonly pool: Pool<SplatScene>;
  readonly shDegree: number;
  readonly hasCores: boolean;
  readonly regions?: WholeRegions;
  readonly finer?: FinerRegions;
  private merging?: Promise<void>;

  constructor(
    private readonly context: LoadContext,
    readonly scene: SplatScene,
    tree: Tree,
    { poolBytes, reader }: Room,
  ) {
    const { stream } = scene;
    if (stream && reader) {
      this.regions = new WholeRegions(stream, reader, FOR_EXACT * poolBytes);
      this.finer = new FinerRegions(scene, tree, stream, reader, FOR_DRAFTS * poolBytes);
    }
    this.piece = this.finer?.base ?? new Piece(scene, tree);
    this.shDegree = (stream ?? scene).shDegree;
    this.hasCores = stream?.hasCores ?? hasSolidCores(scene);
    const most = stream ? Infinity : this.piece.places.length;
    this.pool = new Pool(context, packersFor(this.shDegree), Uses.computeRead, poolBytes, most);
  }

  prepareDrafts(): Promise<void> {
    return (this.merging ??= this.merge());
  }

  private async merge(): Promise<void> {
    const { piece, scene, pool, context } = this;
    if (!piece.tree.order) return;
    piece.merged = await mergeOnThread(context, scene, piece.tree);
    pool.forget(piece, piece.tree.levels[1]);
  }
}
