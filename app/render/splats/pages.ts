// A device limits the size of a buffer, so a scene goes to it in pages of whole clusters.
import { toHalf } from '../../core/half.ts';
import { Uses } from '../../gpu/barriers.ts';
import { ARRAY_USAGE, asArray, mostElements, type ShaderArray } from '../../gpu/arrays.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { uploadBuffer, type Items } from '../../gpu/upload.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import { CLUSTER, clustersIn } from './clusters.ts';

export interface Page {
  readonly firstCluster: number;
  readonly clusters: number;
  readonly splats: ShaderArray;
  readonly harmonics: ShaderArray;
}

/** To project it for one view, in blended pixels. Most of that is reading its harmonics. */
export const WORK_A_SPLAT = 32;

export const QUAD_BYTES = 16;

/** Writes the splats from `first` up to `end` at the start of `staging`. */
type Packer = { stride: number; pack(staging: ArrayBuffer, first: number, end: number): void };

/** As splats/splat.glsl unpacks them. Scales and rotations err by less than one part in 15,000. */
function shapePacker({ positions, opacities, rotations, scales }: SplatScene): Packer {
  const scaleBits = new Int32Array(scales.buffer, scales.byteOffset, scales.length);
  const rounded = (at: number): number => ((scaleBits[at] & 0x7fffffff) + 0x200) >>> 10;
  return {
    stride: 2 * QUAD_BYTES,
    pack(staging, first, end) {
      const [floats, words, shorts] = [
        new Float32Array(staging),
        new Int32Array(staging),
        new Int16Array(staging),
      ];
      for (let i = first, at = 0; i < end; i++, at += 8) {
        for (let k = 0; k < 3; k++) floats[at + k] = positions[i * 3 + k];
        floats[at + 3] = opacities[i];
        const third = rounded(i * 3 + 2);
        words[at + 4] = (rounded(i * 3) << 11) | (third >> 10);
        words[at + 5] = (rounded(i * 3 + 1) << 11) | (third & 0x3ff);
        for (let k = 0; k < 4; k++)
          shorts[2 * at + 12 + k] = Math.round(rotations[i * 4 + k] * 0x7fff);
      }
    },
  };
}

/** Half floats, padded to a whole quad of words. They err by less than a tenth of an 8-bit step. */
function harmonicPacker(scene: SplatScene): Packer {
  const { harmonics } = scene;
  const stored = 3 * coefficientsOf(scene.shDegree);
  const padded = 8 * Math.ceil(stored / 8);
  return {
    stride: padded * 2,
    pack(staging, first, end) {
      const halves = new Uint16Array(staging);
      for (let i = first, at = 0; i < end; i++, at += padded) {
        for (let k = 0; k < stored; k++) halves[at + k] = toHalf(harmonics[i * stored + k]);
      }
    },
  };
}

export async function uploadPages(
  { gpu, scope, job, layers }: LoadContext,
  scene: SplatScene,
): Promise<Page[]> {
  const [shapes, harmonics] = [shapePacker(scene), harmonicPacker(scene)];
  const mostBytes = mostElements(gpu, 4) * QUAD_BYTES;
  const fitting = mostBytes / Math.max(shapes.stride, harmonics.stride);
  const quickEnough = Math.max(gpu.facts.workASubmit / (WORK_A_SPLAT * layers), CLUSTER);
  const perPage = Math.floor(Math.min(fitting, quickEnough) / CLUSTER);
  const total = clustersIn(scene.count);

  let uploaded = 0;
  const upload = async (
    label: string,
    packer: Packer,
    start: number,
    count: number,
  ): Promise<ShaderArray> => {
    const items: Items = {
      count,
      stride: packer.stride,
      write(staging, first, length) {
        // The last cluster is filled up with splats of no opacity.
        if (start + first + length > scene.count) new Uint8Array(staging).fill(0);
        packer.pack(staging, start + first, Math.min(start + first + length, scene.count));
      },
    };
    const onProgress = (activity: string, fraction: number): void =>
      job.onProgress?.(activity, (uploaded + fraction * count) / (2 * total * CLUSTER));
    const description = {
      label,
      usage: ARRAY_USAGE,
      use: Uses.computeRead,
      items,
    };
    const buffer = await uploadBuffer(gpu, scope, description, { signal: job.signal, onProgress });
    uploaded += count;
    return asArray(gpu, scope, label, buffer, 4);
  };

  const pages: Page[] = [];
  for (let firstCluster = 0; firstCluster < total; firstCluster += perPage) {
    const clusters = Math.min(perPage, total - firstCluster);
    const [start, count] = [firstCluster * CLUSTER, clusters * CLUSTER];
    pages.push({
      firstCluster,
      clusters,
      splats: await upload(`splats, page ${pages.length}`, shapes, start, count),
      harmonics: await upload(`harmonics, page ${pages.length}`, harmonics, start, count),
    });
  }
  return pages;
}
