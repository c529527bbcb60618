import { vector, type Vec3 } from '../core/geometry.ts';
import { State } from '../core/view.ts';
import type { PartView } from '../scene/part-view.ts';
import { transformPoint } from '../scene/transform.ts';

const centre = vector();

/** Whether a view shows the splat or point that lies at `offset` from its scene's origin. */
export function isShown(view: PartView, index: number, origin: Vec3, offset: Vec3): boolean {
  const { isHidden, states, transform } = view.object;
  if (isHidden || (states && states[index] & State.DELETED)) return false;
  const { crop } = view.cut;
  if (!crop) return true;
  for (let axis = 0; axis < 3; axis++) centre[axis] = origin[axis] + offset[axis];
  transformPoint(transform, centre, centre);
  for (let axis = 0; axis < 3; axis++)
    if (!(centre[axis] >= crop.min[axis] && centre[axis] <= crop.max[axis])) return false;
  return true;
}
