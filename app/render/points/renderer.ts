// Draws a point cloud with no vertex buffers: the vertex shader fetches its own point.
import { Uses } from '../../gpu/barriers.ts';
import { createDescriptorSet, createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import { createGraphicsPipeline, OPAQUE } from '../../gpu/pipeline.ts';
import { defineRenderer, type Renderer, type StepContext } from '../../gpu/renderer.ts';
import { uploadBuffer, type Items } from '../../gpu/upload.ts';
import { VK, vkCmdDraw } from '../../native/vulkan.ts';
import { partOf } from '../../scene/batches.ts';
import {
  intensityGrey,
  pointStyleOf,
  type PointScene,
  type PointStyle,
} from '../../scene/points.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { STYLE_BYTES, styleWriter } from './style.ts';

const VERTEX = 'points/point.vert';
const FRAGMENT = 'points/point.frag';
const POINT_BYTES = 16;

/** As the Points buffer in points/point.vert. */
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

/** A shader can bind only so much of a buffer, so a large cloud is several, with a draw each. */
async function uploadPages({ gpu, scope, job }: StepContext, scene: PointScene, style: PointStyle) {
  const { maxStorageBufferRange, maxMemoryAllocationSize } = gpu.facts.limits;
  const perPage = Math.floor(
    Math.min(maxStorageBufferRange, maxMemoryAllocationSize) / POINT_BYTES,
  );
  const pageCount = Math.ceil(scene.count / perPage);
  const pages = [];
  for (let page = 0; page < pageCount; page++) {
    const count = Math.min(perPage, scene.count - page * perPage);
    const description = {
      label: `points, page ${page}`,
      usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
      use: Uses.vertexRead,
      items: pointItems(scene, style, page * perPage, count),
    };
    const buffer = await uploadBuffer(gpu, scope, description, partOf(job, page, pageCount));
    pages.push({ count, buffer });
  }
  return pages;
}

export const pointRenderer = (scene: PointScene): Renderer =>
  defineRenderer({
    shaders: () => [VERTEX, FRAGMENT],

    pipeline: ({ gpu, scope, pass }, shaders) =>
      createGraphicsPipeline(gpu, scope, {
        label: 'points',
        layout: createLayout(gpu, scope, {
          label: 'points',
          stages: GRAPHICS,
          bindings: ['frameUniforms', 'storageBuffer'],
          pushConstantBytes: STYLE_BYTES,
        }),
        vertex: shaders[VERTEX],
        fragment: shaders[FRAGMENT],
        pass,
        blend: OPAQUE,
        depth: 'test and write',
      }),

    async buffers(context) {
      const style = pointStyleOf(scene);
      const pages = await uploadPages(context, scene, style);
      return { style, pages, cameras: createCameraUniforms(context) };
    },

    texture: () => undefined,

    descriptors({ gpu, scope }, { pipelines: pipeline, buffers: { style, pages, cameras } }) {
      const sets = pages.map(({ buffer }) =>
        createDescriptorSet(gpu, scope, pipeline.layout, [cameras, buffer]),
      );
      const styleFor = styleWriter(scene, style);
      return {
        blendSpace: 'encoded',
        draw({ commands, slot }, view, target) {
          writeCameras(cameras.slots[slot].floats, view.cameras, scene.origin, target.size);
          target.begin(commands);
          pipeline.push(commands, styleFor(view));
          for (let page = 0; page < pages.length; page++) {
            pipeline.bind(commands, sets[page], cameras.slots[slot].dynamicOffsets);
            vkCmdDraw(commands, 3 * pages[page].count, 1, 0, 0);
          }
          target.end(commands);
        },
      };
    },
  });
