// The rasterizer for GPUs: one indirect draw of quads, farthest first, through blend state.
import { memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import {
  createDescriptorSet,
  createLayout,
  GRAPHICS,
  type DescriptorSet,
} from '../../gpu/descriptors.ts';
import { createGraphicsPipeline, PREMULTIPLIED } from '../../gpu/pipeline.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdDrawIndexedIndirect,
  vkCmdPipelineBarrier2,
} from '../../native/vulkan.ts';
import { pipelineVariants, type PipelineFor, type SplatPath } from './rasterizer.ts';
import { QUADS_AN_INSTANCE, type CreateSorter, type SortMethod } from './sorter.ts';

const label = 'splat quads';
const VERTEX = 'splats/quad.vert';
const FRAGMENT = 'splats/quad.frag';

const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];
const QUAD_INDICES = Uint16Array.from(
  { length: QUADS_AN_INSTANCE * 6 },
  (_, i) => Math.floor(i / 6) * 4 + QUAD_CORNERS[i % 6],
);

const FOOTPRINTS_TO_VERTICES = memoryBarrier(Uses.compute, Uses.vertexRead);

interface Pipelines {
  readonly pipelineFor: PipelineFor;
  readonly createSorter: CreateSorter;
}

export const blendPath = (sort: SortMethod): SplatPath<Pipelines> => ({
  shaders: () => [...sort.shaders, VERTEX, FRAGMENT],

  pipelines({ gpu, scope, pass, choices }, shaders, hasCores) {
    const layout = createLayout(gpu, scope, {
      label,
      stages: GRAPHICS,
      bindings: ['frameUniforms', 'storageBuffer', 'storageBuffer', 'array'],
      pushConstantBytes: 8,
    });
    const pipelineFor = pipelineVariants((mode, testsDepth) =>
      createGraphicsPipeline(gpu, scope, {
        label,
        layout,
        vertex: shaders[VERTEX],
        fragment: shaders[FRAGMENT],
        constants: [mode, Number(testsDepth), Number(hasCores)],
        pass,
        blend: choices.blend ?? PREMULTIPLIED,
        depth: testsDepth ? 'test' : undefined,
      }),
    );
    return { pipelineFor, createSorter: sort.pipelines(gpu, scope, shaders) };
  },

  create({ gpu, scope, layers }, { pipelineFor, createSorter }, slotsAView) {
    const sorter = createSorter(scope, slotsAView, layers);
    const description = {
      label: 'quad indices',
      size: QUAD_INDICES.byteLength,
      usage: VK.BUFFER_USAGE_INDEX_BUFFER_BIT,
    };
    const indices = createMappedBuffer(gpu, scope, description, 'upload');
    new Uint16Array(indices.contents).set(QUAD_INDICES);
    const strides = Uint32Array.of(slotsAView, 0);
    let set: DescriptorSet | undefined;

    return {
      inputs: { keys: sorter.keys },
      draw(frame, view, target, { cameras, footprints, slotsUsed, sharesOrder }) {
        const { commands } = frame;
        vkCmdPipelineBarrier2(commands, FOOTPRINTS_TO_VERTICES);
        sorter.sort(frame, slotsUsed, sharesOrder ? 1 : layers);
        frame.timer.mark('sort');

        const pipeline = pipelineFor(view.mode, !target.depth.isBlank);
        set ??= createDescriptorSet(gpu, scope, pipeline.layout, [
          cameras,
          sorter.drawCommand,
          sorter.order,
          footprints,
        ]);
        strides[1] = sharesOrder ? 0 : slotsAView;
        target.begin(commands);
        pipeline.bind(commands, set, cameras.slots[frame.slot].dynamicOffsets);
        pipeline.push(commands, strides);
        vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT16);
        vkCmdDrawIndexedIndirect(commands, sorter.drawCommand.handle, 0, 1, 0);
        target.end(commands);
      },
    };
  },
});
