// The smallest renderer, and the one to read first: it is the tutorial's textured triangle.
import { Uses } from '../../gpu/barriers.ts';
import { createDescriptorSet, createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import { createSampler } from '../../gpu/image.ts';
import { createGraphicsPipeline, OPAQUE } from '../../gpu/pipeline.ts';
import { defineRenderer, type Renderer } from '../../gpu/renderer.ts';
import { bytesOf, rowsOf, uploadBuffer, uploadTexture } from '../../gpu/upload.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdBindVertexBuffers,
  vkCmdDrawIndexed,
} from '../../native/vulkan.ts';
import type { MeshScene } from '../../scene/mesh.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';

const VERTEX = 'mesh/mesh.vert';
const FRAGMENT = 'mesh/mesh.frag';

/** Each has a buffer to itself, at the binding and location of its place in this list. */
const ATTRIBUTES = [
  { name: 'positions', format: VK.FORMAT_R32G32B32_SFLOAT, stride: 12 },
  { name: 'colours', format: VK.FORMAT_R32G32B32_SFLOAT, stride: 12 },
  { name: 'uvs', format: VK.FORMAT_R32G32_SFLOAT, stride: 8 },
] as const;

export const meshRenderer = (scene: MeshScene): Renderer =>
  defineRenderer({
    shaders: () => [VERTEX, FRAGMENT],

    pipeline: ({ gpu, scope, pass }, shaders) =>
      createGraphicsPipeline(gpu, scope, {
        label: 'mesh',
        layout: createLayout(gpu, scope, {
          label: 'mesh',
          stages: GRAPHICS,
          bindings: ['frameUniforms', 'texture'],
        }),
        vertex: shaders[VERTEX],
        fragment: shaders[FRAGMENT],
        vertexInput: {
          pVertexBindingDescriptions: ATTRIBUTES.map(({ stride }, i) => ({ binding: i, stride })),
          pVertexAttributeDescriptions: ATTRIBUTES.map(({ format }, i) => ({
            location: i,
            binding: i,
            format,
          })),
        },
        pass,
        blend: OPAQUE,
      }),

    async buffers(context) {
      const { gpu, scope, job } = context;
      const upload = async (
        label: 'indices' | (typeof ATTRIBUTES)[number]['name'],
        usage: number,
      ) => {
        const description = { label, usage, use: Uses.vertexInput, items: bytesOf(scene[label]) };
        return (await uploadBuffer(gpu, scope, description, job)).handle;
      };
      const vertices = [];
      for (const { name } of ATTRIBUTES)
        vertices.push(await upload(name, VK.BUFFER_USAGE_VERTEX_BUFFER_BIT));
      const indices = await upload('indices', VK.BUFFER_USAGE_INDEX_BUFFER_BIT);
      return { vertices, indices, cameras: createCameraUniforms(context) };
    },

    async texture({ gpu, scope, job }) {
      const label = 'base colour';
      const description = {
        label,
        format: VK.FORMAT_R8G8B8A8_SRGB,
        ...rowsOf(scene.texture),
        mipmapped: true,
      };
      const { view } = await uploadTexture(gpu, scope, description, job);
      const sampling = { filter: VK.FILTER_LINEAR, addressing: VK.SAMPLER_ADDRESS_MODE_REPEAT };
      return { view, sampler: createSampler(gpu, scope, label, sampling) };
    },

    descriptors({ gpu, scope }, { pipelines: pipeline, buffers, textures }) {
      const { vertices, indices, cameras } = buffers;
      const set = createDescriptorSet(gpu, scope, pipeline.layout, [cameras, textures]);
      const offsets = vertices.map(() => 0);
      return {
        blendSpace: 'linear',
        draw({ commands, slot }, view, target) {
          writeCameras(cameras.slots[slot].floats, view.cameras, scene.origin, target.size);
          target.begin(commands);
          pipeline.bind(commands, set, cameras.slots[slot].dynamicOffsets);
          vkCmdBindVertexBuffers(commands, 0, vertices, offsets);
          vkCmdBindIndexBuffer(commands, indices, 0, VK.INDEX_TYPE_UINT32);
          vkCmdDrawIndexed(commands, scene.indices.length, 1, 0, 0, 0);
          target.end(commands);
        },
      };
    },
  });
