// Multisampling: depth and coverage are tested at four places in a pixel, which is shaded once.
import { FileError } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { Slot } from '../../core/slot.ts';
import { TrackedImage, Uses } from '../../gpu/barriers.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as RESOLVE from '../../gpu/generated/mesh/resolve.frag.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import { createImage, createSampler, supportsFormat, UNFILTERED } from '../../gpu/image.ts';
import { cropTo, Pass } from '../../gpu/pass.ts';
import { drawCover, graphicsPipeline, OPAQUE, type PassFormat } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { VK, type VkCommandBuffer, type VkFormat } from '../../native/vulkan.ts';

/** Every Vulkan device can draw and read four. */
const SAMPLES = VK.SAMPLE_COUNT_4_BIT;

/** Light stays within 0 and 1, where whole numbers blend exactly on any device that has them. */
export function multisampled({ gpu, pass }: LoadContext): PassFormat {
  const whole = VK.FORMAT_R16G16B16A16_UNORM;
  const needs = VK.FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT | VK.FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
  const colour = supportsFormat(gpu, whole, needs) ? whole : VK.FORMAT_R16G16B16A16_SFLOAT;
  return { ...pass, colour, samples: SAMPLES };
}

/** The samples behind a target of one size. */
class Samples extends Pass {
  private readonly resolver;
  private readonly set;
  private area?: Rectangle;

  constructor(context: LoadContext, scope: Scope, { size, layers, format: own }: Target) {
    const { gpu, pass } = context;
    const image = (label: string, format: VkFormat, usage: number) =>
      createImage(gpu, scope, { label, format, size, layers, usage, samples: SAMPLES });
    const usage = VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_SAMPLED_BIT;
    const colour = image('colour samples', multisampled(context).colour, usage);
    const depth = image('depth samples', own.depth!, VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    super(
      new TrackedImage(colour, Uses.fragmentRead),
      new TrackedImage(depth, Uses.depthAttachment),
      pass.viewMask,
    );
    this.resolver = graphicsPipeline(gpu, {
      vertex: COVER,
      fragment: RESOLVE,
      pass,
      blend: OPAQUE,
    });
    this.set = new DescriptorSet(gpu, scope, layoutOf(gpu, COVER, RESOLVE), {
      samples: { view: colour.view, sampler: createSampler(gpu, scope, 'samples', UNFILTERED) },
    });
  }

  /** Begins a pass on the target's background. */
  start({ commands }: Frame, target: Target, area: Rectangle): void {
    for (let k = 0; k < 4; k++) this.clearColour[k] = target.clearColour[k];
    this.colour.discard();
    this.depth?.discard();
    this.area = area;
    this.begin(commands);
  }

  override begin(commands: VkCommandBuffer): void {
    super.begin(commands, this.area);
  }

  resolve(frame: Frame, target: Target, area: Rectangle): void {
    const { commands } = frame;
    this.colour.useAs(commands, Uses.fragmentRead);
    target.begin(commands);
    cropTo(commands, area);
    this.resolver.bind(frame, this.set);
    drawCover(frame);
    target.end(commands);
  }
}

/** Gives a target's samples, or nothing if the device has no room: it is then drawn with one. */
export function samplesKeeper(context: LoadContext): (target: Target) => Samples | undefined {
  const kept = new Slot<{ samples?: Samples }>(context.scope, 'samples');
  let wanted: Target;
  const make = (scope: Scope) => {
    try {
      return { samples: scope.buildNow('images', (inner) => new Samples(context, inner, wanted)) };
    } catch (error) {
      if (error instanceof FileError) return {};
      throw error;
    }
  };
  return (target) => kept.sized((wanted = target).size, make).samples;
}
