// Every pipeline has one descriptor set. Its layout, and the names in it, come from the shaders.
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
  type VkDescriptorType,
  type VkImageView,
  type VkPipelineLayout,
  type VkSampler,
} from '../native/vulkan.ts';
import type { Texels } from './arrays.ts';
import { FRAMES_IN_FLIGHT, type Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import type { BindingType, Shader } from './shaders.ts';

const UNIFORMS = VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
const STORAGE_BUFFER = VK.DESCRIPTOR_TYPE_STORAGE_BUFFER;
const STORAGE_IMAGE = VK.DESCRIPTOR_TYPE_STORAGE_IMAGE;
const TEXELS = VK.DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;

const descriptorTypeOf = ({ facts }: Gpu, type: BindingType): VkDescriptorType =>
  ({
    uniforms: UNIFORMS,
    storageBuffer: STORAGE_BUFFER,
    storageImage: STORAGE_IMAGE,
    texture: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    array: facts.quirks.prefersTexels ? TEXELS : STORAGE_BUFFER,
  })[type];

export function stageOf({ path }: Shader): number {
  if (path.endsWith('.comp')) return VK.SHADER_STAGE_COMPUTE_BIT;
  return path.endsWith('.vert') ? VK.SHADER_STAGE_VERTEX_BIT : VK.SHADER_STAGE_FRAGMENT_BIT;
}

/** The names of the bindings of any of these shaders. */
export type BindingName<Of> = Of extends Shader ? keyof Of['bindings'] & string : never;

export interface Layout<Name extends string = string> {
  readonly label: string;
  readonly handle: VkPipelineLayout;
  readonly setLayout: VkDescriptorSetLayout;
  /** The shader stages that see the bindings and the push constants. */
  readonly stages: number;
  /** In the order of their numbers. */
  readonly bindings: readonly { name: Name; binding: number; type: VkDescriptorType }[];
}

function bindingsOf(gpu: Gpu, shaders: readonly Shader[]): Layout['bindings'] {
  const all = shaders.flatMap(({ bindings }) => Object.entries(bindings));
  const byName = new Map(all);
  const isAgreed = all.every(([name, own]) =>
    all.every(([other, its]) =>
      name === other
        ? own.binding === its.binding && own.type === its.type
        : own.binding !== its.binding,
    ),
  );
  if (!isAgreed)
    throw new Error(`${shaders.map(({ path }) => path).join(' and ')} disagree on a binding`);
  return [...byName]
    .map(([name, { binding, type }]) => ({ name, binding, type: descriptorTypeOf(gpu, type) }))
    .sort((a, b) => a.binding - b.binding);
}

/** Vulkan promises only four of each of these to a shader, though no desktop driver has so few. */
function checkLimits({ facts }: Gpu, label: string, bindings: Layout['bindings']): void {
  const count = (...types: VkDescriptorType[]): number =>
    bindings.filter(({ type }) => types.includes(type)).length;
  const { maxPerStageDescriptorStorageBuffers, maxPerStageDescriptorStorageImages } = facts.limits;
  if (
    count(STORAGE_BUFFER) > maxPerStageDescriptorStorageBuffers ||
    count(TEXELS, STORAGE_IMAGE) > maxPerStageDescriptorStorageImages
  ) {
    throw new UnavailableError(`${facts.name} allows a shader too few bindings for "${label}"`);
  }
}

/** One layout for all of these shaders, so that their pipelines can share descriptor sets. */
export function layoutOf<Shaders extends readonly Shader[]>(
  gpu: Gpu,
  ...shaders: Shaders
): Layout<BindingName<Shaders[number]>> {
  const label = shaders.map(({ path }) => path).join(', ');
  return gpu.cached(`layout of ${label}`, (scope) => {
    const bindings = bindingsOf(gpu, shaders) as Layout<BindingName<Shaders[number]>>['bindings'];
    checkLimits(gpu, label, bindings);
    const stages = shaders.reduce((all, shader) => all | stageOf(shader), 0);
    const setLayout = vkCreateDescriptorSetLayout(gpu.device, {
      pBindings: bindings.map(({ binding, type }) => ({
        binding,
        descriptorType: type,
        descriptorCount: 1,
        stageFlags: stages,
      })),
    });
    gpu.own(scope, 'VkDescriptorSetLayout', label, setLayout);
    const size = Math.max(...shaders.map((each) => each.pushConstantBytes));
    const handle = vkCreatePipelineLayout(gpu.device, {
      pSetLayouts: [setLayout],
      pPushConstantRanges: size ? [{ stageFlags: stages, size }] : [],
    });
    gpu.own(scope, 'VkPipelineLayout', label, handle);
    return { label, handle, setLayout, stages, bindings };
  });
}

export interface BufferRange {
  readonly handle: VkBuffer;
  readonly offset?: number;
  readonly size: number;
  /** For uniforms with a copy for each frame in flight: how far apart those are. */
  readonly bytesASlot?: number;
}

/** With a sampler it is a texture; without, a storage image. */
export interface ImageBinding {
  readonly view: VkImageView;
  readonly sampler?: VkSampler;
}

export type Resource = BufferRange | Texels | ImageBinding;

export type Resources<Name extends string> = Record<Name, Resource>;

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

export class DescriptorSet<Name extends string = string> {
  /** These two are as vkCmdBindDescriptorSets takes them, so that no frame has to build them. */
  readonly handles: readonly VkDescriptorSet[];
  dynamicOffsetsBySlot: readonly (readonly number[])[] = [];

  /** Sets are few, so each has a pool of exactly its own size. */
  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly layout: Layout<Name>,
    resources?: Resources<NoInfer<Name>>,
  ) {
    const { label, bindings, setLayout } = layout;
    const descriptorPool = vkCreateDescriptorPool(gpu.device, {
      maxSets: 1,
      pPoolSizes: bindings.map(({ type }) => ({ type, descriptorCount: 1 })),
    });
    gpu.own(scope, 'VkDescriptorPool', label, descriptorPool);
    this.handles = vkAllocateDescriptorSets(gpu.device, {
      descriptorPool,
      pSetLayouts: [setLayout],
    });
    gpu.list(scope, 'VkDescriptorSet', label, this.handles[0]);
    if (resources) this.write(resources);
  }

  /** No submitted work may still be using the set. */
  write(resources: Resources<Name>): void {
    const { bindings } = this.layout;
    const writes = bindings.map(({ name, binding, type }) => ({
      dstSet: this.handles[0],
      dstBinding: binding,
      descriptorType: type,
      ...infoFor(resources[name]),
    }));
    vkUpdateDescriptorSets(this.gpu.device, writes, []);
    const uniforms = bindings.filter(({ type }) => type === UNIFORMS);
    this.dynamicOffsetsBySlot = Array.from({ length: FRAMES_IN_FLIGHT }, (_, slot) =>
      uniforms.map(({ name }) => slot * ((resources[name] as BufferRange).bytesASlot ?? 0)),
    );
  }
}

/** A set of one or two textures for each frame in flight, for a pass whose sources come and go. */
export class FrameSets {
  private readonly slots: {
    set: DescriptorSet;
    sampler?: VkSampler;
    first?: ImageBinding;
    second?: ImageBinding;
  }[];

  constructor(
    gpu: Gpu,
    scope: Scope,
    private readonly layout: Layout,
  ) {
    this.slots = Array.from({ length: FRAMES_IN_FLIGHT }, () => ({
      set: new DescriptorSet(gpu, scope, layout),
    }));
  }

  /** The frame has waited for its fence, so its set is free to change: but only once a frame. */
  showing({ slot }: Frame, sampler: VkSampler, first: ImageBinding, second = first): DescriptorSet {
    const shown = this.slots[slot];
    if (shown.sampler !== sampler || shown.first !== first || shown.second !== second) {
      const textures = this.layout.bindings.map(
        ({ name }, index) => [name, { view: (index ? second : first).view, sampler }] as const,
      );
      shown.set.write(Object.fromEntries(textures));
      Object.assign(shown, { sampler, first, second });
    }
    return shown.set;
  }
}
