// Writes the blocks of native-shaders/mesh/inputs.glsl, and the buffers of pose.glsl.
import type { View } from '../../core/view.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import { FRAMES_IN_FLIGHT } from '../../gpu/frame.ts';
import * as VERTEX from '../../gpu/generated/mesh/mesh.vert.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { VK } from '../../native/vulkan.ts';
import { lightDirections, LIGHTS, REFLECTANCE, shininessOf } from '../../scene/mesh-lighting.ts';
import type { MeshPose } from '../../scene/mesh-pose.ts';
import type { MeshScene, Part } from '../../scene/mesh.ts';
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

/** Where each list starts when they are laid end to end after `first` items, and then their end. */
function startsOf(lists: readonly (readonly unknown[])[], first: number): number[] {
  const starts = [first];
  for (const { length } of lists) starts.push(starts[starts.length - 1] + length);
  return starts;
}

export class ShaderInputs {
  readonly resources;
  private readonly uniforms;
  private readonly matrices;
  private readonly morphWeights;
  /** The nodes' matrices come first, and then each skin's. */
  private readonly skinStarts;
  private readonly weightStarts;

  constructor(context: LoadContext, { nodes, skins, up }: MeshScene) {
    const weights = nodes.map(({ morphWeights }) => morphWeights);
    this.skinStarts = startsOf(skins, nodes.length);
    this.weightStarts = startsOf(weights, 0);
    this.matrices = createFrameStorage(context, 'matrices', 16 * this.skinStarts[skins.length]);
    this.morphWeights = createFrameStorage(context, 'weights', this.weightStarts[nodes.length]);
    this.uniforms = createFrameUniforms(context.gpu, context.scope, 'lights', VERTEX.Frame);
    this.resources = {
      frame: this.uniforms,
      matrices: this.matrices,
      morphWeights: this.morphWeights,
    };

    const directions = lightDirections(up);
    this.uniforms.slots.forEach((block, slot) =>
      block.assign({
        ...LIGHTS,
        up: directions.up,
        keyDirection: directions.key,
        reflectance: REFLECTANCE,
        firstMatrix: (slot * this.matrices.floatsPerFrame) / 16,
        firstWeight: slot * this.morphWeights.floatsPerFrame,
      }),
    );
  }

  /** They never change, so they are made once. */
  constantsFor({ geometry, material, node, skin }: Part, placement: Placement): VERTEX.Part {
    const { colour, emissive, roughness, alphaCutoff, isUnlit } = material;
    return new VERTEX.Part().assign({
      colour,
      emissive,
      shininess: shininessOf(roughness),
      alphaCutoff,
      isUnlit,
      isSkinned: skin !== undefined,
      matrix: skin === undefined ? node : this.skinStarts[skin],
      firstVertex: placement.firstVertex,
      firstWeight: this.weightStarts[node],
      firstMorph: placement.firstMorph,
      morphTargets: geometry.morphTargets?.length ?? 0,
    });
  }

  /** Matrices stay doubles until here, where the scene's origin has already been taken off. */
  write(slot: number, view: View, pose: MeshPose): void {
    const { matrices, morphWeights, uniforms } = this;
    uniforms.slots[slot].showsDepth = view.mode === 'depth';

    let matrixAt = slot * matrices.floatsPerFrame;
    let weightAt = slot * morphWeights.floatsPerFrame;
    for (const node of pose.nodes) {
      matrices.floats.set(node.matrix, matrixAt);
      matrixAt += 16;
      for (const weight of node.morphWeights) morphWeights.floats[weightAt++] = weight;
    }
    for (const joints of pose.skins) {
      for (const matrix of joints) {
        matrices.floats.set(matrix, matrixAt);
        matrixAt += 16;
      }
    }
  }
}
