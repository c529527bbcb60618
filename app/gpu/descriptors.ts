// Every pipeline has one descriptor set. Its layout is a list, in the order of the bindings.
import { UnavailableError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkAllocateDescriptorSets,
  vkCreateDescriptorPool,
  vkCreateDescriptorSetLayout,
  vkCreatePipelineLayout,
  vkUpdateDescriptorSets,
  type VkBuffer,
  type VkDescriptorSet,
  type VkDescriptorSetLayout,
  type VkImageView,
  type VkPipelineLayout,
  type VkSampler,
} from '../native/vulkan.ts';
import type { Texels } from './arrays.ts';
import type { Gpu } from './gpu.ts';

const DESCRIPTOR_TYPES = {
  frameUniforms: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
  storageBuffer: VK.DESCRIPTOR_TYPE_STORAGE_BUFFER,
  storageImage: VK.DESCRIPTOR_TYPE_STORAGE_IMAGE,
  texels: VK.DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
  texture: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
};

type Binding = keyof typeof DESCRIPTOR_TYPES;

export const COMPUTE = VK.SHADER_STAGE_COMPUTE_BIT;
export const GRAPHICS = VK.SHADER_STAGE_VERTEX_BIT | VK.SHADER_STAGE_FRAGMENT_BIT;

export interface LayoutDescription {
  readonly label: string;
  /** The shader stages that see the bindings and the push constants. */
  readonly stages: number;
  /** An `array` is one of arrays.ts, whose type of descriptor depends on the device. */
  readonly bindings: readonly (Binding | 'array')[];
  readonly pushConstantBytes?: number;
}

export interface Layout extends LayoutDescription {
  readonly bindings: readonly Binding[];
  readonly handle: VkPipelineLayout;
  readonly setLayout: VkDescriptorSetLayout;
}

/** Vulkan promises only four of each of these to a shader, though no desktop driver has so few. */
function checkLimits({ facts }: Gpu, label: string, bindings: readonly Binding[]): void {
  const count = (...kinds: typeof bindings): number =>
    bindings.filter((kind) => kinds.includes(kind)).length;
  const { maxPerStageDescriptorStorageBuffers, maxPerStageDescriptorStorageImages } = facts.limits;
  if (
    count('storageBuffer') > maxPerStageDescriptorStorageBuffers ||
    count('texels', 'storageImage') > maxPerStageDescriptorStorageImages
  ) {
    throw new UnavailableError(`${facts.name} allows a shader too few bindings for "${label}"`);
  }
}

export function createLayout(gpu: Gpu, scope: Scope, description: LayoutDescription): Layout {
  const { label, stages, pushConstantBytes } = description;
  const array = gpu.facts.prefersTexels ? 'texels' : 'storageBuffer';
  const bindings = description.bindings.map((kind) => (kind === 'array' ? array : kind));
  checkLimits(gpu, label, bindings);
  const setLayout = vkCreateDescriptorSetLayout(gpu.device, {
    pBindings: bindings.map((kind, binding) => ({
      binding,
      descriptorType: DESCRIPTOR_TYPES[kind],
      descriptorCount: 1,
      stageFlags: stages,
    })),
  });
  gpu.own(scope, 'VkDescriptorSetLayout', label, setLayout);
  const handle = vkCreatePipelineLayout(gpu.device, {
    pSetLayouts: [setLayout],
    pPushConstantRanges: pushConstantBytes ? [{ stageFlags: stages, size: pushConstantBytes }] : [],
  });
  return {
    ...description,
    bindings,
    setLayout,
    handle: gpu.own(scope, 'VkPipelineLayout', label, handle),
  };
}

export interface BufferRange {
  readonly handle: VkBuffer;
  readonly offset?: number;
  readonly size: number;
}

/** With a sampler it is a texture; without, a storage image. */
export interface ImageBinding {
  readonly view: VkImageView;
  readonly sampler?: VkSampler;
}

export type Resource = BufferRange | Texels | ImageBinding;

/** As the array that vkCmdBindDescriptorSets takes, so that no frame has to build one. */
export type DescriptorSet = readonly [VkDescriptorSet];

function infoFor(resource: Resource) {
  if ('texels' in resource) return { pTexelBufferView: [resource.texels] };
  if (!('view' in resource)) {
    const { handle, offset, size } = resource;
    return { pBufferInfo: [{ buffer: handle, offset, range: size }] };
  }
  const { view, sampler } = resource;
  const imageLayout = sampler ? VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK.IMAGE_LAYOUT_GENERAL;
  return { pImageInfo: [{ imageView: view, sampler, imageLayout }] };
}

/** No submitted work may still be using the set. */
export function writeDescriptorSet(
  gpu: Gpu,
  { bindings }: Layout,
  [set]: DescriptorSet,
  resources: readonly Resource[],
): void {
  const writes = resources.map((resource, binding) => ({
    dstSet: set,
    dstBinding: binding,
    descriptorType: DESCRIPTOR_TYPES[bindings[binding]],
    ...infoFor(resource),
  }));
  vkUpdateDescriptorSets(gpu.device, writes, []);
}

/** Sets are few, so each has a pool of exactly its own size. */
export function createDescriptorSet(
  gpu: Gpu,
  scope: Scope,
  layout: Layout,
  resources: readonly Resource[],
): DescriptorSet {
  const { label, bindings, setLayout } = layout;
  const descriptorPool = vkCreateDescriptorPool(gpu.device, {
    maxSets: 1,
    pPoolSizes: bindings.map((kind) => ({ type: DESCRIPTOR_TYPES[kind], descriptorCount: 1 })),
  });
  gpu.own(scope, 'VkDescriptorPool', label, descriptorPool);
  const [set] = vkAllocateDescriptorSets(gpu.device, { descriptorPool, pSetLayouts: [setLayout] });
  gpu.list(scope, 'VkDescriptorSet', label, set);
  writeDescriptorSet(gpu, layout, [set], resources);
  return [set];
}
