// Draws points without triangles. Most are a pixel or two wide, and setting up a triangle for each
// costs more than all the rest. Compute shaders find which point owns each pixel, with atomics, and
// one pass over the picture then gives it that point's colour and depth.
import type { Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { Slot } from '../../core/slot.ts';
import { either, TrackedImage, Uses, type Use } from '../../gpu/barriers.ts';
import { DescriptorSet, layoutOf, type Resources } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as CLEAR from '../../gpu/generated/points/clear.comp.ts';
import * as SCATTER from '../../gpu/generated/points/scatter.comp.ts';
import * as SHADE from '../../gpu/generated/points/shade.frag.ts';
import { createImage } from '../../gpu/image.ts';
import {
  computePipeline,
  dispatch,
  drawCover,
  graphicsPipeline,
  OPAQUE,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { VK, vkCmdDispatch } from '../../native/vulkan.ts';
import type { PartView } from '../../scene/part-view.ts';
import type { Page } from '../detail/pool.ts';
import type { PointConstants, Stretch } from './constants.ts';

/** A storage image stays in the general layout, even to be read. */
const SHADING: Use = { ...Uses.fragmentRead, layout: VK.IMAGE_LAYOUT_GENERAL };

const COPIED = VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;

export class Scatterer {
  private readonly layout;
  private readonly clear: Pipeline;
  /** Without states, and with them. */
  private readonly pipelines: { scatter: Pipeline; shade: Pipeline }[] = [];
  private readonly scratch: Slot<ReturnType<Scatterer['createScratch']>>;

  constructor(
    private readonly context: LoadContext,
    private readonly pages: readonly Page[],
    private readonly resources: Resources<'cameras' | 'edits' | 'states' | 'listed'>,
    private readonly constants: PointConstants,
  ) {
    const layout = (this.layout = layoutOf(context.gpu, CLEAR, SCATTER, COVER, SHADE));
    this.clear = computePipeline(context.gpu, { layout, shader: CLEAR });
    this.scratch = new Slot(context.scope, 'point owners');
  }

  /** Draws a stretch of the list for each page. One round over them costs `work`. */
  draw(
    frame: Frame,
    view: PartView,
    target: Target,
    stretches: readonly Stretch[],
    work: number,
  ): void {
    const { constants } = this;
    const { gpu, layers } = this.context;
    const { commands } = frame;
    const { size } = target;
    const { scatter, shade } = this.pipelinesFor(!!view.object.states);
    const { nearness, owners, seen, copies, setFor } = this.scratch.sized(size, this.createScratch);

    frame.pass('scatter');
    for (let layer = 0; layer < layers; layer++) {
      nearness.useAs(commands, Uses.compute);
      owners.useAs(commands, Uses.compute);
      this.clear.bind(frame, setFor(0, owners));
      const columns = Math.ceil(size.width / CLEAR.workgroup[0]);
      vkCmdDispatch(commands, columns, Math.ceil(size.height / CLEAR.workgroup[1]), 1);

      for (let round = 0; round < 2; round++) {
        // Each round needs all that was written before it.
        nearness.useAs(commands, Uses.compute);
        owners.useAs(commands, Uses.compute);
        frame.spend(work);
        for (let page = 0; page < stretches.length; page++) {
          const stretch = stretches[page];
          if (!stretch?.end) continue;
          scatter.bind(frame, setFor(page, owners));
          scatter.push(frame, constants.forPage(page, stretch, layer, round === 1));
          dispatch(gpu, frame, stretch.end - stretch.first);
        }
      }
      if (seen !== owners) owners.copyTo(commands, seen, copies[layer]);
    }

    frame.pass('draw');
    seen.useAs(commands, SHADING);
    target.begin(commands);
    for (let page = 0; page < stretches.length; page++) {
      const stretch = stretches[page];
      if (!stretch?.end) continue;
      shade.bind(frame, setFor(page, seen));
      shade.push(frame, constants.forPage(page, stretch));
      drawCover(frame);
    }
    target.end(commands);
  }

  private pipelinesFor(hasStates: boolean) {
    const { gpu, pass } = this.context;
    const { layout } = this;
    return (this.pipelines[+hasStates] ??= {
      scatter: computePipeline(gpu, {
        layout,
        shader: SCATTER,
        constants: { HAS_STATES: hasStates },
      }),
      shade: graphicsPipeline(gpu, {
        ...{ layout, pass, vertex: COVER, fragment: SHADE, constants: { HAS_STATES: hasStates } },
        blend: OPAQUE,
        depth: 'test and write',
      }),
    });
  }

  private readonly createScratch = (scope: Scope, size: Size) => {
    const { gpu, layers } = this.context;
    const create = (label: string, count: number) => {
      const usage = VK.IMAGE_USAGE_STORAGE_BIT | (layers > 1 ? COPIED : 0);
      const description = { label, format: VK.FORMAT_R32_UINT, size, layers: count, usage };
      return new TrackedImage(createImage(gpu, scope, description), either(Uses.compute, SHADING));
    };
    // MoltenVK on macOS 13 has atomics only on an image of one layer, so the views take turns.
    const [nearness, owners] = [create('nearness', 1), create('owners', 1)];
    const seen = layers > 1 ? create('owners in each view', layers) : owners;
    const copies = Array.from({ length: layers }, (_, baseArrayLayer) => [
      {
        srcSubresource: owners.image.range,
        dstSubresource: { ...owners.image.range, baseArrayLayer },
        extent: { ...size, depth: 1 },
      },
    ]);
    const sets: DescriptorSet[] = [];
    const setFor = (page: number, { image }: TrackedImage): DescriptorSet => {
      const { arrays } = this.pages[page];
      return (sets[2 * page + +(image !== owners.image)] ??= new DescriptorSet(
        gpu,
        scope,
        this.layout,
        {
          ...this.resources,
          ...{ nearness: nearness.image, owners: image, points: arrays[0], sources: arrays[1] },
        },
      ));
    };
    return { nearness, owners, seen, copies, setFor };
  };
}
