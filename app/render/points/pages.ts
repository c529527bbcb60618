// A shader can bind only so much of a buffer, so a large cloud goes to the device in pages.
import { either, Uses } from '../../gpu/barriers.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { uploadBuffer, type Items } from '../../gpu/upload.ts';
import { VK } from '../../native/vulkan.ts';
import { partOf } from '../../scene/batches.ts';
import { intensityGrey, type PointScene, type PointStyle } from '../../scene/points.ts';

const POINT_BYTES = 16;
/** For one round at the usual size, in blended pixels. A page has room for larger ones. */
export const WORK_A_POINT = 16;

export interface Page {
  readonly first: number;
  readonly count: number;
  readonly buffer: GpuBuffer;
}

/** As the Points buffer in points/disc.glsl. */
function pointItems(scene: PointScene, style: PointStyle, start: number, count: number): Items {
  const { positions, colours, intensities } = scene;
  return {
    count,
    stride: POINT_BYTES,
    write(staging, first, length) {
      const floats = new Float32Array(staging, 0, length * 4);
      const bytes = new Uint8Array(staging, 0, length * POINT_BYTES);
      for (let i = 0, point = start + first; i < length; i++, point++) {
        for (let k = 0; k < 3; k++) {
          floats[i * 4 + k] = positions[point * 3 + k];
          bytes[i * POINT_BYTES + 12 + k] = colours ? colours[point * 3 + k] : 0;
        }
        bytes[i * POINT_BYTES + 15] = intensities ? intensityGrey(style, intensities[point]) : 0;
      }
    },
  };
}

export async function uploadPages(
  { gpu, scope, job }: LoadContext,
  scene: PointScene,
  style: PointStyle,
): Promise<Page[]> {
  const { maxStorageBufferRange, maxMemoryAllocationSize } = gpu.facts.limits;
  const perPage = Math.floor(
    Math.min(
      Math.min(maxStorageBufferRange, maxMemoryAllocationSize) / POINT_BYTES,
      gpu.facts.workASubmit / (4 * WORK_A_POINT),
    ),
  );
  const pageCount = Math.ceil(scene.count / perPage);
  const pages = [];
  for (let page = 0; page < pageCount; page++) {
    const count = Math.min(perPage, scene.count - page * perPage);
    const description = {
      label: `points, page ${page}`,
      usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
      use: either(Uses.computeRead, Uses.fragmentRead),
      items: pointItems(scene, style, page * perPage, count),
    };
    const buffer = await uploadBuffer(gpu, scope, description, partOf(job, page, pageCount));
    pages.push({ first: page * perPage, count, buffer });
  }
  return pages;
}
