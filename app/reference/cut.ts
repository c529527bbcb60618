import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { SELECTION_COLOUR, State } from '../core/view.ts';
import type { PartView } from '../scene/part-view.ts';
import { transformPoint } from '../scene/transform.ts';

const centre = vector();

/** Whether a view shows the splat or point that lies at `offset` from its scene's origin. */
export function isShown(view: PartView, index: number, origin: Vec3, offset: Vec3): boolean {
  const { isHidden, states, transform } = view.object;
  if (isHidden || (states && states[index] & (State.DELETED | State.HIDDEN))) return false;
  const { crop } = view.cut;
  if (!crop) return true;
  for (let axis = 0; axis < 3; axis++) centre[axis] = origin[axis] + offset[axis];
  transformPoint(transform, centre, centre);
  for (let axis = 0; axis < 3; axis++)
    if (!(centre[axis] >= crop.min[axis] && centre[axis] <= crop.max[axis])) return false;
  return true;
}

/** Turns a stored colour into the one that the object's grade gives. */
export function applyGrade({ object: { grade } }: PartView, colour: Vec3): void {
  if (grade) vec3.transformMat3(colour, colour, grade);
  for (let k = 0; k < 3; k++) colour[k] = Math.max(colour[k], 0);
}

export function tintIfSelected(view: PartView, index: number, colour: Vec3): void {
  if (view.showsSelection && (view.object.states?.[index] ?? 0) & State.SELECTED)
    vec3.lerp(colour, colour, SELECTION_COLOUR, 0.5);
}
