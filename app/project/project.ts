// What the user has done to the open files, as plain data. Only a command changes it.
import type { Vec3 } from '../core/geometry.ts';
import type { Cut, SceneObject } from '../core/view.ts';

export interface Project {
  /** One for each part of the scene. */
  readonly objects: readonly SceneObject[];
  readonly cut: Cut;
  /** Which way the user has the scene standing: by --up, on an axis, or on a levelled floor. */
  readonly up?: Vec3;
}

/** Flips these bits of some states. It is its own inverse, and holds no copy of them. */
interface Flip {
  readonly type: 'flip';
  readonly object: number;
  /** How many splats or points that object has. */
  readonly count: number;
  readonly bits: number;
  /** The first and the end of each run of indices. */
  readonly runs: Uint32Array;
}

export type Command =
  | { readonly type: 'cut'; readonly cut: Cut }
  | { readonly type: 'stand'; readonly up?: Vec3 }
  | { readonly type: 'hide'; readonly object: number; readonly isHidden?: boolean }
  | Flip
  | { readonly type: 'together'; readonly commands: readonly Command[] };

/** The runs of the indices below `count` that pass. */
export function runsWhere(count: number, passes: (index: number) => boolean): Uint32Array {
  const edges = [];
  for (let index = 0; index < count; index++)
    if (passes(index) !== (edges.length % 2 === 1)) edges.push(index);
  if (edges.length % 2 === 1) edges.push(count);
  return Uint32Array.from(edges);
}

/** A new array each time, so that a renderer can tell what changed by looking at the old one. */
function flipped(before: Uint8Array | undefined, { count, bits, runs }: Flip) {
  const states = before?.slice() ?? new Uint8Array(count);
  for (let run = 0; run < runs.length; run += 2)
    for (let index = runs[run]; index < runs[run + 1]; index++) states[index] ^= bits;
  return states.some(Boolean) ? states : undefined;
}

function withObject(project: Project, index: number, changes: Partial<SceneObject>): Project {
  const { objects } = project;
  return { ...project, objects: objects.with(index, { ...objects[index], ...changes }) };
}

/** Leaves `project` as it is. */
export function perform(project: Project, command: Command): [after: Project, inverse: Command] {
  switch (command.type) {
    case 'cut':
      return [
        { ...project, cut: command.cut },
        { ...command, cut: project.cut },
      ];
    case 'stand':
      return [
        { ...project, up: command.up },
        { ...command, up: project.up },
      ];
    case 'hide':
      return [
        withObject(project, command.object, { isHidden: command.isHidden }),
        { ...command, isHidden: project.objects[command.object].isHidden },
      ];
    case 'flip': {
      const states = flipped(project.objects[command.object].states, command);
      return [withObject(project, command.object, { states }), command];
    }
    case 'together': {
      const inverses: Command[] = [];
      const after = command.commands.reduce((before, each) => {
        const [next, inverse] = perform(before, each);
        inverses.unshift(inverse);
        return next;
      }, project);
      return [after, { ...command, commands: inverses }];
    }
  }
}
