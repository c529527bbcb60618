// What a project means for one of its objects, in that object's own coordinates.
import { vec3 } from 'gl-matrix';
import { vector, type Box, type Transform, type Vec3 } from '../core/geometry.ts';
import type { Cut } from '../core/view.ts';
import type { Cloud, Edits } from '../formats/convert/edits.ts';
import type { Opened } from '../formats/open.ts';
import { remeasuring } from '../formats/points/geographic.ts';
import { standingAxes } from '../scene/axes.ts';
import { partsOf } from '../scene/group.ts';
import { mapAxes } from '../scene/positions.ts';
import type { World } from '../scene/project.ts';
import type { Scene } from '../scene/scene.ts';
import type { Subject } from '../scene/subject.ts';
import {
  inverseOf,
  levellingAngles,
  transformDirection,
  transformOf,
  transformPoint,
  type Placement,
} from '../scene/transform.ts';
import { hasTool } from './kinds/kinds.ts';
import type { Project } from './project.ts';

/** The parts that can be cropped and exported, with their places among the objects. */
export const cloudsIn = (scene: Scene): { cloud: Cloud; object: number }[] =>
  partsOf(scene).flatMap((part, object) =>
    hasTool(part, 'crop') ? { cloud: part as Cloud, object } : [],
  );

/** Exact for an object that is turned only from one convention's axes to another's. */
function movedBox(transform: Transform, { min, max }: Box): Box {
  const [a, b] = [transformPoint(transform, min), transformPoint(transform, max)];
  return { min: mapAxes((k) => Math.min(a[k], b[k])), max: mapAxes((k) => Math.max(a[k], b[k])) };
}

function ownCut({ cut, objects }: Project, object: number): Cut {
  const back = inverseOf(objects[object].transform);
  const { crop, maxSize } = cut;
  return { ...cut, crop: crop && movedBox(back, crop), maxSize: maxSize && maxSize * back.scale };
}

/** All objects turn about one point, so that tiles still meet. `shift` is the object's place. */
export function standing(cloud: World, up: Vec3, pivot: Vec3, shift = vector()): Placement {
  if (vec3.angle(up, cloud.up) < 1e-7) return {};
  const rotate = levellingAngles(up, standingAxes(cloud));
  const fromPivot = vec3.subtract(vector(), shift, pivot) as Vec3;
  const moved = transformPoint(transformOf({ rotate, translate: pivot }), fromPivot);
  const translate = mapAxes((k) => Number(moved[k].toFixed(4)));
  return translate.some(Boolean) ? { rotate, translate } : { rotate };
}

/** A rotation is about zero, and would swing a geo-referenced scene far from its place. */
export const pivotOf = ({ centre, radius }: Subject): Vec3 =>
  vec3.length(centre) < 10 * radius ? vector() : centre;

/** The flags of `convert` that write an object which has not been placed as the project shows it. */
export function editsFor(
  project: Project,
  subject: Subject,
  { cloud, object }: ReturnType<typeof cloudsIn>[number],
  { anchor, ownAnchor }: Pick<Opened, 'anchor' | 'ownAnchor'> = {},
): Edits {
  const { transform, states } = project.objects[object];
  const back = inverseOf(transform);
  const { scale, shift } =
    anchor && ownAnchor ? remeasuring(ownAnchor, anchor) : { scale: [1, 1, 1], shift: vector() };
  const asStored = (point: Vec3): Vec3 => mapAxes((k) => (point[k] - shift[k]) / scale[k]);
  const { crop, ...filters } = ownCut(project, object);
  const up = project.up && transformDirection(back, project.up);
  return {
    ...(up && standing(cloud, up, transformPoint(back, pivotOf(subject)), shift)),
    cut: { ...filters, crop: crop && { min: asStored(crop.min), max: asStored(crop.max) } },
    states,
  };
}
