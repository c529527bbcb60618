// Selecting splats and points, and what is done with a selection, as commands.
import type { Vec3 } from '../core/geometry.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { State } from '../core/view.ts';
import { isShownBy } from '../scene/cut.ts';
import { pointStyleOf, type PointScene } from '../scene/points.ts';
import { mapAxes, quantilePoint } from '../scene/positions.ts';
import type { Scene } from '../scene/scene.ts';
import { eachRun, type Shown } from '../scene/select/runs.ts';
import { eachInStencil, type Stencil } from '../scene/select/stencil.ts';
import { Surface } from '../scene/select/surface.ts';
import { eachInVolume, type Volume } from '../scene/select/volume.ts';
import type { SplatScene } from '../scene/splats.ts';
import { mapStates, restating, splitting } from './commands.ts';
import { cloudsIn } from './edits.ts';
import { hasTool } from './kinds/kinds.ts';
import { perform, together, type Command, type Project } from './project.ts';

const { DELETED, HIDDEN, SELECTED } = State;

export type Combination = 'new' | 'add' | 'subtract' | 'invert';

/** Calls `found` for each splat or point of an object that it takes. */
export type Finder = (shown: Shown, job: Job, found: (index: number) => void) => Promise<void>;

const discRadii = new WeakMap<PointScene, number>();

function discRadiusOf(cloud: PointScene): number {
  if (!discRadii.has(cloud)) discRadii.set(cloud, pointStyleOf(cloud).radius);
  return discRadii.get(cloud)!;
}

/** The objects of splats or points that are not hidden. */
export const shownIn = ({ objects, cut }: Project, scene: Scene, pointSize = 1): Shown[] =>
  cloudsIn(scene).flatMap(({ cloud, object }) => {
    if (objects[object].isHidden) return [];
    const splats = hasTool(cloud, 'filter') ? (cloud as SplatScene) : undefined;
    const discRadius = splats ? 0 : pointSize * discRadiusOf(cloud as PointScene);
    const isDrawn = isShownBy(objects[object], cloud, cut);
    return { object, cloud, splats, discRadius, transform: objects[object].transform, isDrawn };
  });

export const everything: Finder = (shown, job, found) =>
  eachRun(shown, { sides: [] }, job, 'Selecting', (first, end) => {
    for (let index = first; index < end; index++) if (shown.isDrawn(index)) found(index);
  });

export const inVolume =
  (volume: Volume): Finder =>
  (shown, job, found) =>
    eachInVolume(shown, volume, job, found);

/** With `covering`, only what those objects leave in sight. */
export function inStencil(stencil: Stencil, covering?: readonly Shown[]): Finder {
  let surface: Surface | undefined;
  return async (shown, job, found) => {
    if (covering) surface ??= await Surface.of(covering, stencil, stencil.area, job);
    await eachInStencil(shown, stencil, surface, job, found);
  };
}

export interface Tally {
  readonly selected: number;
  readonly hidden: number;
  readonly deleted: number;
}

const tallies = new WeakMap<Uint8Array, Tally>();

const LOW_BITS = 0x01010101;
const sumOfBytes = (word: number): number => Math.imul(word & LOW_BITS, LOW_BITS) >>> 24;

/** Four states at a time. */
function count(states: Uint8Array): Tally {
  const words = new Uint32Array(Math.ceil(states.length / 4));
  new Uint8Array(words.buffer).set(states);
  let [selected, hidden, deleted] = [0, 0, 0];
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    deleted += sumOfBytes(word);
    hidden += sumOfBytes((word >> 1) & ~word);
    selected += sumOfBytes((word >> 2) & ~(word >> 1) & ~word);
  }
  return { selected, hidden, deleted };
}

export function tallyOf({ states }: { readonly states?: Uint8Array }): Tally {
  if (!states) return { selected: 0, hidden: 0, deleted: 0 };
  if (!tallies.has(states)) tallies.set(states, count(states));
  return tallies.get(states)!;
}

/** Over the objects that are shown. */
export const totalOf = ({ objects }: Project, what: keyof Tally): number =>
  objects.reduce((sum, each) => sum + (each.isHidden ? 0 : tallyOf(each)[what]), 0);

const unselected = (state: number): number => state & ~SELECTED;

/** Looks among `within`. A new selection also drops that of the other objects. */
export async function selecting(
  project: Project,
  within: readonly Shown[],
  find: Finder,
  how: Combination,
  job: Job = {},
): Promise<Command> {
  const commands: Command[] = [];
  for (const [object, each] of project.objects.entries()) {
    const shown = within.find((other) => other.object === object);
    const before = each.states;
    const isCleared = (how === 'new' || how === 'invert') && tallyOf(each).selected > 0;
    if (!shown && !isCleared) continue;
    const states = !before
      ? new Uint8Array(shown!.cloud.count)
      : isCleared
        ? mapStates(before, unselected)
        : before.slice();
    // What is found is drawn, and so is neither hidden nor deleted.
    const state = how === 'subtract' ? 0 : SELECTED;
    const flipped = how === 'invert' ? before : undefined;
    if (shown)
      await find(shown, job, (index) => (states[index] = flipped ? flipped[index] ^ state : state));
    await checkpoint(job, 'Selecting', 1);
    commands.push(restating(project, object, states));
    await checkpoint(job, 'Selecting', 1);
  }
  return together(commands);
}

/** In each object that is shown, gives those of one state another. */
const turning = (project: Project, from: number, to: number): Command =>
  together(
    project.objects.flatMap(({ states, isHidden }, object) =>
      states?.includes(from) && !isHidden
        ? restating(
            project,
            object,
            mapStates(states, (state) => (state === from ? to : state)),
          )
        : [],
    ),
  );

export const selectingNone = (project: Project): Command => turning(project, SELECTED, 0);
export const deletingSelected = (project: Project): Command => turning(project, SELECTED, DELETED);
export const hidingSelected = (project: Project): Command => turning(project, SELECTED, HIDDEN);
export const showingHidden = (project: Project): Command => turning(project, HIDDEN, 0);

/** What is selected of each shown object becomes an object of its own. */
export function splittingSelected(project: Project): Command {
  const commands: Command[] = [];
  // From the last, so that each new object leaves the places of those still to be split.
  for (let object = project.objects.length - 1; object >= 0; object--) {
    const each = project.objects[object];
    if (each.isHidden || tallyOf(each).selected === 0) continue;
    commands.push(splitting(project, object));
    if (object > 0) [project] = perform(project, commands.at(-1)!);
  }
  return together(commands);
}

const MOST_SAMPLED = 4096;

/** Centres from all over what is left of a cloud, in its own coordinates. */
export function sampleOf(cloud: Shown['cloud'], object: { readonly states?: Uint8Array }): Vec3[] {
  const { positions, origin } = cloud;
  const { hidden, deleted } = tallyOf(object);
  const { states } = object;
  const stride = Math.ceil((cloud.count - hidden - deleted) / MOST_SAMPLED);
  const sample: Vec3[] = [];
  for (let index = 0, wait = 0; index < cloud.count; index++) {
    if ((states && states[index] & (HIDDEN | DELETED)) || --wait > 0) continue;
    sample.push(mapAxes((k) => origin[k] + positions[3 * index + k]));
    wait = stride;
  }
  return sample;
}

/** Strays do not move it. */
export function middleOf(sample: readonly Vec3[]): Vec3 {
  const [low, high] = [quantilePoint(sample, 0.05), quantilePoint(sample, 0.95)];
  return mapAxes((k) => (low[k] + high[k]) / 2);
}

/** One that does not would be a step of undo that seems to do nothing. */
export const changesAnything = (command: Command): boolean =>
  command.type === 'together'
    ? command.commands.some(changesAnything)
    : command.type !== 'flip' || Object.keys(command.bits).length > 1;
