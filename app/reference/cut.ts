import type { Box, Vec3 } from '../core/geometry.ts';

/** Whether a crop keeps the centre that lies at `offset` from a scene's origin. */
export function isInCrop(crop: Box | undefined, origin: Vec3, offset: Vec3): boolean {
  if (!crop) return true;
  for (let axis = 0; axis < 3; axis++) {
    const value = origin[axis] + offset[axis];
    if (!(value >= crop.min[axis] && value <= crop.max[axis])) return false;
  }
  return true;
}
