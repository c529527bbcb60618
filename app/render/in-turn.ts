// Draws several scenes in turn into one target, whose depth lets them hide each other.
import type { BlendSpace } from '../core/colour.ts';
import { Slot } from '../core/slot.ts';
import type { View } from '../core/view.ts';
import { Backdrop } from '../gpu/backdrop.ts';
import { FrameSets, layoutOf } from '../gpu/descriptors.ts';
import { followedBy, type Drawable, type LoadContext, type Rest } from '../gpu/drawable.ts';
import type { Frame } from '../gpu/frame.ts';
import * as CONVERT from '../gpu/generated/group/convert.frag.ts';
import * as COVER from '../gpu/generated/output/cover.vert.ts';
import { drawCover, graphicsPipeline, OPAQUE } from '../gpu/pipeline.ts';
import type { Target } from '../gpu/target.ts';

/** Meshes work in linear light and most splats on encoded values, so the picture must change over. */
function createConverter({ gpu, scope, pass }: LoadContext) {
  const [encoded, linear] = [false, true].map((TO_LINEAR) =>
    graphicsPipeline(gpu, {
      vertex: COVER,
      fragment: CONVERT,
      constants: { TO_LINEAR },
      pass,
      blend: OPAQUE,
    }),
  );
  const sets = new FrameSets(gpu, scope, layoutOf(gpu, COVER, CONVERT));
  const copy = new Slot<Backdrop>(scope, 'blend space');

  return (frame: Frame, target: Target, to: BlendSpace): void => {
    const { commands } = frame;
    const backdrop = copy.sized(target.size, (inner) => new Backdrop(gpu, inner, target));
    frame.pass('convert');
    target.clearIfBlank(commands);
    backdrop.take(commands, target);
    target.begin(commands);
    const pipeline = to === 'linear' ? linear : encoded;
    pipeline.bind(frame, sets.showing(frame, backdrop.binding.sampler, backdrop.binding));
    target.contents = to;
    drawCover(frame);
    target.end(commands);
  };
}

export function drawInTurn(context: LoadContext, drawables: readonly Drawable[]): Drawable {
  const [{ blendSpace }] = drawables;
  const convert =
    drawables.some((each) => each.blendSpace !== blendSpace) && createConverter(context);

  function drawFrom(first: number, frame: Frame, view: View, target: Target): Rest | void {
    for (let index = first; index < drawables.length; index++) {
      const drawable = drawables[index];
      if (convert && target.holdsColour && target.contents !== drawable.blendSpace)
        convert(frame, target, drawable.blendSpace);
      const rest = drawable.draw(frame, view, target);
      if (rest) return followedBy(rest, (later) => drawFrom(index + 1, later, view, target));
    }
  }

  return {
    blendSpace,
    draw: (frame, view, target) => drawFrom(0, frame, view, target),
    prepareDrafts: () => Promise.all(drawables.map(async (each) => each.prepareDrafts?.())),
  };
}
