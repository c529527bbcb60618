// Writes the blocks of native-shaders/mesh/inputs.glsl, and the buffers of pose.glsl.
import type { View } from '../../core/view.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import type { BufferRange } from '../../gpu/descriptors.ts';
import { createFrameUniforms, FRAMES_IN_FLIGHT } from '../../gpu/frame.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import { VK } from '../../native/vulkan.ts';
import { lightDirections, LIGHTS, REFLECTANCE, shininessOf } from '../../scene/mesh-lighting.ts';
import type { MeshPose } from '../../scene/mesh-pose.ts';
import type { MeshScene, Part } from '../../scene/mesh.ts';
import type { Placement } from './geometry.ts';

/** Offsets in floats into the Frame block. Under std140, a scalar may fill the gap after a vec3. */
const AT = {
  up: 0,
  firstMatrix: 3,
  keyDirection: 4,
  firstWeight: 7,
  sky: 8,
  showsDepth: 11,
  ground: 12,
  reflectance: 15,
  key: 16,
  lamp: 20,
  end: 24,
};

export const PART_BYTES = 64;

/** Floats that the host rewrites, with a copy for each frame in flight. */
function createFrameStorage({ gpu, scope }: StepContext, label: string, floatsPerFrame: number) {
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
  /** For bindings 1 to 3. */
  readonly resources: readonly BufferRange[];
  readonly uniforms;
  private readonly matrices;
  private readonly morphWeights;
  /** The nodes' matrices come first, and then each skin's. */
  private readonly skinStarts;
  private readonly weightStarts;

  constructor(context: StepContext, { nodes, skins, up }: MeshScene) {
    const weights = nodes.map(({ morphWeights }) => morphWeights);
    this.skinStarts = startsOf(skins, nodes.length);
    this.weightStarts = startsOf(weights, 0);
    this.matrices = createFrameStorage(context, 'matrices', 16 * this.skinStarts[skins.length]);
    this.morphWeights = createFrameStorage(context, 'weights', this.weightStarts[nodes.length]);
    this.uniforms = createFrameUniforms(context.gpu, context.scope, 'lights', AT.end * 4);
    this.resources = [this.uniforms, this.matrices, this.morphWeights];

    const directions = lightDirections(up);
    this.uniforms.slots.forEach(({ floats, integers }, slot) => {
      floats.set(directions.up, AT.up);
      floats.set(directions.key, AT.keyDirection);
      for (const name of ['sky', 'ground', 'key', 'lamp'] as const) {
        floats.set(LIGHTS[name], AT[name]);
      }
      floats[AT.reflectance] = REFLECTANCE;
      integers[AT.firstMatrix] = (slot * this.matrices.floatsPerFrame) / 16;
      integers[AT.firstWeight] = slot * this.morphWeights.floatsPerFrame;
    });
  }

  /** The Part block. It never changes, so it is made once. */
  constantsFor({ geometry, material, node, skin }: Part, placement: Placement): Float32Array {
    const { colour, emissive, roughness, alphaCutoff, isUnlit } = material;
    const constants = new Float32Array(PART_BYTES / 4);
    const floats = [...colour, ...emissive, shininessOf(roughness), alphaCutoff];
    constants.set(floats);
    new Int32Array(constants.buffer, floats.length * 4).set([
      Number(isUnlit),
      Number(skin !== undefined),
      skin === undefined ? node : this.skinStarts[skin],
      placement.firstVertex,
      this.weightStarts[node],
      placement.firstMorph,
      geometry.morphTargets?.length ?? 0,
    ]);
    return constants;
  }

  /** Matrices stay doubles until here, where the scene's origin has already been taken off. */
  write(slot: number, view: View, pose: MeshPose): void {
    const { matrices, morphWeights, uniforms } = this;
    uniforms.slots[slot].integers[AT.showsDepth] = Number(view.mode === 'depth');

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
