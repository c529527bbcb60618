// The commands that change a project. Each is plain data, and gives its inverse when it is run.
import type { Transform, Vec3 } from '../core/geometry.ts';
import type { Cut } from '../core/view.ts';
import type { CameraPath } from '../scene/camera-path.ts';
import { packStates, unpackStates, type PackedStates } from '../scene/packed-states.ts';
import type { Project, ProjectObject, SavedView } from '../scene/project.ts';

export type { Project, ProjectObject, SavedView };

type OfObject<Type, Fields> = { readonly type: Type; readonly object: number } & Readonly<Fields>;

export type Command =
  | { readonly type: 'cut'; readonly cut: Cut }
  | { readonly type: 'stand'; readonly up?: Vec3 }
  | { readonly type: 'measured'; readonly isMeasured?: boolean }
  | { readonly type: 'views'; readonly views: readonly SavedView[] }
  | { readonly type: 'path'; readonly path?: CameraPath }
  | OfObject<'hide', { isHidden?: boolean }>
  | OfObject<'place', { transform: Transform }>
  | OfObject<'rename', { name: string }>
  | OfObject<'colour', Pick<ProjectObject, 'colour' | 'grade'>>
  /** Flips these bits of an object's states, and so is its own inverse. */
  | OfObject<'flip', { bits: PackedStates }>
  | OfObject<'add', { added: Omit<ProjectObject, 'states'>; states?: PackedStates }>
  | OfObject<'remove', object>
  | { readonly type: 'together'; readonly commands: readonly Command[] };

export const together = (commands: readonly Command[]): Command => ({ type: 'together', commands });

/** Puts an object at this place in the list. Undo keeps its states packed. */
export const inserting = (object: number, { states, ...added }: ProjectObject): Command => ({
  type: 'add',
  object,
  added,
  states: states && packStates(states),
});

/** The fields that each plain command sets, in the project or in one of its objects. */
const SETS = {
  cut: ['cut'],
  stand: ['up'],
  measured: ['isMeasured'],
  views: ['views'],
  path: ['path'],
  hide: ['isHidden'],
  place: ['transform'],
  rename: ['name'],
  colour: ['colour', 'grade'],
} as const;

const pick = (from: object, names: readonly string[]) =>
  Object.fromEntries(names.map((name) => [name, from[name as keyof object]]));

function withObject(project: Project, index: number, changes: Partial<ProjectObject>): Project {
  const { objects } = project;
  return { ...project, objects: objects.with(index, { ...objects[index], ...changes }) };
}

/** Leaves `project` as it is. States that change are a new array, so a renderer can tell. */
export function perform(project: Project, command: Command): [after: Project, inverse: Command] {
  const { objects } = project;
  switch (command.type) {
    case 'flip': {
      const states = unpackStates(command.bits, objects[command.object].states);
      return [withObject(project, command.object, { states }), command];
    }
    case 'add': {
      const { object, added, states } = command;
      const whole = { ...added, states: states && unpackStates(states) };
      return [
        { ...project, objects: objects.toSpliced(object, 0, whole) },
        { type: 'remove', object },
      ];
    }
    case 'remove':
      return [
        { ...project, objects: objects.toSpliced(command.object, 1) },
        inserting(command.object, objects[command.object]),
      ];
    case 'together': {
      const inverses: Command[] = [];
      const after = command.commands.reduce((before, each) => {
        const [next, inverse] = perform(before, each);
        inverses.unshift(inverse);
        return next;
      }, project);
      return [after, together(inverses)];
    }
    default: {
      const names = SETS[command.type];
      const changes = pick(command, names);
      return 'object' in command
        ? [
            withObject(project, command.object, changes),
            { ...command, ...pick(objects[command.object], names) },
          ]
        : [
            { ...project, ...changes },
            { ...command, ...pick(project, names) },
          ];
    }
  }
}
