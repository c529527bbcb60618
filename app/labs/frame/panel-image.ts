import type { BlendSpace } from '../../core/colour.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { TrackedImage, Uses } from '../../gpu/barriers.ts';
import { DescriptorSet } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import { Panel as Placement } from '../../gpu/generated/labs/panel.vert.ts';
import { createImage, createSampler, UNFILTERED } from '../../gpu/image.ts';
import { Pass } from '../../gpu/pass.ts';
import type { PassFormat, Pipeline } from '../../gpu/pipeline.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { VK, vkCmdDraw, type VkCommandBuffer } from '../../native/vulkan.ts';
import type { Draw, Panel } from '../panel.ts';
import { inLinearLight, PALETTE } from './palette.ts';

/** Vulkan requires that every device can draw into both, blend them and sample them. */
const FORMATS = { linear: VK.FORMAT_R8G8B8A8_SRGB, encoded: VK.FORMAT_R8G8B8A8_UNORM };

const label = 'lab panel';

/** Each panel has attachments of its own, so that it can choose their size and their format. */
export class PanelImage {
  private readonly pass: Pass;
  private readonly format: PassFormat;
  private readonly set: DescriptorSet;

  constructor(
    { gpu, pass }: LoadContext,
    scope: Scope,
    private readonly presenter: Pipeline<'panel'>,
    readonly size: Size,
    readonly space: BlendSpace,
  ) {
    this.format = { colour: FORMATS[space], depth: pass.depth, viewMask: 0 };
    const colour = createImage(gpu, scope, {
      label,
      size,
      format: FORMATS[space],
      usage: VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_SAMPLED_BIT,
    });
    const usage = VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const depth = pass.depth && createImage(gpu, scope, { label, size, format: pass.depth, usage });
    this.pass = new Pass(
      new TrackedImage(colour, Uses.fragmentRead),
      depth ? new TrackedImage(depth, Uses.depthAttachment) : undefined,
    );
    const sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.set = new DescriptorSet(gpu, scope, presenter.layout, {
      panel: { view: colour.view, sampler },
    });
  }

  /** Outside any other pass. */
  draw(
    commands: VkCommandBuffer,
    { background = PALETTE.card }: Panel,
    draws: readonly Draw[],
    record: (draw: Draw, format: PassFormat) => void,
  ): void {
    const { pass } = this;
    // An sRGB attachment encodes its clear colour, as it does all else that is written to it.
    pass.clearColour.splice(
      0,
      4,
      ...(this.space === 'linear' ? inLinearLight(background) : background),
    );
    pass.colour.discard();
    pass.depth?.discard();
    pass.begin(commands);
    for (const draw of draws) record(draw, this.format);
    pass.end(commands);
    pass.colour.useAs(commands, Uses.fragmentRead);
  }

  /** Inside a pass over an image of the size `over`. */
  show(frame: Frame, { x, y, width, height }: Rectangle, over: Size): void {
    const placement = new Placement().assign({
      topLeft: [x, y],
      size: [width, height],
      pictureSize: [over.width, over.height],
      isSrgb: this.space === 'linear',
    });
    this.presenter.bind(frame, this.set);
    this.presenter.push(frame, placement);
    vkCmdDraw(frame.commands, 6, 1, 0, 0);
  }
}
