// Each frame: cull, project and colour in a compute shader; sort by depth; blend quads far to near.
import { grouped } from '../../core/text.ts';
import { discarding, either, imageBarrier, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { COMPUTE, createDescriptorSet, createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createImage, createSampler, UNFILTERED } from '../../gpu/image.ts';
import { tooLarge } from '../../gpu/memory.ts';
import {
  createComputePipeline,
  createGraphicsPipeline,
  dispatch,
  PREMULTIPLIED,
} from '../../gpu/pipeline.ts';
import { defineRenderer, type Renderer } from '../../gpu/renderer.ts';
import { bytesOf, uploadBuffer } from '../../gpu/upload.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdDrawIndexedIndirect,
  vkCmdPipelineBarrier2,
} from '../../native/vulkan.ts';
import { CLASSIC_VARIANCE, type SplatScene } from '../../scene/splats.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { canSortOnDevice, createDeviceSorter } from './device-sorter.ts';
import { createHostSorter } from './host-sorter.ts';
import { drawnDegree, uploadPages } from './pages.ts';
import { QUADS_AN_INSTANCE } from './sorter.ts';

const PROJECT = 'splats/project.comp';
const VERTEX = 'splats/quad.vert';
const FRAGMENT = 'splats/quad.frag';
const PROJECT_GROUP_SIZE = 128;
const FOOTPRINTS_A_ROW = 2048;

const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];
const QUAD_INDICES = Uint16Array.from(
  { length: QUADS_AN_INSTANCE * 6 },
  (_, i) => Math.floor(i / 6) * 4 + QUAD_CORNERS[i % 6],
);

/** The last frame may still be drawing from the buffers that this one is about to overwrite. */
const AFTER_LAST_FRAME = memoryBarrier(
  either(Uses.compute, either(Uses.indirect, Uses.vertexRead)),
  Uses.compute,
);

function checkCount(gpu: Gpu, count: number): void {
  const { maxStorageBufferRange, maxImageDimension2D } = gpu.facts.limits;
  const most = Math.min(
    Math.floor(maxStorageBufferRange / 4),
    maxImageDimension2D * FOOTPRINTS_A_ROW,
  );
  if (count > most) throw tooLarge(gpu, `${grouped(count)} splats, past its ${grouped(most)}`);
}

export interface SplatOptions {
  /** By default, on the host for a software device and on the device for a GPU. */
  readonly sortOn?: 'host' | 'device';
}

export const splatRenderer = (scene: SplatScene, { sortOn }: SplatOptions = {}): Renderer =>
  defineRenderer({
    shaders: () => [PROJECT, VERTEX, FRAGMENT],

    pipeline: ({ gpu, scope, pass, layers }, shaders) => ({
      project: createComputePipeline(gpu, scope, {
        label: 'project splats',
        layout: createLayout(gpu, scope, {
          label: 'project splats',
          stages: COMPUTE,
          bindings: [
            'frameUniforms',
            'storageBuffer',
            'storageBuffer',
            'storageBuffer',
            'storageImage',
          ],
          pushConstantBytes: 16,
        }),
        shader: shaders[PROJECT],
        constants: [drawnDegree(scene), layers],
      }),
      quads: createGraphicsPipeline(gpu, scope, {
        label: 'splat quads',
        layout: createLayout(gpu, scope, {
          label: 'splat quads',
          stages: GRAPHICS,
          bindings: ['frameUniforms', 'storageBuffer', 'storageBuffer', 'texture'],
        }),
        vertex: shaders[VERTEX],
        fragment: shaders[FRAGMENT],
        pass,
        blend: PREMULTIPLIED,
      }),
    }),

    async buffers(context) {
      const { gpu, scope, layers } = context;
      checkCount(gpu, scene.count);
      const onDevice =
        (sortOn ? sortOn === 'device' : !gpu.facts.isCpu) && canSortOnDevice(gpu.facts);
      const indices = {
        label: 'quad indices',
        usage: VK.BUFFER_USAGE_INDEX_BUFFER_BIT,
        use: Uses.vertexInput,
        items: bytesOf(QUAD_INDICES),
      };
      return {
        cameras: createCameraUniforms(context),
        sorter: (onDevice ? createDeviceSorter : createHostSorter)(gpu, scope, scene.count),
        footprints: createImage(gpu, scope, {
          label: 'splat footprints',
          format: VK.FORMAT_R32G32B32A32_UINT,
          size: {
            width: 2 * FOOTPRINTS_A_ROW,
            height: Math.ceil(scene.count / FOOTPRINTS_A_ROW) || 1,
          },
          layers,
          usage: VK.IMAGE_USAGE_STORAGE_BIT | VK.IMAGE_USAGE_SAMPLED_BIT,
        }),
        indices: await uploadBuffer(gpu, scope, indices, {}),
        pages: await uploadPages(context, scene),
      };
    },

    texture: () => undefined,

    descriptors({ gpu, scope }, { pipelines: { project, quads }, buffers }) {
      const { cameras, sorter, footprints, indices, pages } = buffers;
      const pageSets = pages.map(({ splats, harmonics }) =>
        createDescriptorSet(gpu, scope, project.layout, [
          cameras,
          splats,
          harmonics,
          sorter.keys,
          footprints,
        ]),
      );
      const quadSet = createDescriptorSet(gpu, scope, quads.layout, [
        cameras,
        sorter.drawCommand,
        sorter.order,
        {
          view: footprints.view,
          sampler: createSampler(gpu, scope, 'splat footprints', UNFILTERED),
        },
      ]);
      const toWritable = imageBarrier(footprints, discarding(Uses.vertexRead), Uses.compute);
      const toReadable = imageBarrier(footprints, Uses.compute, Uses.vertexRead);
      const words = new Uint32Array(4);
      const floats = new Float32Array(words.buffer);

      return {
        blendSpace: 'encoded',
        draw(frame, view, target) {
          const { commands, timer } = frame;
          const uniforms = cameras.slots[frame.slot];
          writeCameras(uniforms.floats, view.cameras, scene.origin, target.size);
          const variance =
            view.antialias === 'auto' ? (scene.antialiasVariance ?? 'off') : view.antialias;
          floats[2] = variance === 'off' ? CLASSIC_VARIANCE : variance;
          words[3] = Number(variance !== 'off');

          vkCmdPipelineBarrier2(commands, AFTER_LAST_FRAME);
          vkCmdPipelineBarrier2(commands, toWritable);
          for (let page = 0; page < pages.length; page++) {
            words[0] = pages[page].first;
            words[1] = pages[page].count;
            if (page > 0) vkCmdPipelineBarrier2(commands, AFTER_LAST_FRAME);
            project.bind(commands, pageSets[page], uniforms.dynamicOffsets);
            project.push(commands, words);
            dispatch(gpu, commands, Math.ceil(pages[page].count / PROJECT_GROUP_SIZE));
          }
          vkCmdPipelineBarrier2(commands, toReadable);
          timer.mark('project');
          sorter.sort(frame);
          timer.mark('sort');

          target.begin(commands);
          quads.bind(commands, quadSet, uniforms.dynamicOffsets);
          vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT16);
          vkCmdDrawIndexedIndirect(commands, sorter.drawCommand.handle, 0, 1, 0);
          target.end(commands);
        },
      };
    },
  });
