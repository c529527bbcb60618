// Writes the blocks of native-shaders/mesh/inputs.glsl, and the buffers of pose.glsl.
import type { View } from '../../core/view.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import type { BufferRange } from '../../gpu/descriptors.ts';
import { FRAMES_IN_FLIGHT } from '../../gpu/frame.ts';
import * as FRAGMENT from '../../gpu/generated/mesh/mesh.frag.ts';
import * as VERTEX from '../../gpu/generated/mesh/mesh.vert.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { VK } from '../../native/vulkan.ts';
import { studioFor } from '../../scene/mesh-lighting.ts';
import { POINT_PIXELS } from '../../scene/mesh-passes.ts';
import type { MeshPose } from '../../scene/mesh-pose.ts';
import type { Material, MeshScene, Part } from '../../scene/mesh.ts';
import type { Placement } from './geometry.ts';

/** Floats that the host rewrites, with a copy for each frame in flight. */
function createFrameStorage({ gpu, scope }: LoadContext, label: string, floatsPerFrame: number) {
  const size = FRAMES_IN_FLIGHT * floatsPerFrame * 4;
  if (size > gpu.facts.limits.maxStorageBufferRange) {
    throw tooLarge(gpu, `the ${label} would not fit in one storage buffer`);
  }
  const usage = VK.BUFFER_USAGE_STORAGE_BUFFER_BIT;
  const buffer = createMappedBuffer(gpu, scope, { label, size, usage }, 'upload');
  return { ...buffer, floats: new Float32Array(buffer.contents), floatsPerFrame };
}

/** Where each list starts when they are laid end to end, and then their end. */
function startsOf(lists: readonly (readonly unknown[])[]): number[] {
  const starts = [0];
  for (const { length } of lists) starts.push(starts[starts.length - 1] + length);
  return starts;
}

/** A uniform block for each material, side by side in one buffer. */
export function createMaterialBlocks({ gpu, scope }: LoadContext, materials: readonly Material[]) {
  const alignment = Math.max(gpu.facts.limits.minUniformBufferOffsetAlignment, 16);
  const size = Math.ceil(FRAGMENT.Material.bytes / alignment) * alignment;
  const usage = VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  const description = { label: 'materials', size: size * materials.length, usage };
  const { handle, contents } = createMappedBuffer(gpu, scope, description, 'upload');
  return materials.map((material, index): BufferRange => {
    const { colour, emissive, roughness, reflectance, metallic, absorption } = material;
    const { transmission, normalScale, occlusionStrength, alphaCutoff, isUnlit } = material;
    new FRAGMENT.Material(contents, index * size).assign({
      ...{ colour, roughness, reflectance, metallic, absorption, transmission },
      ...{ normalScale, occlusionStrength, alphaCutoff },
      emissive: isUnlit ? [0, 0, 0] : emissive,
    });
    return { handle, offset: index * size, size };
  });
}

export class ShaderInputs {
  readonly resources;
  private readonly uniforms;
  private readonly joints;
  private readonly morphWeights;
  private readonly skinStarts;
  private readonly weightStarts;

  constructor(context: LoadContext, { nodes, skins, up: sceneUp }: MeshScene) {
    this.skinStarts = startsOf(skins);
    this.weightStarts = startsOf(nodes.map(({ morphWeights }) => morphWeights));
    this.joints = createFrameStorage(context, 'joints', 16 * this.skinStarts[skins.length]);
    this.morphWeights = createFrameStorage(context, 'weights', this.weightStarts[nodes.length]);
    this.uniforms = createFrameUniforms(context.gpu, context.scope, 'mesh frame', VERTEX.Frame);
    this.resources = {
      frame: this.uniforms,
      jointMatrices: this.joints,
      morphWeights: this.morphWeights,
    };

    const { right, up, front } = studioFor(sceneUp);
    this.uniforms.slots.forEach((block, slot) => {
      block.assign({
        firstJoint: (slot * this.joints.floatsPerFrame) / 16,
        firstWeight: slot * this.morphWeights.floatsPerFrame,
      });
      block.toStudio.forEach((column, k) => column.set([right[k], up[k], front[k]]));
    });
  }

  /** Only the matrix changes from frame to frame. */
  constantsFor({ geometry, node, skin }: Part, placement: Placement): VERTEX.Part {
    return new VERTEX.Part().assign({
      firstJoint: this.skinStarts[skin ?? 0],
      firstVertex: placement.firstVertex,
      firstWeight: this.weightStarts[node],
      firstMorph: placement.firstMorph,
      morphTargets: geometry.morphTargets?.length ?? 0,
    });
  }

  /** Matrices stay doubles until here, where the scene's origin has already been taken off. */
  write(slot: number, view: View, pose: MeshPose): void {
    const { joints, morphWeights, uniforms } = this;
    uniforms.slots[slot].pointPixels = POINT_PIXELS * view.pointSize;

    let weightAt = slot * morphWeights.floatsPerFrame;
    for (const node of pose.nodes) {
      for (const weight of node.morphWeights) morphWeights.floats[weightAt++] = weight;
    }
    let matrixAt = slot * joints.floatsPerFrame;
    for (const skin of pose.skins) {
      for (const matrix of skin) {
        joints.floats.set(matrix, matrixAt);
        matrixAt += 16;
      }
    }
  }
}
