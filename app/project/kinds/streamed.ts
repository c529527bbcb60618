// Splats that stay on disk. They are drawn as any others, but cannot be edited or exported, since
// only their coarsest level is in memory.
import { RegionThread } from '../../formats/thread/regions.ts';
import type { SplatPart } from '../../reference/footprints.ts';
import { drawSplats } from '../../reference/splats.ts';
import type { Surface } from '../../reference/surface.ts';
import { MOST_DEVIATIONS } from '../../scene/detail/build.ts';
import { Sight } from '../../scene/detail/sight.ts';
import { boundsOfRegions } from '../../scene/detail/whole-regions.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { Kind } from './kind.ts';
import { splats } from './splats.ts';

/** The finest level of each region that may reach the surface, in the order of the whole. */
function* regionsOn({ size, window }: Surface, whole: SplatPart): Generator<SplatPart> {
  const { stream, origin, antialiasVariance } = whole.scene;
  const { regions } = stream!;
  const [bounds, sight, reader] = [
    boundsOfRegions(stream!),
    new Sight(1),
    new RegionThread(stream!),
  ];
  sight.aim(whole.view.cameras, origin, size);
  sight.extraPixels = MOST_DEVIATIONS * Math.sqrt(Math.max(Number(whole.view.antialias) || 0, 1));
  const seen = regions.filter(({ runs }, region) => runs[0] && sight.sees(bounds, region, window));
  try {
    for (const { runs, firstIndex } of seen.sort((a, b) => a.firstIndex - b.firstIndex)) {
      let scene!: SplatScene;
      reader.ask({ ...runs[0]!, wantsMerged: false }, (answer) => (scene = answer.splats));
      reader.collect(Infinity);
      yield { ...whole, scene: { ...scene, antialiasVariance }, firstIndex };
    }
  } finally {
    reader.close();
  }
}

export const streamed: Kind<SplatScene> = {
  ...splats,
  count: ({ stream }) => stream!.count,
  details: (scene) => splats.details({ ...scene, shDegree: scene.stream!.shDegree }),
  tools: [],
  async load(context, parts, options) {
    const { loadSplats } = await import('../../render/splats/renderer.ts');
    const reader = new RegionThread(parts[0].scene.stream!, options.onNote);
    context.scope.defer('region thread', () => reader.close());
    return [await loadSplats(context, parts, options, reader)];
  },
  paint: (surface, [part]) => drawSplats(surface, part.scene, regionsOn(surface, part)),
};
