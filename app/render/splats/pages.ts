// A shader can bind only so much of a buffer, so a scene goes to the device in pages.
import { toHalf } from '../../core/half.ts';
import { Uses } from '../../gpu/barriers.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import { uploadBuffer, type Items } from '../../gpu/upload.ts';
import { VK } from '../../native/vulkan.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';

export interface Page {
  readonly first: number;
  readonly count: number;
  readonly splats: GpuBuffer;
  readonly harmonics: GpuBuffer;
}

export const drawnDegree = (scene: SplatScene): number => Math.min(scene.shDegree, 3);

/** As the Splat struct in splats/project.comp. */
function splatItems(scene: SplatScene, start: number, count: number): Items {
  const { positions, opacities, rotations, scales } = scene;
  return {
    count,
    stride: 48,
    write(staging, first, length) {
      const floats = new Float32Array(staging, 0, length * 12);
      for (let i = start + first, at = 0; at < floats.length; i++, at += 12) {
        for (let k = 0; k < 3; k++) floats[at + k] = positions[i * 3 + k];
        floats[at + 3] = opacities[i];
        for (let k = 0; k < 4; k++) floats[at + 4 + k] = rotations[i * 4 + k];
        for (let k = 0; k < 3; k++) floats[at + 8 + k] = scales[i * 3 + k];
      }
    },
  };
}

/** Half floats, padded to a whole word. They err by less than a tenth of an 8-bit step. */
function harmonicItems(scene: SplatScene, start: number, count: number): Items {
  const { harmonics } = scene;
  const stored = 3 * coefficientsOf(scene.shDegree);
  const drawn = 3 * coefficientsOf(drawnDegree(scene));
  const padded = drawn + (drawn % 2);
  return {
    count,
    stride: padded * 2,
    write(staging, first, length) {
      const halves = new Uint16Array(staging, 0, length * padded);
      for (
        let from = (start + first) * stored, at = 0;
        at < halves.length;
        from += stored, at += padded
      ) {
        for (let k = 0; k < drawn; k++) halves[at + k] = toHalf(harmonics[from + k]);
      }
    },
  };
}

export async function uploadPages(
  { gpu, scope, job }: StepContext,
  scene: SplatScene,
): Promise<Page[]> {
  const { maxStorageBufferRange, maxMemoryAllocationSize } = gpu.facts.limits;
  const widest = Math.max(splatItems(scene, 0, 0).stride, harmonicItems(scene, 0, 0).stride);
  const perPage = Math.floor(Math.min(maxStorageBufferRange, maxMemoryAllocationSize) / widest);
  const pageCount = Math.ceil(scene.count / perPage);

  let uploaded = 0;
  const upload = async (label: string, items: Items): Promise<GpuBuffer> => {
    const onProgress = (activity: string, fraction: number): void =>
      job.onProgress?.(activity, (uploaded + fraction * items.count) / (2 * scene.count));
    const description = {
      label,
      usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
      use: Uses.computeRead,
      items,
    };
    const buffer = await uploadBuffer(gpu, scope, description, { signal: job.signal, onProgress });
    uploaded += items.count;
    return buffer;
  };

  const pages: Page[] = [];
  for (let page = 0; page < pageCount; page++) {
    const first = page * perPage;
    const count = Math.min(perPage, scene.count - first);
    const splats = await upload(`splats, page ${page}`, splatItems(scene, first, count));
    const harmonics = await upload(`harmonics, page ${page}`, harmonicItems(scene, first, count));
    pages.push({ first, count, splats, harmonics });
  }
  return pages;
}
