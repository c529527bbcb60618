import { srgbToLinear, type Rgba } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { VK, type VkCommandBuffer, type VkFormat } from '../native/vulkan.ts';
import { either, TrackedImage, Uses } from './barriers.ts';
import type { Gpu } from './gpu.ts';
import { createImage, createImageView, supportsFormat, type Image } from './image.ts';
import { Pass } from './pass.ts';
import type { PassFormat } from './pipeline.ts';

/** A view mask has 32 bits. Shaders size their camera arrays to match. */
export const MOST_VIEWS = 32;

export const CONTENTS = ['encoded', 'linear', 'depth', 'overdraw'] as const;
export type Contents = (typeof CONTENTS)[number];

const DEPTH_BETWEEN_FRAMES = either(
  Uses.depthAttachment,
  either(Uses.computeRead, Uses.fragmentRead),
);

/**
 * What every scene is drawn into: offscreen colour and depth, with a layer for each view. A mono
 * picture is one layer. Windows and PNGs are both made from this, so they cannot differ.
 */
export class Target extends Pass {
  declare readonly depth: TrackedImage;
  readonly size: Size;
  readonly layers: number;
  readonly format: PassFormat;
  /** What its floats mean, and for depths the range to show. The output pass reads both. */
  contents: Contents = 'encoded';
  readonly depthRange = [0, 1];
  /** How many splats and points were sent to be drawn, and whether any stood for several. */
  drawn = 0;
  isCoarse = false;
  /** Even with no merged splats, a draft takes short cuts. */
  isDraft = false;

  constructor(colour: Image, depth: Image) {
    const viewMask = 2 ** colour.range.layerCount - 1;
    super(
      new TrackedImage(colour, Uses.fragmentRead),
      new TrackedImage(depth, DEPTH_BETWEEN_FRAMES),
      viewMask,
    );
    this.size = colour.size;
    this.layers = colour.range.layerCount;
    this.format = { colour: colour.format, depth: depth.format, viewMask };
  }

  get holdsColour(): boolean {
    return this.contents === 'encoded' || this.contents === 'linear';
  }

  /** Starts a new picture, on an sRGB-encoded background. */
  start(background: Rgba, contents: Contents): void {
    this.contents = contents;
    this.drawn = 0;
    this.isCoarse = this.isDraft = false;
    for (let channel = 0; channel < 3; channel++) {
      const value = background[channel];
      this.clearColour[channel] =
        background[3] * (contents === 'linear' ? srgbToLinear(value) : value);
    }
    this.clearColour[3] = background[3];
    this.colour.discard();
    this.depth.discard();
  }

  /** After every layer was drawn through `splitLayers`: takes on the state that those were left in. */
  adopt(part: Target): void {
    this.contents = part.contents;
    this.depthRange.splice(0, 2, ...part.depthRange);
    this.colour.assume(Uses.fragmentRead);
  }

  /** Fills in the background, if no pass has yet. */
  clearIfBlank(commands: VkCommandBuffer): void {
    if (!this.colour.isBlank) return;
    this.begin(commands);
    this.end(commands);
  }

  /** Leaves the picture ready for the encoder, even if nothing was drawn. */
  finish(commands: VkCommandBuffer): void {
    this.clearIfBlank(commands);
    this.colour.useAs(commands, Uses.fragmentRead);
  }
}

/**
 * Eight bits cannot hold a sum of hundreds of faint splats. GPUs blend half floats fastest, and
 * all can.
 */
function chooseColourFormat(gpu: Gpu): VkFormat {
  const full = VK.FORMAT_R32G32B32A32_SFLOAT;
  const useFull =
    gpu.facts.quirks.truncatesHalfFloats &&
    supportsFormat(gpu, full, VK.FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
  return useFull ? full : VK.FORMAT_R16G16B16A16_SFLOAT;
}

/** Vulkan promises one of these two. */
export const chooseDepthFormat = (gpu: Pick<Gpu, 'facts'>): VkFormat =>
  supportsFormat(gpu, VK.FORMAT_D32_SFLOAT, VK.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
    ? VK.FORMAT_D32_SFLOAT
    : VK.FORMAT_X8_D24_UNORM_PACK32;

export const mostViews = ({ facts }: Pick<Gpu, 'facts'>): number =>
  Math.min(facts.limits.maxMultiviewViewCount, MOST_VIEWS);

/** A bit for each layer. */
export function viewMaskFor(gpu: Gpu, layers: number): number {
  if (layers <= mostViews(gpu)) return 2 ** layers - 1;
  throw new UsageError(
    `${layers} views were asked for, and ${gpu.facts.name} allows ${mostViews(gpu)}`,
  );
}

export function createTarget(
  gpu: Gpu,
  scope: Scope,
  { width, height }: Size,
  layers: number,
  format = chooseColourFormat(gpu),
): Target {
  viewMaskFor(gpu, layers);
  const size = { width, height };
  const colour = createImage(gpu, scope, {
    label: 'picture',
    format,
    size,
    layers,
    usage:
      VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
      VK.IMAGE_USAGE_SAMPLED_BIT |
      VK.IMAGE_USAGE_STORAGE_BIT |
      VK.IMAGE_USAGE_TRANSFER_SRC_BIT,
  });
  const usage = VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK.IMAGE_USAGE_SAMPLED_BIT;
  return new Target(
    colour,
    createImage(gpu, scope, {
      label: 'depth',
      format: chooseDepthFormat(gpu),
      size,
      layers,
      usage,
    }),
  );
}

/** A one-layer Target over each layer of `target`, for drawing the views in a pass each. */
export function splitLayers(gpu: Gpu, scope: Scope, target: Target): Target[] {
  return Array.from({ length: target.layers }, (_, layer) => {
    const only = (name: string, { image }: TrackedImage): Image => {
      const part = { ...image, range: { ...image.range, baseArrayLayer: layer, layerCount: 1 } };
      return {
        ...part,
        view: createImageView(
          gpu,
          scope,
          `${name}, layer ${layer}`,
          part,
          VK.IMAGE_VIEW_TYPE_2D_ARRAY,
        ),
      };
    };
    return new Target(only('picture', target.colour), only('depth', target.depth));
  });
}
