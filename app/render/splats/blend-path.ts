// The rasterizer for GPUs: one indirect draw of quads, farthest first, through blend state.
import { memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as FLIP from '../../gpu/generated/splats/flip-alpha.frag.ts';
import * as FRAGMENT from '../../gpu/generated/splats/quad.frag.ts';
import * as VERTEX from '../../gpu/generated/splats/quad.vert.ts';
import { texelBytes } from '../../gpu/image.ts';
import { cropTo } from '../../gpu/pass.ts';
import { drawCover, graphicsPipeline, PREMULTIPLIED, type Blend } from '../../gpu/pipeline.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdBindPipeline,
  vkCmdDrawIndexed,
  vkCmdDrawIndexedIndirect,
  vkCmdPipelineBarrier2,
} from '../../native/vulkan.ts';
import { pipelineVariants, type Rasterizer } from './rasterizer.ts';
import { DrawSplitter } from './long-draws.ts';
import { QUADS_AN_INSTANCE, type CreateSorter } from './sorter.ts';

const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];
const QUAD_INDICES = Uint16Array.from(
  { length: QUADS_AN_INSTANCE * 6 },
  (_, i) => Math.floor(i / 6) * 4 + QUAD_CORNERS[i % 6],
);

const FOOTPRINTS_TO_VERTICES = memoryBarrier(Uses.compute, Uses.vertexRead);

/**
 * Most devices round towards zero when they blend half floats, so an alpha near 1 loses a little
 * to every faint splat. While splats are drawn, alpha therefore holds the light that is left,
 * which is near 0 where a pixel is opaque, and stays there.
 */
const DIMS_THE_LIGHT: Blend = { ...PREMULTIPLIED, srcAlphaBlendFactor: VK.BLEND_FACTOR_ZERO };
const FLIPS_ALPHA: Blend = {
  ...PREMULTIPLIED,
  srcColorBlendFactor: VK.BLEND_FACTOR_ZERO,
  dstColorBlendFactor: VK.BLEND_FACTOR_ONE,
  dstAlphaBlendFactor: VK.BLEND_FACTOR_ONE,
  alphaBlendOp: VK.BLEND_OP_SUBTRACT,
};

export function createBlendPath(
  context: LoadContext,
  slotsAView: number,
  createSorter: CreateSorter,
): Rasterizer {
  const { gpu, scope, pass, layers, choices } = context;
  const flip =
    texelBytes(pass.colour) === 8 &&
    !choices.blend &&
    graphicsPipeline(gpu, { vertex: COVER, fragment: FLIP, pass, blend: FLIPS_ALPHA });
  const pipelineFor = pipelineVariants((MODE, testsDepth, HAS_CORES) =>
    graphicsPipeline(gpu, {
      vertex: VERTEX,
      fragment: FRAGMENT,
      constants: { MODE, HAS_CORES },
      pass,
      blend: choices.blend ?? (flip ? DIMS_THE_LIGHT : PREMULTIPLIED),
      depth: testsDepth ? 'test' : undefined,
    }),
  );
  const sorter = createSorter(context, slotsAView);
  const usage = VK.BUFFER_USAGE_INDEX_BUFFER_BIT;
  const description = { label: 'quad indices', size: QUAD_INDICES.byteLength, usage };
  const indices = createMappedBuffer(gpu, scope, description, 'upload');
  new Uint16Array(indices.contents).set(QUAD_INDICES);
  const slice = new VERTEX.Slice().assign({ slotsAView });
  const sorted = { draw: sorter.drawCommand, order: sorter.order };
  let set: DescriptorSet | undefined;
  let splitter: DrawSplitter | undefined;

  function flipAlpha(frame: Frame): void {
    if (!flip) return;
    vkCmdBindPipeline(frame.commands, VK.PIPELINE_BIND_POINT_GRAPHICS, flip.handle);
    drawCover(frame);
  }

  return {
    inputs: { keys: sorter.keys, ranks: sorter.ranks },
    draw(
      frame,
      view,
      target,
      { cameras, footprints, slotsUsed, sharesOrder, area, isDraft, hasCores },
    ) {
      const { commands } = frame;
      const pipeline = pipelineFor(view, !target.depth.isBlank, hasCores);
      set ??= new DescriptorSet(gpu, scope, layoutOf(gpu, VERTEX, FRAGMENT), {
        ...sorted,
        cameras,
        footprints,
      });
      if (gpu.facts.workASubmit < Infinity)
        splitter ??= new DrawSplitter(context, slotsAView, { ...sorted, footprints });
      slice.orderAView = sharesOrder ? 0 : slotsAView;

      vkCmdPipelineBarrier2(commands, FOOTPRINTS_TO_VERTICES);
      sorter.sort(frame, slotsUsed, sharesOrder ? 1 : layers, !isDraft);
      const isMeasured = splitter?.measure(frame, target, slotsUsed, slice.orderAView);
      let end = 0;
      do {
        const first = end;
        if (first > 0) frame.waitForPasses();
        end = isMeasured ? splitter!.endOfPart(first) : slotsUsed;
        slice.firstQuad = first;
        slice.endQuad = end;

        frame.pass('draw');
        target.begin(commands);
        cropTo(commands, area);
        if (first === 0) flipAlpha(frame);
        pipeline.bind(frame, set);
        pipeline.push(frame, slice);
        vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT16);
        if (end - first === slotsUsed)
          vkCmdDrawIndexedIndirect(commands, sorter.drawCommand.handle, 0, 1, 0);
        else {
          const instances = Math.ceil((end - first) / QUADS_AN_INSTANCE) + 1;
          vkCmdDrawIndexed(commands, QUAD_INDICES.length, instances, 0, 0, 0);
        }
        if (end === slotsUsed) flipAlpha(frame);
        target.end(commands);
      } while (end < slotsUsed);
    },
  };
}
