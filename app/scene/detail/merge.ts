// Gives each node above the leaves a cluster of merged splats, made from its children's.
import { allocateSplats, type SplatScene } from '../splats.ts';
import { reachOf } from './build.ts';
import { Cells } from './cells.ts';
import { addMoments, Moment, readMoments, strideFor, writeMoments } from './moments.ts';
import {
  Bound,
  BRANCHES,
  CLUSTER,
  endOfChildren,
  firstChild,
  rootOf,
  sampleOf,
  type Merged,
  type Tree,
} from './tree.ts';

export function mergeTree(scene: SplatScene, tree: Tree): Merged {
  const { levels } = tree;
  const splats = allocateSplats(CLUSTER * (rootOf(tree) + 1 - levels[1]), scene.shDegree);
  const sources = new Uint32Array(splats.count);
  const bounds = tree.bounds.slice();
  const stride = strideFor(scene.shDegree);
  const rowsByLevel = levels.map(() => new Float64Array(BRANCHES * CLUSTER * stride));
  const [cells, indices] = [new Cells(), new Uint32Array(CLUSTER)];

  /** Writes the node's splats into its parent's rows, from row `start`. Returns how many. */
  function mergeNode(node: number, level: number, start: number): number {
    const [rows, out] = [rowsByLevel[level], rowsByLevel[level + 1]];
    if (level === 0) {
      const count = sampleOf(tree, node, indices);
      for (let i = 0; i < count; i++) readMoments(scene, indices[i], out, (start + i) * stride);
      return count;
    }
    let [length, loss, reach] = [0, 0, 0];
    const end = endOfChildren(tree, node, level);
    for (let child = firstChild(tree, node, level); child < end; child++) {
      length += mergeNode(child, level - 1, length);
      loss += bounds[Bound.end * child + Bound.error] ** 4;
      reach = Math.max(reach, bounds[Bound.end * child + Bound.reach]);
    }
    cells.part(rows, length, stride);
    for (let cell = 0; cell < cells.count; cell++) {
      const [at, index] = [(start + cell) * stride, CLUSTER * (node - levels[1]) + cell];
      addMoments(rows, cells.starts, cells.firsts[cell], cells.ends[cell], out, at, stride);
      writeMoments(out, at, splats, index);
      sources[index] = out[at + Moment.source];
      loss += cells.losses[cell];
      reach = Math.max(reach, reachOf(splats, index));
    }
    bounds[Bound.end * node + Bound.reach] = reach;
    // A loss is a length to the fourth power. As a length, it shrinks with distance as any other.
    bounds[Bound.end * node + Bound.error] = loss ** 0.25;
    return cells.count;
  }

  mergeNode(rootOf(tree), levels.length - 2, 0);
  return { splats, sources, bounds };
}
