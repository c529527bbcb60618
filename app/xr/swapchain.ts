import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { Uses, type Use } from '../gpu/barriers.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BorrowedImages } from '../gpu/output.ts';
import { WAIT_NANOSECONDS } from '../gpu/queue.ts';
import * as xr from '../native/openxr.ts';
import { XR } from '../native/openxr.ts';
import { VK, type VkFormat } from '../native/vulkan.ts';
import { destroyOnClose, EYES } from './runtime.ts';
import { RuntimeGone } from './session.ts';

/** The runtime's own barriers may name any stage. It lends and takes back in an attachment's layout. */
const withTheRuntime = ({ layout }: Use): Use => ({
  stages: VK.PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
  access: VK.ACCESS_2_MEMORY_READ_BIT | VK.ACCESS_2_MEMORY_WRITE_BIT,
  layout,
});

const KINDS = {
  // A runtime takes any other format to hold linear light, for which eight bits are too few.
  colour: {
    formats: [VK.FORMAT_R8G8B8A8_SRGB, VK.FORMAT_B8G8R8A8_SRGB],
    usageFlags: XR.SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT,
    use: withTheRuntime(Uses.colourAttachment),
  },
  depth: {
    formats: [VK.FORMAT_D32_SFLOAT, VK.FORMAT_D16_UNORM],
    usageFlags: XR.SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    use: withTheRuntime(Uses.depthAttachment),
  },
};

/** Ten seconds. */
const MOST_WAITS = 100;

/** The runtime's images, each with a layer for each eye. */
export interface Swapchain extends BorrowedImages {
  subImage(eye: number): xr.XrSwapchainSubImage;
  /** Returns the index of the image to draw in. */
  acquire(): number;
  /** Once the work that draws in it has been submitted. */
  release(): void;
}

/** Undefined if the runtime has no format of that kind which will do. */
export function createSwapchain(
  gpu: Gpu,
  scope: Scope,
  session: xr.XrSession,
  kind: keyof typeof KINDS,
  size: Size,
): Swapchain | undefined {
  const { formats, usageFlags, use } = KINDS[kind];
  const offered = xr.xrEnumerateSwapchainFormats(session).map(Number) as VkFormat[];
  const format = formats.find((each) => offered.includes(each));
  if (!format) return undefined;
  const swapchain = xr.xrCreateSwapchain(session, {
    ...size,
    usageFlags,
    format: BigInt(format),
    sampleCount: 1,
    faceCount: 1,
    arraySize: EYES,
    mipCount: 1,
  });
  const label = `headset ${kind}`;
  destroyOnClose(scope, `XrSwapchain ${label}`, () => xr.xrDestroySwapchain(swapchain));
  scope.defer('images being shown', () => gpu.queue.waitForDevice());
  const wait = { timeout: WAIT_NANOSECONDS };
  return {
    label,
    handles: xr.xrEnumerateSwapchainImages(swapchain).map(({ image }) => image),
    format,
    size,
    layers: EYES,
    use,
    subImage: (eye) => ({ swapchain, imageRect: { extent: size }, imageArrayIndex: eye }),
    acquire() {
      const index = xr.xrAcquireSwapchainImage(swapchain, null);
      for (let waits = 0; xr.xrWaitSwapchainImage(swapchain, wait) === XR.TIMEOUT_EXPIRED;)
        if (++waits === MOST_WAITS) throw new RuntimeGone('it did not give an image back');
      return index;
    },
    release: () => void xr.xrReleaseSwapchainImage(swapchain, null),
  };
}
