// What the three-dimensional kinds have in common.
import type { Box } from '../../core/geometry.ts';
import { standingAxes } from '../../scene/axes.ts';
import type { Placed } from '../../scene/placed.ts';
import { boundsOf, mapAxes } from '../../scene/positions.ts';
import type { Details } from './kind.ts';

export const placedBounds = ({ positions, origin }: Placed): Box => boundsOf(positions, origin);

export const placedDetails = (scene: Placed): Details => ({
  axes: standingAxes(scene),
  up: mapAxes((axis) => scene.up[axis] + 0),
});
