// The renderer to read first. With demo:triangle it is the tutorial's textured triangle, and any
// other mesh is the same five steps with more parts.
import { asKind } from '../../core/camera.ts';
import { createDescriptorSet, createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import { createGraphicsPipeline, instancesFor, OPAQUE, PREMULTIPLIED } from '../../gpu/pipeline.ts';
import { defineRenderer, type Renderer } from '../../gpu/renderer.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdBindVertexBuffers,
  vkCmdDrawIndexed,
  vkCmdSetCullMode,
  vkCmdSetFrontFace,
} from '../../native/vulkan.ts';
import { partSorter } from '../../scene/mesh-order.ts';
import { isMirrored, poseAt, restPose } from '../../scene/mesh-pose.ts';
import type { Material, MeshScene } from '../../scene/mesh.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { uploadGeometry, vertexInputFor } from './geometry.ts';
import { PART_BYTES, ShaderInputs } from './shader-inputs.ts';
import { uploadTextures } from './textures.ts';

const VERTEX = 'mesh/mesh.vert';
const FRAGMENT = 'mesh/mesh.frag';

/** A draw for each. Blending needs the far side of a shape before its near side. */
function cullModesOf({ isDoubleSided, alphaMode }: Material): number[] {
  if (!isDoubleSided) return [VK.CULL_MODE_BACK_BIT];
  if (alphaMode !== 'blend') return [VK.CULL_MODE_NONE];
  return [VK.CULL_MODE_FRONT_BIT, VK.CULL_MODE_BACK_BIT];
}

export const meshRenderer = (scene: MeshScene): Renderer =>
  defineRenderer({
    obeys: ['blend', 'filter', 'addressing'],
    shaders: () => [VERTEX, FRAGMENT],

    // Blending and depth writes are pipeline state, so each alpha mode in use has its own.
    pipeline({ gpu, scope, pass, choices }, shaders) {
      const layout = createLayout(gpu, scope, {
        label: 'mesh',
        stages: GRAPHICS,
        bindings: [
          'frameUniforms', // cameras
          'frameUniforms', // lights
          'storageBuffer', // matrices
          'storageBuffer', // morph weights
          'storageBuffer', // morph targets
          'texture', // base colour
          'texture', // emission
        ],
        pushConstantBytes: PART_BYTES,
      });
      const pipelineFor = (mode: Material['alphaMode']) =>
        createGraphicsPipeline(gpu, scope, {
          label: `mesh, ${mode}`,
          layout,
          vertex: shaders[VERTEX],
          fragment: shaders[FRAGMENT],
          constants: [Number(mode === 'mask'), Number(mode === 'blend')],
          vertexInput: vertexInputFor(scene),
          pass,
          blend: choices.blend ?? (mode === 'blend' ? PREMULTIPLIED : OPAQUE),
          depth: mode === 'blend' ? 'test' : 'test and write',
          culls: true,
        });
      const modes = [...new Set(scene.parts.map(({ material }) => material.alphaMode))];
      return { layout, byMode: Object.fromEntries(modes.map((mode) => [mode, pipelineFor(mode)])) };
    },

    buffers: async (context) => ({
      ...(await uploadGeometry(context, scene)),
      cameras: createCameraUniforms(context),
      inputs: new ShaderInputs(context, scene),
    }),

    texture: (context) => uploadTextures(context, scene),

    descriptors({ gpu, scope }, { pipelines, buffers, textures }) {
      const { vertices, offsets, indices, morphs, placements, cameras, inputs } = buffers;
      const shared = [cameras, ...inputs.resources, morphs];
      const sets = new Map(
        Array.from(textures, ([material, images]) => [
          material,
          createDescriptorSet(gpu, scope, pipelines.layout, [...shared, ...images]),
        ]),
      );
      const draws = scene.parts.map((part) => {
        const placement = placements.get(part.geometry)!;
        return {
          ...placement,
          pipeline: pipelines.byMode[part.material.alphaMode],
          set: sets.get(part.material)!,
          constants: inputs.constantsFor(part, placement),
          cullModes: cullModesOf(part.material),
        };
      });
      const dynamicOffsets = cameras.slots.map((copy, slot) => [
        ...copy.dynamicOffsets,
        ...inputs.uniforms.slots[slot].dynamicOffsets,
      ]);
      const pose = restPose(scene);
      const sortParts = partSorter(scene);

      return {
        blendSpace: 'linear',
        draw({ commands, slot }, view, target) {
          writeCameras(cameras.slots[slot].floats, view.cameras, scene.origin, target.size);
          inputs.write(slot, view, poseAt(scene, view.seconds, pose));

          const instances = instancesFor(gpu, target.layers);
          target.begin(commands);
          vkCmdBindVertexBuffers(commands, 0, vertices, offsets);
          vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT32);
          for (const index of sortParts(pose, asKind('perspective', view.cameras[0]).forward)) {
            const part = scene.parts[index];
            const { pipeline, set, constants, cullModes, firstIndex, firstVertex } = draws[index];
            pipeline.bind(commands, set, dynamicOffsets[slot]);
            pipeline.push(commands, constants);
            vkCmdSetFrontFace(
              commands,
              isMirrored(part, pose) ? VK.FRONT_FACE_CLOCKWISE : VK.FRONT_FACE_COUNTER_CLOCKWISE,
            );
            const indexCount = part.geometry.indices.length;
            for (const cullMode of cullModes) {
              vkCmdSetCullMode(commands, cullMode);
              vkCmdDrawIndexed(commands, indexCount, instances, firstIndex, firstVertex, 0);
            }
          }
          target.end(commands);
        },
      };
    },
  });
