// The renderer to read first, with model.ts. It draws all of a scene's meshes in one pass.
import { Slot } from '../../core/slot.ts';
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import { samplesIn } from '../../scene/mesh-passes.ts';
import type { MeshScene } from '../../scene/mesh.ts';
import type { Part } from '../../scene/part-view.ts';
import { Coverage } from './coverage.ts';
import { loadModel, type Model } from './model.ts';
import { hasRoomForSamples, multisampled, Samples } from './samples.ts';

export async function loadMeshes(
  context: LoadContext,
  files: readonly Part<MeshScene>[],
): Promise<Drawable> {
  const models: Model[] = [];
  for (const file of files) models.push(await loadModel(context, file));
  const depths = { format: context.pass, showsDepth: true };
  const aliased = { format: context.pass, showsDepth: false };
  const smoothed = { format: multisampled(context), showsDepth: false };
  const kept = new Slot<Samples>(context.scope, 'samples');
  const coverage = new Coverage();

  return {
    blendSpace: 'linear',
    draw(frame, view, target) {
      const isSmooth = samplesIn(view, models.length) > 1 && hasRoomForSamples(context, target);
      // The mean of two depths would be a place where nothing is.
      const canvas = view.mode === 'depth' ? depths : isSmooth ? smoothed : aliased;
      frame.step('pose');
      coverage.clear();
      for (const model of models) model.prepare(frame, view, target, canvas, coverage);
      const area = coverage.measure(target.size, view);
      const samples =
        canvas === smoothed &&
        kept.sized(target.size, (scope) => new Samples(context, scope, target));

      frame.pass('draw');
      if (samples) samples.start(frame, target, area);
      else target.begin(frame.commands);
      for (const model of models) model.drawSolid(frame);
      for (const model of models) model.drawSeeThrough(frame);
      (samples || target).end(frame.commands);
      if (!samples) return;
      frame.pass('resolve');
      samples.resolve(frame, target, area);
    },
  };
}
