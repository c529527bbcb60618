// Puts a call in one line.
import { counted, grouped } from '../core/text.ts';
import type * as vk from '../native/vulkan.ts';
import { imageBarrierWords, memoryBarrierWords } from './barrier-words.ts';
import type { Ledger } from './ledger.ts';
import { rectangleText, short } from './words.ts';

type Args = vk.Call['args'];

const instanced = (what: string, instances: unknown): string =>
  instances === 1 ? what : `${what}, ${counted(instances as number, 'instance')}`;

/** For one run of calls, in order, since a barrier's words depend on those before it. */
export class Summariser {
  private readonly imagesSeen = new Set<bigint>();

  constructor(private readonly ledger: Ledger) {}

  /** Before the call is made. By default, the names of the objects that it is given. */
  summarise({ name, args }: vk.Call): string {
    const handles = Object.entries(args).filter(
      ([key]) => !/^(instance|physicalDevice|device|commandBuffer|timeout)$/.test(key),
    );
    const own = this.lineFor(name, args);
    return (
      own ?? (this.names(handles.flatMap(([, value]) => value)) || this.names([args.commandBuffer]))
    );
  }

  private names(values: unknown): string {
    return (values as unknown[])
      .filter((each) => typeof each === 'bigint')
      .map(this.ledger.nameOf)
      .join(', ');
  }

  private lineFor(name: string, args: Args): string | undefined {
    const { nameOf } = this.ledger;
    switch (name) {
      case 'vkCmdPipelineBarrier2':
        return this.barriers(args.pDependencyInfo as vk.VkDependencyInfo);
      case 'vkCmdBeginRendering':
        return this.rendering(args.pRenderingInfo as vk.VkRenderingInfo);
      case 'vkCmdBeginRenderPass':
        return nameOf((args.pRenderPassBegin as vk.VkRenderPassBeginInfo).framebuffer);
      case 'vkCmdEndRendering':
      case 'vkCmdEndRenderPass':
        return 'stores the attachments';
      case 'vkCmdSetViewport': {
        const [{ x, y, width, height }] = args.pViewports as vk.VkViewport[];
        return rectangleText(x, y, width, height);
      }
      case 'vkCmdSetScissor': {
        const [{ offset, extent }] = args.pScissors as vk.VkRect2D[];
        return rectangleText(offset?.x, offset?.y, extent?.width, extent?.height);
      }
      case 'vkCmdSetCullMode':
        return short('VkCullModeFlagBits', args.cullMode as number);
      case 'vkCmdSetFrontFace':
        return short('VkFrontFace', args.frontFace as number);
      case 'vkCmdBindDescriptorSets':
        return `set ${args.firstSet as number}: ${this.names(args.pDescriptorSets)}`;
      case 'vkCmdPushConstants':
        return counted((args.pValues as ArrayBufferView).byteLength, 'byte');
      case 'vkCmdDraw':
        return instanced(`${grouped(args.vertexCount as number)} vertices`, args.instanceCount);
      case 'vkCmdDrawIndexed':
        return instanced(`${grouped(args.indexCount as number)} indices`, args.instanceCount);
      case 'vkCmdDrawIndirect':
      case 'vkCmdDrawIndexedIndirect':
      case 'vkCmdDispatchIndirect':
        return `as many as "${nameOf(args.buffer as bigint)}" says`;
      case 'vkCmdDispatch':
        return `${[args.groupCountX, args.groupCountY, args.groupCountZ].map(String).join('x')} workgroups`;
      case 'vkCmdCopyBuffer':
      case 'vkCmdCopyImage':
      case 'vkCmdBlitImage':
      case 'vkCmdCopyBufferToImage':
      case 'vkCmdCopyImageToBuffer':
        return `${this.names([args.srcBuffer, args.srcImage])} to ${this.names([args.dstBuffer, args.dstImage])}`;
      case 'vkUpdateDescriptorSets':
        return this.names([
          ...new Set(
            (args.pDescriptorWrites as vk.VkWriteDescriptorSet[]).map(({ dstSet }) => dstSet),
          ),
        ]);
      case 'vkQueueSubmit2':
        return this.submit(args.pSubmits as vk.VkSubmitInfo2[], args.fence);
      case 'vkAcquireNextImageKHR':
        return `signals ${this.names([args.semaphore, args.fence])}`;
      case 'vkQueuePresentKHR': {
        const { pImageIndices, pWaitSemaphores = [] } = args.pPresentInfo as vk.VkPresentInfoKHR;
        return `image ${pImageIndices.join()}, after ${this.names(pWaitSemaphores) || 'nothing'}`;
      }
      default:
        return undefined;
    }
  }

  private barriers({
    pMemoryBarriers = [],
    pBufferMemoryBarriers = [],
    pImageMemoryBarriers = [],
  }: vk.VkDependencyInfo): string {
    const { imagesSeen, ledger } = this;
    return [
      ...pMemoryBarriers.map((each) => memoryBarrierWords('memory', each)),
      ...pBufferMemoryBarriers.map((each) => memoryBarrierWords(ledger.nameOf(each.buffer), each)),
      ...pImageMemoryBarriers.map((each) => {
        const isFirst = !imagesSeen.has(each.image);
        imagesSeen.add(each.image);
        return imageBarrierWords(ledger.nameOf(each.image), each, isFirst);
      }),
    ].join('; ');
  }

  private rendering({
    pColorAttachments = [],
    pDepthAttachment,
    viewMask = 0,
  }: vk.VkRenderingInfo): string {
    const { nameOf } = this.ledger;
    const attachments = [...pColorAttachments, ...(pDepthAttachment ? [pDepthAttachment] : [])].map(
      ({ imageView, loadOp, resolveImageView }) =>
        `${nameOf(imageView)}: ${short('VkAttachmentLoadOp', loadOp)}` +
        (resolveImageView ? `, resolved to ${nameOf(resolveImageView)}` : ''),
    );
    return [...attachments, ...(viewMask > 1 ? [`view mask 0b${viewMask.toString(2)}`] : [])].join(
      '; ',
    );
  }

  private submit(batches: readonly vk.VkSubmitInfo2[], fence: unknown): string {
    const semaphores = (infos: readonly vk.VkSemaphoreSubmitInfo[] = []) =>
      infos.map(({ semaphore }) => semaphore);
    const waits = this.names(batches.flatMap((each) => semaphores(each.pWaitSemaphoreInfos)));
    const signals = this.names(batches.flatMap((each) => semaphores(each.pSignalSemaphoreInfos)));
    const fenceWords = fence ? `the fence "${this.names([fence])}"` : '';
    return `${waits && `waits for ${waits}; `}signals ${[signals, fenceWords].filter(Boolean).join(' and ') || 'nothing'}`;
  }
}
