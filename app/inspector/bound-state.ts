// Follows what a command buffer has bound, so as to say what each draw or dispatch works with.
import { counted } from '../core/text.ts';
import type { Described } from '../native/describe-call.ts';
import { VK } from '../native/vulkan.ts';
import type * as vk from '../native/vulkan.ts';
import { decodeBlock, layoutOfShader, type ShaderLayout } from './blocks.ts';
import type { Descriptor, Ledger } from './ledger.ts';
import { constantsOf, graphicsState } from './pipeline-words.ts';
import { rectangleText, short } from './words.ts';

export interface DrawState {
  /** Under native-shaders/. */
  readonly shaders: readonly string[];
  readonly pipeline: Record<string, string>;
  /** By the names that the shaders give them. */
  readonly resources: Record<string, string>;
  readonly pushConstants?: Described;
  readonly uniforms: Record<string, Described>;
}

export interface Written {
  readonly image: vk.VkImage;
  /** Outside it, a rendering leaves the image as it was. */
  readonly area?: vk.VkRect2D;
  readonly isOnlyCleared?: boolean;
}

interface Bound {
  pipeline?: bigint;
  descriptors: readonly Descriptor[];
  dynamicOffsets: readonly number[];
}

const DYNAMIC: Partial<Record<string, string>> = {
  vkCmdSetViewport: 'viewport',
  vkCmdSetScissor: 'scissor',
  vkCmdSetCullMode: 'culling',
  vkCmdSetFrontFace: 'front face',
};

const hasDynamicOffset = ({ descriptorType }: Descriptor): boolean =>
  descriptorType === VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
  descriptorType === VK.DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;

export const isDraw = (name: string): boolean => name.startsWith('vkCmdDraw');
const isDispatch = (name: string): boolean => name.startsWith('vkCmdDispatch');

/** Whether a command can change an image. The others only set state, or order work. */
export const isAction = (name: string): boolean =>
  /^vkCmd(Draw|Dispatch|BeginRendering|Clear|Blit|Resolve|CopyImage$|CopyBufferToImage)/.test(name);

export class BoundState {
  private readonly graphics: Bound = { descriptors: [], dynamicOffsets: [] };
  private readonly compute: Bound = { descriptors: [], dynamicOffsets: [] };
  private readonly dynamic: Record<string, string> = {};
  private readonly buffers: Record<string, string> = {};
  private colours: Written[] = [];
  private depths: Written[] = [];
  private pushed = new Uint8Array();

  constructor(private readonly ledger: Ledger) {}

  note({ name, args }: vk.Call, summary: string): void {
    const { ledger } = this;
    const bound =
      args.pipelineBindPoint === VK.PIPELINE_BIND_POINT_COMPUTE ? this.compute : this.graphics;
    if (DYNAMIC[name]) this.dynamic[DYNAMIC[name]] = summary;
    if (name === 'vkCmdBindPipeline') bound.pipeline = args.pipeline as bigint;
    if (name === 'vkCmdBindVertexBuffers') this.buffers.vertices = summary;
    if (name === 'vkCmdBindIndexBuffer')
      this.buffers.indices = `${summary}, ${short('VkIndexType', args.indexType as number)}`;
    if (name === 'vkCmdBindDescriptorSets') {
      bound.descriptors = (args.pDescriptorSets as bigint[]).flatMap((set) =>
        ledger.descriptorsOf(set),
      );
      bound.dynamicOffsets = [...(args.pDynamicOffsets as number[])];
    }
    if (name === 'vkCmdPushConstants') {
      const { buffer, byteOffset, byteLength } = args.pValues as ArrayBufferView;
      const offset = args.offset as number;
      const before = this.pushed;
      this.pushed = new Uint8Array(Math.max(before.length, offset + byteLength));
      this.pushed.set(before);
      this.pushed.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    }
    if (name === 'vkCmdBeginRendering') {
      const {
        pColorAttachments = [],
        pDepthAttachment = {},
        renderArea,
      } = args.pRenderingInfo as vk.VkRenderingInfo;
      // A renderer may reuse its structs.
      const area = structuredClone(renderArea);
      const imagesOf = ({ imageView, resolveImageView }: vk.VkRenderingAttachmentInfo): Written[] =>
        [imageView, resolveImageView]
          .flatMap((view) => ledger.imageOf(view) ?? [])
          .map((image) => ({ image, area }));
      this.colours = pColorAttachments.flatMap(imagesOf);
      this.depths = imagesOf(pDepthAttachment);
    }
  }

  /** The images that an action may write. */
  writtenBy({ name, args }: vk.Call): Written[] {
    const { ledger, colours, depths } = this;
    if (isDispatch(name)) {
      return this.compute.descriptors
        .filter(({ descriptorType }) => descriptorType === VK.DESCRIPTOR_TYPE_STORAGE_IMAGE)
        .flatMap(({ pImageInfo }) => ledger.imageOf(pImageInfo?.[0].imageView) ?? [])
        .map((image) => ({ image }));
    }
    const image = (args.dstImage ?? args.image) as vk.VkImage | undefined;
    if (image) return [{ image }];
    if (!isDraw(name))
      return [...colours, ...depths.map((each) => ({ ...each, isOnlyCleared: true }))];
    const { pDepthStencilState } =
      ledger.infoOf<vk.VkGraphicsPipelineCreateInfo>(this.graphics.pipeline) ?? {};
    return pDepthStencilState?.depthWriteEnable ? [...colours, ...depths] : colours;
  }

  /** Undefined for a command that is neither a draw nor a dispatch. */
  stateFor({ name }: vk.Call): DrawState | undefined {
    const { ledger, pushed } = this;
    const bound = isDraw(name) ? this.graphics : isDispatch(name) ? this.compute : undefined;
    const info = ledger.infoOf<vk.VkGraphicsPipelineCreateInfo | vk.VkComputePipelineCreateInfo>(
      bound?.pipeline,
    );
    if (!bound || !info) return undefined;
    const graphics = 'pStages' in info ? info : undefined;
    const stages = graphics?.pStages ?? [(info as Required<vk.VkComputePipelineCreateInfo>).stage];
    const shaders = stages.map(({ module }) => ledger.nameOf(module));
    const layouts = shaders.flatMap((path) => layoutOfShader(path) ?? []);
    const constants = new Set(shaders.flatMap((path, index) => constantsOf(path, stages[index])));
    // Each shader may declare only the first part of the block.
    const [block] = layouts
      .flatMap(({ pushConstants }) => pushConstants ?? [])
      .sort((a, b) => b.bytes - a.bytes);
    const { resources, uniforms } = this.descriptorsIn(bound, layouts);
    const hasVertices = graphics?.pVertexInputState?.pVertexBindingDescriptions?.length;
    return {
      shaders,
      pipeline: {
        ...(constants.size > 0 && { constants: [...constants].join(', ') }),
        ...(graphics && graphicsState(graphics, this.dynamic)),
      },
      resources: {
        ...(hasVertices && { 'vertex buffers': this.buffers.vertices }),
        ...(name.includes('Indexed') && { 'index buffer': this.buffers.indices }),
        ...resources,
      },
      pushConstants:
        block && block.bytes <= pushed.length
          ? decodeBlock(block, new DataView(pushed.buffer))
          : undefined,
      uniforms,
    };
  }

  /** Only those that the shaders declare: pipelines may share a larger set. */
  private descriptorsIn({ descriptors, dynamicOffsets }: Bound, layouts: readonly ShaderLayout[]) {
    const resources: Record<string, string> = {};
    const uniforms: Record<string, Described> = {};
    const declared = layouts.flatMap(({ bindings }) => Object.entries(bindings));
    for (const descriptor of descriptors) {
      const { dstBinding = 0, descriptorType, pBufferInfo } = descriptor;
      const name = declared.find(([, { binding }]) => binding === dstBinding)?.[0];
      if (!name) continue;
      resources[name] =
        `binding ${dstBinding}, ${short('VkDescriptorType', descriptorType)}: ${this.resourceWords(descriptor)}`;

      const block = layouts.map((each) => each.uniforms[dstBinding]).find(Boolean);
      const { buffer, offset = 0 } = pBufferInfo?.[0] ?? {};
      const shift = dynamicOffsets[descriptors.filter(hasDynamicOffset).indexOf(descriptor)] ?? 0;
      const bytes = block && buffer && this.ledger.contentsOf(buffer, offset + shift, block.bytes);
      if (bytes) uniforms[name] = decodeBlock(block, new DataView(bytes));
    }
    return { resources, uniforms };
  }

  private resourceWords({ pBufferInfo, pImageInfo, pTexelBufferView }: Descriptor): string {
    const { ledger } = this;
    if (pBufferInfo)
      return `"${ledger.nameOf(pBufferInfo[0].buffer)}", ${counted(pBufferInfo[0].range ?? 0, 'byte')}`;
    if (pTexelBufferView) {
      const { buffer, format } =
        ledger.infoOf<vk.VkBufferViewCreateInfo>(pTexelBufferView[0]) ?? {};
      return `"${ledger.nameOf(buffer)}" as ${short('VkFormat', format)}`;
    }
    const { imageView, sampler } = pImageInfo?.[0] ?? {};
    const {
      extent,
      format,
      mipLevels = 1,
    } = ledger.infoOf<vk.VkImageCreateInfo>(ledger.imageOf(imageView)) ?? {};
    const sampling = ledger.infoOf<vk.VkSamplerCreateInfo>(sampler);
    return [
      `"${ledger.nameOf(imageView)}"`,
      `${rectangleText(0, 0, extent?.width, extent?.height)} ${short('VkFormat', format)}`,
      mipLevels > 1 && counted(mipLevels, 'level'),
      sampling &&
        `${short('VkFilter', sampling.magFilter)}, ${short('VkSamplerAddressMode', sampling.addressModeU)}`,
    ]
      .filter(Boolean)
      .join(', ');
  }
}
