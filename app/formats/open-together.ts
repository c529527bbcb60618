// Opens what a command line or a drop names: one file or several, which may change with time.
import { basename } from 'node:path';
import { blame } from '../core/errors.ts';
import { collectGarbage } from '../core/garbage.ts';
import type { Job } from '../core/job.ts';
import {
  arrangeScene,
  combineScenes,
  mainPartOf,
  objectsFrom,
  partsOf,
  withParts,
  worldOf,
} from '../scene/group.ts';
import type { Project, World } from '../scene/project.ts';
import type { Scene } from '../scene/scene.ts';
import { positionAt, type FrameOptions, type Sequence } from '../scene/sequence.ts';
import type { OpenOptions } from './format.ts';
import { openScene, type Opened } from './open.ts';
import { metresFrom, moveAnchor } from './points/geographic.ts';
import { isProjectPath } from './project/lost.ts';
import type { OpenedOnThread } from './thread/messages.ts';

export interface Moment extends FrameOptions {
  readonly seconds?: number;
  readonly fps?: number;
}

/** By the path that objects name. */
export type Files = ReadonlyMap<string, OpenedOnThread>;

export interface OpenedFiles extends Opened {
  readonly paths: readonly string[];
  /** What a project file holds. For other files, an object for each of their parts. */
  readonly project: Project;
  /** Those of removed objects stay, for undo. */
  readonly files: Files;
  /** Set if one project file was opened, and nothing else. */
  readonly projectPath?: string;
  /** For each part of the scene, the file that it came from. */
  readonly sources: readonly Opened[];
  /** Every file that was read, so that none is overwritten. */
  readonly inputs: readonly string[];
  /** Each starts with its file's path. */
  readonly messages: readonly string[];
  /** `scene` is the first frame. This is the same object unless a file is a sequence. */
  sceneAt(moment: Moment, job?: Job): Promise<Scene>;
}

/** A sequence loops, and shows its last frame for as long as any other. */
export function framePosition(
  { frames, isTracked }: Sequence,
  { seconds = 0, fps }: Moment,
): number {
  const position = Math.min(positionAt(seconds, fps) % frames, frames - 1);
  return isTracked ? position : Math.floor(position);
}

const assetsOf = ({ objects }: Project, files: ReadonlyMap<string, { scene: Scene }>) =>
  objects.map(({ file, part }) => partsOf(files.get(file)!.scene)[part]);

/** All that follows from which objects there are. */
function shownOf(project: Project, files: Files, scene: Scene) {
  const sources = project.objects.map(({ file }) => files.get(file)!);
  const [sequence] = sources
    .flatMap((each) => each.sequence ?? [])
    .sort((a, b) => b.frames - a.frames);
  const sceneAt: OpenedFiles['sceneAt'] = async (moment, job) => {
    if (!sequence) return scene;
    const frames = new Map<string, { scene: Scene }>(files);
    for (const { path, sequence: own } of new Set(sources)) {
      if (!own) continue;
      const frame = await blame(path, () => own.frameAt(framePosition(own, moment), moment, job));
      frames.set(path, { scene: frame });
    }
    return withParts(scene, assetsOf(project, frames));
  };
  return { project, files, scene, sources, sequence, sceneAt };
}

/** The same files, as another project arranges them. It copies no asset. */
export const withProject = (opened: OpenedFiles, project: Project): OpenedFiles => ({
  ...opened,
  ...shownOf(project, opened.files, arrangeScene(project, assetsOf(project, opened.files))),
});

/** Whether a device that holds the scene of one project can draw the other. */
export const haveSameAssets = ({ objects: a }: Project, { objects: b }: Project): boolean =>
  a.length === b.length && a.every(({ file, part }, i) => file === b[i].file && part === b[i].part);

/** Tiles in longitude and latitude lie side by side only if they are measured from one place. */
function measuredFrom(anchor: World['anchor'], file: Opened): Opened {
  if (!anchor || !file.anchor || file.scene.kind !== 'points') return file;
  if (anchor.join() === file.anchor.join()) return file;
  const notes = [...file.notes, `among the other files, it lies in ${metresFrom(anchor)}`];
  const scene = moveAnchor(file.scene, file.anchor, anchor);
  return { ...file, scene, anchor, ownAnchor: file.anchor, notes };
}

const anchorOf = (files: Files) => [...files.values()].find((each) => each.anchor)?.anchor;

const inputsOf = ({ path, companions = [] }: Opened): string[] => [path, ...companions];
const notesOf = ({ name, notes }: Opened): string[] => notes.map((note) => `${name}: ${note}`);
const messagesOf = ({ path, notes }: Opened): string[] => notes.map((note) => `${path}: ${note}`);

/** Only a file that is alone can stay on disk. */
const loadedWhole = (options: OpenOptions): OpenOptions => ({
  ...options,
  streamsAbove: undefined,
});

async function openBeside(
  files: Files,
  path: string,
  job: Job,
  options: OpenOptions,
  open: typeof openScene,
): Promise<OpenedOnThread> {
  const twin = files.get(path);
  if (twin) return twin;
  const file = await open(path, job, options);
  const { lod, columns } = options;
  return { ...measuredFrom(anchorOf(files), file), options: { lod, columns } };
}

/** Opens one more file, for `adding` to make objects of. The project is as it was. */
export async function openAnother(
  opened: OpenedFiles,
  path: string,
  job: Job = {},
  options: OpenOptions = {},
  open = openScene,
): Promise<{ opened: OpenedFiles; file: Opened }> {
  const file = await openBeside(opened.files, path, job, loadedWhole(options), open);
  await blame(path, () => combineScenes([opened.scene, file.scene]));
  const files = new Map(opened.files).set(path, file);
  return { opened: { ...opened, files, inputs: [...opened.inputs, ...inputsOf(file)] }, file };
}

/** Files that follow a project are added to it. */
async function openProject(
  [path, ...others]: readonly string[],
  job: Job,
  options: OpenOptions,
  open: typeof openScene,
): Promise<OpenedFiles> {
  const read = await (await import('./project/read.ts')).readProject(path, job, options, open);
  let { project } = read;
  const { anchor } = project.world;
  const files = new Map(read.files.map((file) => [file.path, measuredFrom(anchor, file)]));
  for (const other of others) {
    const file = await openBeside(files, other, job, loadedWhole(options), open);
    const { world, objects } = project;
    files.set(other, file);
    project = { ...project, objects: [...objects, ...objectsFrom(file, world, objects)] };
  }
  collectGarbage();
  const distinct = [...files.values()];
  return {
    path,
    name: basename(path),
    format: 'project',
    notes: [...read.notes, ...distinct.flatMap(notesOf)],
    stamps: new Map(distinct.flatMap(({ stamps }) => [...stamps])),
    ...shownOf(project, files, arrangeScene(project, assetsOf(project, files))),
    paths: [path, ...others],
    projectPath: others.length === 0 ? path : undefined,
    inputs: [path, ...distinct.flatMap(inputsOf)],
    messages: [...read.notes.map((note) => `${path}: ${note}`), ...distinct.flatMap(messagesOf)],
  };
}

export async function openTogether(
  paths: readonly string[],
  job: Job = {},
  options: OpenOptions = {},
  open = openScene,
): Promise<OpenedFiles> {
  if (isProjectPath(paths[0])) return openProject(paths, job, options, open);
  const files = new Map<string, OpenedOnThread>();
  const reading = paths.length > 1 ? loadedWhole(options) : options;
  for (const path of paths) files.set(path, await openBeside(files, path, job, reading, open));
  const given = paths.map((path) => files.get(path)!);
  const [first] = given;
  const name = given.length > 1 ? `${first.name} and ${given.length - 1} more` : first.name;
  const scene = await blame(name, () => combineScenes(given.map((each) => each.scene)));
  collectGarbage();
  const world = { ...worldOf(mainPartOf(scene)), anchor: anchorOf(files) };
  const objects = given.reduce<Project['objects']>(
    (earlier, file) => [...earlier, ...objectsFrom(file, world, earlier)],
    [],
  );
  const distinct = [...files.values()];
  return {
    ...first,
    ...(given.length > 1 && {
      path: name,
      name,
      format: [...new Set(given.map(({ format }) => format))].join(', '),
      notes: distinct.flatMap(notesOf),
    }),
    ...shownOf({ world, objects, cut: {}, views: [] }, files, scene),
    paths,
    inputs: distinct.flatMap(inputsOf),
    messages: distinct.flatMap(messagesOf),
  };
}
