// What a user asks for, as commands.
import { mat3, quat, vec3 } from 'gl-matrix';
import type { Pose } from '../core/camera.ts';
import { UsageError } from '../core/errors.ts';
import { vector, type Box, type Transform, type Vec3 } from '../core/geometry.ts';
import { State } from '../core/view.ts';
import type { Opened } from '../formats/open.ts';
import { gradeOf, isNeutral, type Colour } from '../scene/grade.ts';
import { objectsFrom, unusedName } from '../scene/group.ts';
import { packStates } from '../scene/packed-states.ts';
import { mapAxes } from '../scene/positions.ts';
import type { Asset } from '../scene/scene.ts';
import { followedBy, transformDirection, transformOf, transformPoint } from '../scene/transform.ts';
import { inserting, together, type Command, type Project } from './project.ts';

/** Gives an object these states. The command holds only what differs. */
export const restating = (project: Project, object: number, states: Uint8Array): Command => ({
  type: 'flip',
  object,
  bits: packStates(states, project.objects[object].states),
});

/** `mask` has a byte for each splat or point. `set` also clears the bit where the mask is 0. */
export function marking(
  project: Project,
  object: number,
  mask: Uint8Array,
  bit: number,
  how: 'set' | 'add' | 'subtract' = 'add',
): Command {
  const states = project.objects[object].states?.slice() ?? new Uint8Array(mask.length);
  const [inside, outside] = [how === 'subtract' ? 0 : bit, how === 'set' ? ~bit : 255];
  for (let i = 0; i < states.length; i++)
    states[i] = mask[i] ? (states[i] & ~bit) | inside : states[i] & outside;
  return restating(project, object, states);
}

/** `change` is asked once for each value that a state can have. */
export function mapStates(states: Uint8Array, change: (state: number) => number): Uint8Array {
  const table = Uint8Array.from({ length: 8 }, (_, state) => change(state));
  const changed = new Uint8Array(states.length);
  for (let i = 0; i < states.length; i++) changed[i] = table[states[i]];
  return changed;
}

/** Puts the assets of a file at the end of the list, upright and where their coordinates say. */
export const adding = (project: Project, file: Opened): Command =>
  together(
    objectsFrom(file, project.world, project.objects).map((each, i) =>
      inserting(project.objects.length + i, each),
    ),
  );

/** The copy comes next in the list, in the same place. */
export function duplicating({ objects }: Project, object: number): Command {
  const original = objects[object];
  const states = original.states && mapStates(original.states, (each) => each & ~State.SELECTED);
  return inserting(object + 1, { ...original, states, name: unusedName(original.name, objects) });
}

export function removing({ objects }: Project, object: number): Command {
  if (objects.length === 1) throw new UsageError('the last object cannot be removed');
  return { type: 'remove', object };
}

/** Moves what is selected of an object to a new one, next in the list, which shares its asset. */
export function splitting(project: Project, object: number): Command {
  const original = project.objects[object];
  const goes = (state: number): boolean => state === State.SELECTED;
  if (!original.states?.includes(State.SELECTED))
    throw new UsageError(`nothing of ${original.name} is selected`);
  const left = mapStates(original.states, (state) => (goes(state) ? State.DELETED : state));
  const states = mapStates(original.states, (state) => (goes(state) ? 0 : State.DELETED));
  const name = unusedName(`${original.name} part`, project.objects);
  return together([
    restating(project, object, left),
    inserting(object + 1, { ...original, states, name }),
  ]);
}

/** `asset` is the object's own, whose colours may be linear. */
export const colouring = (object: number, colour: Colour, asset: Asset): Command =>
  isNeutral(colour)
    ? { type: 'colour', object }
    : {
        type: 'colour',
        object,
        colour,
        grade: gradeOf(colour, asset),
      };

export const movedPose = (transform: Transform, pose: Pose): Pose => ({
  ...pose,
  eye: transformPoint(transform, pose.eye),
  target: transformPoint(transform, pose.target),
  up: transformDirection(transform, pose.up),
});

/** A box cannot turn, so it keeps its axes and follows its middle. */
function movedBox(move: Transform, { min, max }: Box): Box {
  const middle = mapAxes((k) => (min[k] + max[k]) / 2);
  const turned = transformDirection(move, middle);
  const moved = (corner: Vec3): Vec3 =>
    mapAxes((k) => move.scale * (corner[k] + (turned[k] - middle[k])) + move.shift[k]);
  return { min: moved(min), max: moved(max) };
}

/** Moves the objects, the cut, the views and the path. Given `up`, cameras stand by it. */
export function movingAll(
  { objects, cut, views, path }: Project,
  move: Transform,
  up?: Vec3,
): Command {
  const moved = <T extends { pose: Pose }>(each: T): T => ({
    ...each,
    pose: { ...movedPose(move, each.pose), ...(up && { up }) },
  });
  const crop = cut.crop && movedBox(move, cut.crop);
  return together([
    ...objects.map(({ transform }, object): Command => ({
      type: 'place',
      object,
      transform: followedBy(transform, move),
    })),
    { type: 'cut', cut: { ...cut, crop, maxSize: cut.maxSize && cut.maxSize * move.scale } },
    { type: 'views', views: views.map(moved) },
    { type: 'path', path: path && { ...path, keys: path.keys.map(moved) } },
  ]);
}

/** `move` is what became of the scene's coordinates, for a camera to follow with `movedPose`. */
export interface Moving {
  readonly command: Command;
  readonly move: Transform;
}

/** Scales the whole scene about its origin, so that two points come to lie `length` apart. */
export function scalingTo(project: Project, from: Vec3, to: Vec3, length: number): Moving {
  const scale = length / vec3.distance(from, to);
  if (!(scale > 1e-12 && scale < 1e12))
    throw new UsageError('the length must be above 0, between two points that are apart');
  const move = transformOf({ scale });
  const command = together([movingAll(project, move), { type: 'measured', isMeasured: true }]);
  return { command, move };
}

/** Makes this point the scene's zero. */
export function settingOrigin(project: Project, point: Vec3): Moving {
  const move = transformOf({ translate: vec3.negate(vector(), point) as Vec3 });
  return { command: movingAll(project, move), move };
}

/** Turns the scene about `pivot` until the floor's unit normal is its nearest axis, and stands it on that. */
export function levelling(project: Project, normal: Vec3, pivot: Vec3): Moving & { up: Vec3 } {
  const lengths = normal.map(Math.abs);
  const axis = lengths.indexOf(Math.max(...lengths));
  const up = mapAxes((k) => (k === axis ? Math.sign(normal[k]) : 0));
  const across = vec3.cross(vector(), normal, up);
  // Not quat.rotationTo, which gives no turn at all below a twelfth of a degree.
  const half = quat.normalize([], [...across, 1 + lengths[axis]]);
  const turning = { turn: mat3.fromQuat([], half) as number[], scale: 1, shift: vector() };
  const shift = vec3.subtract(vector(), pivot, transformPoint(turning, pivot)) as Vec3;
  const move = { ...turning, shift };
  return { command: together([movingAll(project, move, up), { type: 'stand', up }]), move, up };
}
