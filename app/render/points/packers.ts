// Writes clusters of points as points/disc.glsl reads them.
import { CLUSTER, sampleOf, type Piece } from '../../scene/detail/tree.ts';
import { intensityGrey, type PointScene, type PointStyle } from '../../scene/points.ts';
import type { Packer } from '../detail/pool.ts';

const indices = new Uint32Array(CLUSTER);

/** The last cluster is filled up with its last point, which changes nothing in the picture. */
function membersOf({ tree }: Piece<PointScene>, node: number): Uint32Array {
  const count = sampleOf(tree, node, indices);
  return indices.fill(indices[count - 1], count);
}

const pointsWith = (style: PointStyle): Packer<PointScene> => ({
  label: 'points',
  words: 4,
  stride: 16,
  into(memory) {
    const [floats, bytes] = [new Float32Array(memory), new Uint8Array(memory)];
    return (piece, node, cluster) => {
      const { positions, colours, intensities } = piece.scene;
      const members = membersOf(piece, node);
      for (let i = 0, at = 4 * CLUSTER * cluster; i < CLUSTER; i++, at += 4) {
        const point = members[i];
        for (let k = 0; k < 3; k++) {
          floats[at + k] = positions[3 * point + k];
          if (colours) bytes[4 * at + 12 + k] = colours[3 * point + k];
        }
        if (intensities) bytes[4 * at + 15] = intensityGrey(style, intensities[point]);
      }
    };
  },
});

const sources: Packer<PointScene> = {
  label: 'sources',
  words: 1,
  stride: 4,
  into(memory) {
    const words = new Uint32Array(memory);
    return (piece, node, cluster) => words.set(membersOf(piece, node), CLUSTER * cluster);
  },
};

export const packersFor = (style: PointStyle) => [pointsWith(style), sources];
