import { mat4 } from 'gl-matrix';
import { srgbToLinear, type Rgba } from '../core/colour.ts';
import { imageBarrier, Uses, discarding } from '../gpu/barriers.ts';
import { isSrgb, wholeImage } from '../gpu/image.ts';
import { isOutOfDate } from '../gpu/presenter.ts';
import { WAIT_NANOSECONDS } from '../gpu/queue.ts';
import {
  VK,
  vkAcquireNextImageKHR,
  vkBeginCommandBuffer,
  vkCmdBeginRendering,
  vkCmdBeginRenderPass,
  vkCmdBindDescriptorSets,
  vkCmdBindPipeline,
  vkCmdBindVertexBuffers,
  vkCmdDraw,
  vkCmdEndRendering,
  vkCmdEndRenderPass,
  vkCmdPipelineBarrier2,
  vkCmdSetScissor,
  vkCmdSetViewport,
  vkDeviceWaitIdle,
  vkEndCommandBuffer,
  vkQueuePresentKHR,
  vkQueueSubmit2,
  vkResetFences,
  vkWaitForFences,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasImageViews } from './07-image-views.ts';
import type { Attachments, HasAttachments, Image } from './08-attachments.ts';
import type { HasPipeline } from './10-pipeline.ts';
import { FOR_EVER, type HasBuffers } from './11-buffers.ts';
import type { HasDescriptors } from './13-descriptors.ts';
import type { HasCommands } from './14-commands.ts';
import type { HasSync } from './15-sync.ts';
import { copyLayers } from './copy-layers.ts';
import type { Stage } from './stage.ts';

/** A frame is `skipped` if no image came free. A swapchain that is `stale` must be made again. */
export type Outcome = 'shown' | 'skipped' | 'stale';

export interface HasFrames {
  readonly firstFrame: Outcome;
  readonly drawFrame: () => Outcome;
}

export interface HasScene {
  /** Fills the offscreen image with a file's scene, in the triangle's place. */
  readonly drawScene: (attachments: Attachments) => void;
}

type Needs = HasDevice &
  HasSwapchain &
  HasImageViews &
  HasAttachments &
  HasPipeline &
  HasBuffers &
  HasDescriptors &
  HasCommands &
  HasSync &
  Partial<HasScene>;

/** Neither black nor white, so that every blend state looks different. */
export const BACKGROUND: Rgba = [0.24, 0.28, 0.36, 1];

/** A camera for each layer, side by side, far enough back that the triangle fits. */
function aimEyes(toClip: readonly Float32Array[], { extent, layers }: Attachments): void {
  const aspect = extent.width / extent.height;
  const distance = 2.4 / Math.min(aspect, 1);
  const projection = mat4.perspectiveZO([], 2 * Math.atan(0.5), aspect, 0.1, 2 * distance);
  // In Vulkan's clip space, y points down.
  projection[5] *= -1;
  for (let layer = 0; layer < layers; layer++) {
    const x = 0.2 * distance * (layer - (layers - 1) / 2);
    mat4.multiply(
      toClip[layer],
      projection,
      mat4.lookAt([], [x, 0, distance], [0, 0, 0], [0, 1, 0]),
    );
  }
}

/** What a frame draws in: one of the swapchain's images, or the one offscreen. */
interface Destination extends Image {
  readonly index: number;
}

function drawTriangle(input: Needs, commands: VkCommandBuffer, slot: number): void {
  const { attachments, pipeline, pipelineLayout, descriptorSets, vertices } = input;
  const { extent } = attachments;
  const graphics = VK.PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindPipeline(commands, graphics, pipeline);
  vkCmdSetViewport(commands, 0, [{ ...extent, minDepth: 0, maxDepth: 1 }]);
  vkCmdSetScissor(commands, 0, [{ extent }]);
  vkCmdBindVertexBuffers(commands, 0, [vertices], [0]);
  vkCmdBindDescriptorSets(commands, graphics, pipelineLayout, 0, [descriptorSets[slot]], []);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

export function recordTriangle(
  input: Needs,
  commands: VkCommandBuffer,
  slot: number,
  colour: Destination,
): void {
  const { attachments, uniforms } = input;
  const { extent, viewMask, depth, colourFormat, offscreen, classic } = attachments;
  aimEyes(uniforms[slot].block.toClip, attachments);
  // An sRGB image encodes its clear colour too.
  const float32 = isSrgb(colourFormat) ? BACKGROUND.map(srgbToLinear) : BACKGROUND;
  const [clearColour, clearDepth] = [{ color: { float32 } }, { depthStencil: { depth: 1 } }];

  if (classic) {
    // There are no barriers here, because the render pass has the layouts and dependencies.
    const begin = {
      renderPass: classic.renderPass,
      framebuffer: classic.framebuffers[colour.index],
      renderArea: { extent },
      pClearValues: [clearColour, clearDepth],
    };
    vkCmdBeginRenderPass(commands, begin, VK.SUBPASS_CONTENTS_INLINE);
    drawTriangle(input, commands, slot);
    return vkCmdEndRenderPass(commands);
  }

  // Stage 12 spelt a barrier out. `Uses` names the stages, access and layout of either side.
  const otherwise = offscreen ? Uses.copySource : Uses.presentation;
  const { colourAttachment, depthAttachment } = Uses;
  vkCmdPipelineBarrier2(commands, imageBarrier(colour, discarding(otherwise), colourAttachment));
  vkCmdPipelineBarrier2(
    commands,
    imageBarrier(depth, discarding(depthAttachment), depthAttachment),
  );
  vkCmdBeginRendering(commands, {
    renderArea: { extent },
    layerCount: 1,
    viewMask,
    pColorAttachments: [
      {
        imageView: colour.view,
        imageLayout: colourAttachment.layout,
        loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
        storeOp: VK.ATTACHMENT_STORE_OP_STORE,
        clearValue: clearColour,
      },
    ],
    pDepthAttachment: {
      imageView: depth.view,
      imageLayout: depthAttachment.layout,
      loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
      storeOp: VK.ATTACHMENT_STORE_OP_DONT_CARE,
      clearValue: clearDepth,
    },
  });
  drawTriangle(input, commands, slot);
  vkCmdEndRendering(commands);
  vkCmdPipelineBarrier2(commands, imageBarrier(colour, colourAttachment, otherwise));
}

function drawFrame(input: Needs, slot: number): Outcome {
  const { device, queue, swapchain, attachments, drawScene } = input;
  const [commands, finished] = [input.commandBuffers[slot], input.frameFinished[slot]];
  const acquired = input.imageAcquired[slot];

  // 1. Wait until the device has finished the frame that last used this slot.
  vkWaitForFences(device, [finished], true, FOR_EVER);
  drawScene?.(attachments);

  // 2. Borrow an image. Its index comes at once, but it is free only when the semaphore signals.
  const { result, value: index } = vkAcquireNextImageKHR(
    device,
    swapchain.handle,
    WAIT_NANOSECONDS,
    acquired,
    null,
  );
  if (result !== VK.SUCCESS && result !== VK.SUBOPTIMAL_KHR) return 'skipped';
  const image = {
    index,
    handle: swapchain.images[index],
    view: input.windowViews[index],
    range: wholeImage(),
  };

  // 3. Record the commands.
  const { offscreen } = attachments;
  vkBeginCommandBuffer(commands, { flags: VK.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT });
  if (!drawScene)
    recordTriangle(input, commands, slot, offscreen ? { ...offscreen, index: 0 } : image);
  if (offscreen) copyLayers(commands, input, offscreen, image);
  vkEndCommandBuffer(commands);

  // 4. Submit them. The fence is reset only now: reset for a skipped frame, it would never signal.
  const stageMask = Uses.presentation.stages;
  const drawn = input.imageDrawn[index];
  const batch = {
    pWaitSemaphoreInfos: [{ semaphore: acquired, stageMask }],
    pCommandBufferInfos: [{ commandBuffer: commands }],
    pSignalSemaphoreInfos: [{ semaphore: drawn, stageMask }],
  };
  vkResetFences(device, [finished]);
  vkQueueSubmit2(queue, [batch], finished);

  // 5. Give the image back, to be shown once it is drawn.
  const shown = vkQueuePresentKHR(queue, {
    pWaitSemaphores: [drawn],
    pSwapchains: [swapchain.handle],
    pImageIndices: [index],
  });
  return result === VK.SUCCESS && shown === VK.SUCCESS ? 'shown' : 'stale';
}

export const presentStage: Stage<Needs, HasFrames> = {
  name: 'present',
  needsWindow: true,
  chapter: 'Rendering and presentation; Swap chain recreation',
  explanation:
    "Each frame waits for its fence, borrows one of the swapchain's images, and records the " +
    'triangle into it. Barriers change its layout before and after, unless a render pass does. ' +
    'It submits those commands, ' +
    'and queues the image to be shown. Several layers are drawn offscreen, and copied across.',
  alsoRead: ['app/stages/copy-layers.ts'],

  run(input, scope) {
    // Nothing may be destroyed while the device is using it, and this stage is the first to go.
    scope.defer('last frames', () => vkDeviceWaitIdle(input.device));
    let frames = 0;
    const drawNext = (): Outcome => {
      try {
        return drawFrame(input, frames++ % input.commandBuffers.length);
      } catch (error) {
        if (isOutOfDate(error)) return 'stale';
        throw error;
      }
    };
    return { firstFrame: drawNext(), drawFrame: drawNext };
  },

  describe: ({ swapchain }) => ({
    'sRGB encoding': isSrgb(swapchain.format) ? 'by the image format' : 'by the shader',
  }),
};
