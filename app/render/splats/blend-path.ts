// The rasterizer for GPUs: one indirect draw of quads, farthest first, through blend state.
import { memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import * as FRAGMENT from '../../gpu/generated/splats/quad.frag.ts';
import * as VERTEX from '../../gpu/generated/splats/quad.vert.ts';
import { graphicsPipeline, PREMULTIPLIED } from '../../gpu/pipeline.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdDrawIndexedIndirect,
  vkCmdPipelineBarrier2,
} from '../../native/vulkan.ts';
import { pipelineVariants, type Load, type Rasterizer } from './rasterizer.ts';
import { QUADS_AN_INSTANCE, type CreateSorter } from './sorter.ts';

const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];
const QUAD_INDICES = Uint16Array.from(
  { length: QUADS_AN_INSTANCE * 6 },
  (_, i) => Math.floor(i / 6) * 4 + QUAD_CORNERS[i % 6],
);

const FOOTPRINTS_TO_VERTICES = memoryBarrier(Uses.compute, Uses.vertexRead);

export function createBlendPath(
  context: LoadContext,
  { slotsAView, hasCores }: Load,
  createSorter: CreateSorter,
): Rasterizer {
  const { gpu, scope, pass, layers, choices } = context;
  const pipelineFor = pipelineVariants((MODE, testsDepth) =>
    graphicsPipeline(gpu, {
      vertex: VERTEX,
      fragment: FRAGMENT,
      constants: { MODE, HAS_CORES: hasCores },
      pass,
      blend: choices.blend ?? PREMULTIPLIED,
      depth: testsDepth ? 'test' : undefined,
    }),
  );
  const sorter = createSorter(context, slotsAView);
  const usage = VK.BUFFER_USAGE_INDEX_BUFFER_BIT;
  const description = { label: 'quad indices', size: QUAD_INDICES.byteLength, usage };
  const indices = createMappedBuffer(gpu, scope, description, 'upload');
  new Uint16Array(indices.contents).set(QUAD_INDICES);
  const strides = new VERTEX.Strides().assign({ slotsAView });
  let set: DescriptorSet | undefined;

  return {
    inputs: { keys: sorter.keys },
    draw(frame, view, target, { cameras, footprints, slotsUsed, sharesOrder }) {
      const { commands } = frame;
      vkCmdPipelineBarrier2(commands, FOOTPRINTS_TO_VERTICES);
      sorter.sort(frame, slotsUsed, sharesOrder ? 1 : layers);

      frame.pass('draw');
      const pipeline = pipelineFor(view.mode, !target.depth.isBlank);
      set ??= new DescriptorSet(gpu, scope, layoutOf(gpu, VERTEX, FRAGMENT), {
        cameras,
        draw: sorter.drawCommand,
        order: sorter.order,
        footprints,
      });
      strides.orderAView = sharesOrder ? 0 : slotsAView;
      target.begin(commands);
      pipeline.bind(frame, set);
      pipeline.push(frame, strides);
      vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT16);
      vkCmdDrawIndexedIndirect(commands, sorter.drawCommand.handle, 0, 1, 0);
      target.end(commands);
    },
  };
}
