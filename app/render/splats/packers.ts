// Writes clusters of splats as splats/splat.glsl and splats/harmonics.glsl read them.
import { toHalf } from '../../core/half.ts';
import { CLUSTER, levelOf, sampleOf, type Piece } from '../../scene/detail/tree.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import type { Packer } from '../detail/pool.ts';

export const QUAD_BYTES = 16;

const indices = new Uint32Array(CLUSTER);
const members = {
  splats: undefined as unknown as SplatScene,
  count: 0,
  growth: 1,
  isMerged: false,
};

/** Until its splats are merged, a node above the leaves is a sample of them, grown to fill gaps. */
function membersOf({ scene, tree, merged }: Piece<SplatScene>, node: number): typeof members {
  const level = levelOf(tree, node);
  members.isMerged = level > 0 && !!merged;
  members.splats = members.isMerged ? merged!.splats : scene;
  members.growth = members.isMerged ? 1 : 2 ** level;
  members.count = members.isMerged ? CLUSTER : sampleOf(tree, node, indices);
  if (members.isMerged)
    for (let i = 0; i < CLUSTER; i++) indices[i] = CLUSTER * (node - tree.levels[1]) + i;
  return members;
}

const scale = new Float32Array(3);
const scaleBits = new Int32Array(scale.buffer);
const rounded = (axis: number): number => ((scaleBits[axis] & 0x7fffffff) + 0x200) >>> 10;

/** Scales and rotations err by less than one part in 15,000. Padding has no opacity. */
const shapes: Packer<SplatScene> = {
  label: 'splats',
  words: 4,
  stride: 2 * QUAD_BYTES,
  into(memory) {
    const [floats, words, shorts] = [Float32Array, Int32Array, Int16Array].map(
      (Of) => new Of(memory),
    );
    return (piece, node, cluster) => {
      const { splats, count, growth } = membersOf(piece, node);
      const { positions, opacities, rotations, scales } = splats;
      for (let i = 0, at = 8 * CLUSTER * cluster; i < count; i++, at += 8) {
        const index = indices[i];
        for (let k = 0; k < 3; k++) {
          floats[at + k] = positions[3 * index + k];
          scale[k] = growth * scales[3 * index + k];
        }
        floats[at + 3] = opacities[index];
        const third = rounded(2);
        words[at + 4] = (rounded(0) << 11) | (third >> 10);
        words[at + 5] = (rounded(1) << 11) | (third & 0x3ff);
        for (let k = 0; k < 4; k++)
          shorts[2 * at + 12 + k] =
            ((rotations[4 * index + k] * 0x7fff + 0x10000 + 0.5) | 0) - 0x10000;
      }
    };
  },
};

/** Half floats, padded to a whole quad of words. They err by less than a tenth of an 8-bit step. */
function harmonicsOf(degree: number): Packer<SplatScene> {
  const room = 3 * coefficientsOf(degree);
  const padded = 8 * Math.ceil(room / 8);
  return {
    label: 'harmonics',
    words: 4,
    stride: 2 * padded,
    into(memory) {
      const halves = new Uint16Array(memory);
      return (piece, node, cluster) => {
        const { splats, count } = membersOf(piece, node);
        const { harmonics } = splats;
        const stored = 3 * coefficientsOf(splats.shDegree);
        const kept = Math.min(stored, room);
        for (let i = 0, at = padded * CLUSTER * cluster; i < count; i++, at += padded)
          for (let k = 0; k < kept; k++)
            halves[at + k] = toHalf(harmonics[indices[i] * stored + k]);
      };
    },
  };
}

const sources: Packer<SplatScene> = {
  label: 'sources',
  words: 1,
  stride: 4,
  into(memory) {
    const words = new Uint32Array(memory);
    return (piece, node, cluster) => {
      const { count, isMerged } = membersOf(piece, node);
      for (let i = 0; i < count; i++)
        words[CLUSTER * cluster + i] = piece.sourceOf(
          isMerged ? piece.merged!.sources[indices[i]] : indices[i],
        );
    };
  },
};

export const packersFor = (degree: number) => [shapes, harmonicsOf(degree), sources];
