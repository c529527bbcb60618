// The renderer to read first, with model.ts. It draws all of a scene's meshes in one pass.
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import { samplesIn } from '../../scene/mesh-passes.ts';
import type { MeshScene } from '../../scene/mesh.ts';
import type { Part } from '../../scene/part-view.ts';
import { Coverage } from './coverage.ts';
import { loadModel, type Model } from './model.ts';
import { multisampled, samplesKeeper } from './samples.ts';

export async function loadMeshes(
  context: LoadContext,
  files: readonly Part<MeshScene>[],
): Promise<Drawable> {
  const models: Model[] = [];
  for (const file of files) models.push(await loadModel(context, file));
  const depths = { format: context.pass, showsDepth: true };
  const aliased = { format: context.pass, showsDepth: false };
  const smoothed = { format: multisampled(context), showsDepth: false };
  const samplesFor = samplesKeeper(context);
  const coverage = new Coverage();

  return {
    blendSpace: 'linear',
    draw(frame, view, target) {
      // The mean of two depths would be a place where nothing is.
      const showsDepth = view.mode === 'depth';
      const samples = !showsDepth && samplesIn(view, models.length) > 1 && samplesFor(target);
      const canvas = showsDepth ? depths : samples ? smoothed : aliased;
      frame.step('pose');
      coverage.clear();
      for (const model of models) model.prepare(frame, view, target, canvas, coverage);
      const area = coverage.measure(target.size, view);

      frame.pass('draw');
      if (samples) samples.start(frame, target, area);
      else target.begin(frame.commands);
      const rendering = samples || target;
      for (const model of models) model.drawSolid(frame, rendering);
      for (const model of models) model.drawSeeThrough(frame, rendering);
      rendering.end(frame.commands);
      if (!samples) return;
      frame.pass('resolve');
      samples.resolve(frame, target, area);
    },
  };
}
