// Draws a group's parts in turn into one target, whose depth lets them hide each other.
import type { BlendSpace } from '../../core/colour.ts';
import { Kept } from '../../core/kept.ts';
import { Backdrop } from '../../gpu/backdrop.ts';
import { createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import { FrameSets, type Frame } from '../../gpu/frame.ts';
import { createGraphicsPipeline, drawCover, OPAQUE } from '../../gpu/pipeline.ts';
import {
  defineRenderer,
  holdsColour,
  type Renderer,
  type StepContext,
} from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import type { Target } from '../../gpu/target.ts';
import { partsInView, type GroupScene } from '../../scene/group.ts';

const label = 'blend space';
const VERTEX = 'output/cover.vert';
const FRAGMENT = 'group/convert.frag';

/** Meshes work in linear light and most splats on encoded values, so the picture must change over. */
function createConverter({ gpu, scope, pass }: StepContext, shaders: Shaders) {
  const layout = createLayout(gpu, scope, { label, stages: GRAPHICS, bindings: ['texture'] });
  const description = {
    label,
    layout,
    vertex: shaders[VERTEX],
    fragment: shaders[FRAGMENT],
    pass,
    blend: OPAQUE,
  };
  const [encoded, linear] = [0, 1].map((toLinear) =>
    createGraphicsPipeline(gpu, scope, { ...description, constants: [toLinear] }),
  );
  const sets = new FrameSets(gpu, scope, layout);
  const kept = new Kept<Backdrop>(scope, label);

  return (frame: Frame, target: Target, to: BlendSpace): void => {
    const { commands } = frame;
    const backdrop =
      kept.value?.size === target.size
        ? kept.value
        : kept.replace((inner) => new Backdrop(gpu, inner, target));
    backdrop.take(commands, target);
    target.begin(commands);
    (to === 'linear' ? linear : encoded).bind(
      commands,
      sets.showing(frame, backdrop.binding.sampler, backdrop.binding),
    );
    drawCover(commands);
    target.end(commands);
  };
}

async function inTurn<T>(
  renderers: readonly Renderer[],
  step: (renderer: Renderer) => T,
): Promise<Awaited<T>[]> {
  const results: Awaited<T>[] = [];
  for (const renderer of renderers) results.push(await step(renderer));
  return results;
}

/** `renderers` match the scene's parts. */
export const groupRenderer = (scene: GroupScene, renderers: readonly Renderer[]): Renderer =>
  defineRenderer({
    obeys: renderers.flatMap(({ obeys = [] }) => obeys),
    shaders: (gpu, pass) => [
      ...new Set([VERTEX, FRAGMENT, ...renderers.flatMap((each) => each.shaders(gpu, pass))]),
    ],
    pipeline: (context, shaders) => ({
      convert: createConverter(context, shaders),
      parts: renderers.map((each) => each.pipeline(context, shaders)),
    }),
    buffers: (context) => inTurn(renderers, (each) => each.buffers(context)),
    texture: (context) => inTurn(renderers, (each) => each.texture(context)),

    descriptors(context, { pipelines, buffers, textures }) {
      const drawables = renderers.map((each, i) =>
        each.descriptors(context, {
          pipelines: pipelines.parts[i],
          buffers: buffers[i],
          textures: textures[i],
        }),
      );
      return {
        blendSpace: drawables[0].blendSpace,
        draw(frame, view, target) {
          partsInView(scene, view).forEach((part, i) => {
            const { blendSpace } = drawables[i];
            if (holdsColour(target) && target.contents !== blendSpace) {
              pipelines.convert(frame, target, blendSpace);
              target.contents = blendSpace;
            }
            drawables[i].draw(frame, part.view, target);
          });
        },
      };
    },
  });
