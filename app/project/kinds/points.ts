import { POINT_COLOURS } from '../../core/view.ts';
import { drawPoints } from '../../reference/points.ts';
import { colouringOf, type PointScene } from '../../scene/points.ts';
import type { Kind } from './kind.ts';
import { placedBounds, placedDetails } from './spatial.ts';

export const points: Kind<PointScene> = {
  unit: 'point',
  count: ({ count }) => count,
  bounds: placedBounds,
  details: placedDetails,
  hasDrafts: true,
  modes: ['colour', 'depth'],
  tools: ['crop'],
  offers: (scene) => ({
    pointColour: POINT_COLOURS.filter((each) => colouringOf(scene, each) === each),
    pointSize: true,
  }),
  obeys: [],
  async load(context, parts, options) {
    const { loadPoints } = await import('../../render/points/renderer.ts');
    // One at a time, since they share a progress bar.
    const drawables = [];
    for (const part of parts) drawables.push(await loadPoints(context, part, options));
    return drawables;
  },
  paint: (surface, parts) => parts.forEach((part) => drawPoints(surface, part)),
};
