// A surface for each of a pixel's samples, and their mean.
import { TRANSPARENT } from '../core/colour.ts';
import type { View } from '../core/view.ts';
import { SAMPLE_PLACES } from '../scene/mesh-passes.ts';
import type { Contribution, Vec2 } from './contribution.ts';
import { Surface, unpremultiply } from './surface.ts';

export class Samples {
  readonly places: readonly Vec2[];
  readonly surfaces: readonly Surface[];
  /** All that was drawn in any sample, in order. */
  readonly drawn: Contribution[] = [];

  /** They start as copies of `whole`. One sample is `whole` itself. */
  constructor(
    private readonly whole: Surface,
    count: View['samples'],
  ) {
    const { size, window, log, depths } = whole;
    whole.blendIn('linear');
    this.places = SAMPLE_PLACES[count];
    const copy = (): Surface => {
      const surface = new Surface(size, window, TRANSPARENT, log && [], 'linear');
      for (let pixel = 0; pixel < depths.length; pixel++) surface.write(pixel, whole.read(pixel));
      return surface;
    };
    this.surfaces = count === 1 ? [whole] : this.places.map(copy);
  }

  resolve(): void {
    const { whole, surfaces, places } = this;
    if (surfaces.length === 1) return;
    for (let pixel = 0; pixel < whole.depths.length; pixel++) {
      const colours = surfaces.map((surface) => surface.read(pixel));
      const mean = (k: number) => colours.reduce((sum, each) => sum + each[k], 0) / colours.length;
      whole.write(pixel, [mean(0), mean(1), mean(2), mean(3)]);
    }
    if (!whole.log) return;
    whole.samples = surfaces.map((each, i) => ({
      at: places[i],
      linear: unpremultiply(each.read(0)),
    }));
    for (const contribution of this.drawn) {
      const samples = [...places.keys()].filter((i) => surfaces[i].log?.includes(contribution));
      if (samples.length > 0) whole.log.push(Object.assign(contribution, { samples }));
    }
  }
}
