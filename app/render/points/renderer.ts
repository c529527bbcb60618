// Draws a point cloud without triangles. Most points are a pixel or two wide, and setting up a
// triangle for each costs more than all the rest. Compute shaders find which point owns each pixel,
// with atomics, and one pass over the picture then gives it that point's colour and depth.
import { sameSize, type Size } from '../../core/geometry.ts';
import { Kept } from '../../core/kept.ts';
import type { Scope } from '../../core/scope.ts';
import { either, TrackedImage, Uses, type Use } from '../../gpu/barriers.ts';
import { COMPUTE, createDescriptorSet, createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import type { FrameUniforms } from '../../gpu/frame.ts';
import { createImage } from '../../gpu/image.ts';
import {
  createComputePipeline,
  createGraphicsPipeline,
  drawCover,
  dispatch,
  OPAQUE,
} from '../../gpu/pipeline.ts';
import {
  defineRenderer,
  type Drawable,
  type Renderer,
  type StepContext,
} from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import { VK, vkCmdDispatch } from '../../native/vulkan.ts';
import { pointStyleOf, type PointScene } from '../../scene/points.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { CONSTANT_BYTES, Constants } from './constants.ts';
import { uploadPages, type Page } from './pages.ts';

const CLEAR = 'points/clear.comp';
const SCATTER = 'points/scatter.comp';
const COVER = 'output/cover.vert';
const SHADE = 'points/shade.frag';

/** The workgroups of those two compute shaders. */
const CLEAR_GROUP = { width: 16, height: 8 };
const SCATTER_GROUP = 128;

/** A storage image stays in the general layout, even to be read. */
const SHADING: Use = { ...Uses.fragmentRead, layout: VK.IMAGE_LAYOUT_GENERAL };

function createPipelines({ gpu, scope, pass }: StepContext, shaders: Shaders) {
  const layout = createLayout(gpu, scope, {
    label: 'points',
    stages: COMPUTE | GRAPHICS,
    bindings: ['frameUniforms', 'storageBuffer', 'storageImage', 'storageImage'],
    pushConstantBytes: CONSTANT_BYTES,
  });
  const compute = (name: string) =>
    createComputePipeline(gpu, scope, { label: name, layout, shader: shaders[name] });
  const shade = createGraphicsPipeline(gpu, scope, {
    label: SHADE,
    layout,
    vertex: shaders[COVER],
    fragment: shaders[SHADE],
    pass,
    blend: OPAQUE,
    depth: 'test and write',
  });
  return { layout, clear: compute(CLEAR), scatter: compute(SCATTER), shade };
}

interface Loaded {
  readonly pages: readonly Page[];
  readonly cameras: FrameUniforms;
  readonly constants: Constants;
}

function createDrawable(
  context: StepContext,
  scene: PointScene,
  { layout, clear, scatter, shade }: ReturnType<typeof createPipelines>,
  { pages, cameras, constants }: Loaded,
): Drawable {
  const { gpu, layers } = context;
  const createScratch = (scope: Scope, size: Size) => {
    const [nearness, owners] = ['nearness', 'owners'].map((label) => {
      const usage = VK.IMAGE_USAGE_STORAGE_BIT;
      const image = createImage(gpu, scope, {
        label,
        format: VK.FORMAT_R32_UINT,
        size,
        layers,
        usage,
      });
      return new TrackedImage(image, either(Uses.compute, SHADING));
    });
    const sets = pages.map(({ buffer }) =>
      createDescriptorSet(gpu, scope, layout, [cameras, buffer, nearness.image, owners.image]),
    );
    return { size, nearness, owners, sets };
  };
  const scratch = new Kept<ReturnType<typeof createScratch>>(context.scope, 'point owners');
  const scratchFor = (size: Size) =>
    scratch.value && sameSize(scratch.value.size, size)
      ? scratch.value
      : scratch.replace((scope) => createScratch(scope, size));

  return {
    blendSpace: 'encoded',
    draw({ commands, slot, timer }, view, target) {
      const { size, nearness, owners, sets } = scratchFor(target.size);
      const { floats, dynamicOffsets } = cameras.slots[slot];
      writeCameras(floats, view.cameras, scene.origin, size);
      constants.setView(view);

      nearness.useAs(commands, Uses.compute);
      owners.useAs(commands, Uses.compute);
      clear.bind(commands, sets[0], dynamicOffsets);
      const columns = Math.ceil(size.width / CLEAR_GROUP.width);
      vkCmdDispatch(commands, columns, Math.ceil(size.height / CLEAR_GROUP.height), target.layers);

      for (let round = 0; round < 2; round++) {
        // Each round needs all that was written before it.
        nearness.useAs(commands, Uses.compute);
        owners.useAs(commands, Uses.compute);
        for (let page = 0; page < pages.length; page++) {
          scatter.bind(commands, sets[page], dynamicOffsets);
          for (let layer = 0; layer < target.layers; layer++) {
            scatter.push(commands, constants.forPage(pages[page], layer, round === 1));
            dispatch(gpu, commands, Math.ceil(pages[page].count / SCATTER_GROUP));
          }
        }
      }
      timer.mark('scatter');

      owners.useAs(commands, SHADING);
      target.begin(commands);
      for (let page = 0; page < pages.length; page++) {
        shade.bind(commands, sets[page], dynamicOffsets);
        shade.push(commands, constants.forPage(pages[page]));
        drawCover(commands);
      }
      target.end(commands);
    },
  };
}

export const pointRenderer = (scene: PointScene): Renderer =>
  defineRenderer({
    shaders: () => [CLEAR, SCATTER, COVER, SHADE],
    pipeline: createPipelines,
    async buffers(context): Promise<Loaded> {
      const style = pointStyleOf(scene);
      const pages = await uploadPages(context, scene, style);
      return {
        pages,
        cameras: createCameraUniforms(context),
        constants: new Constants(scene, style),
      };
    },
    texture: () => undefined,
    descriptors: (context, { pipelines, buffers }) =>
      createDrawable(context, scene, pipelines, buffers),
  });
