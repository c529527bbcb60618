// The library's functions that write. docs/projects.md describes them.
import { blame, UsageError } from './core/errors.ts';
import type { Job } from './core/job.ts';
import type { ConvertOptions as AllConvertOptions } from './formats/convert/convert.ts';
import { withProject, type OpenedFiles } from './formats/open-together.ts';
import type { Placement } from './scene/transform.ts';
import {
  checkChanges,
  checkConvertOptions,
  checkFilmOptions,
  checkJob,
  checkOpened,
  checkPaths,
} from './library-checks.ts';
import { film as encodeFilm, FILM_FPS } from './headless/film.ts';
import { pathSeries, turntableSeries, type SeriesOptions } from './headless/series.ts';
import { colouring } from './project/commands.ts';
import { convertFiles } from './project/convert-files.ts';
import { perform, together, type Command, type Project } from './project/project.ts';
import { composeShot, type ShotOptions } from './project/shot.ts';
import { NEUTRAL, type Colour } from './scene/grade.ts';
import { partsOf } from './scene/group.ts';
import { followedBy, transformOf } from './scene/transform.ts';

export interface ConvertOptions extends Omit<AllConvertOptions, 'states' | 'before'> {
  readonly job?: Job;
}

/** `vitrail convert`. Returns its notes. */
export async function convert(
  inputs: string | readonly string[],
  output: string,
  options: ConvertOptions = {},
): Promise<string[]> {
  checkPaths(inputs);
  checkPaths([output]);
  checkConvertOptions(options);
  return convertFiles([inputs].flat(), output, options, options.job);
}

/** A placement comes after the object's present one, about the scene's origin. */
export interface ObjectChanges extends Omit<Placement, 'before'>, Partial<Colour> {
  readonly name?: string;
  readonly isHidden?: boolean;
}

export interface ProjectChanges extends Partial<Pick<Project, 'cut' | 'up' | 'views' | 'path'>> {
  /** By their places in `project.objects`. */
  readonly objects?: Readonly<Record<number, ObjectChanges>>;
}

function changing(
  { project, scene }: OpenedFiles,
  object: number,
  changes: ObjectChanges,
): Command {
  const before = project.objects[object];
  const { name = before.name, isHidden = before.isHidden } = changes;
  const colour = { ...NEUTRAL, ...before.colour };
  for (const key of Object.keys(colour) as (keyof Colour)[])
    colour[key] = changes[key] ?? colour[key];
  return together([
    { type: 'rename', object, name },
    { type: 'hide', object, isHidden },
    { type: 'place', object, transform: followedBy(before.transform, transformOf(changes)) },
    colouring(object, colour, partsOf(scene)[object]),
  ]);
}

/** The same files, with these changes to their project. `opened` stays as it is. */
export async function edit(opened: OpenedFiles, changes: ProjectChanges): Promise<OpenedFiles> {
  checkOpened(opened);
  await checkChanges(changes, opened.project.objects.length);
  const { objects = {}, ...whole } = changes;
  const commands = Object.entries(objects).map(([at, own]) => changing(opened, Number(at), own));
  const [project] = perform(opened.project, together(commands));
  const { cut = {}, views = [], ...rest } = { ...project, ...structuredClone(whole) };
  return withProject(opened, { ...rest, cut, views });
}

/** Writes a .vitrail file, whole or not at all. Returns notes. */
export async function saveProject(
  path: string,
  opened: OpenedFiles,
  options: { readonly job?: Job } = {},
): Promise<string[]> {
  checkPaths([path]);
  checkOpened(opened);
  checkJob(options);
  const { saveProject: save } = await import('./formats/project/save.ts');
  return save(path, opened, opened.project, options.job);
}

export interface FilmOptions
  extends ShotOptions, Omit<SeriesOptions, 'choices' | 'playRate' | 'seconds'> {
  /** So many frames in one turn about the target, in place of the project's path. */
  readonly turntable?: number;
  /** Moves an animation on with each frame. */
  readonly play?: boolean;
}

/** Encodes the project's camera path, or a turntable, as an .mp4 or a .webm. Returns notes. */
export async function film(
  path: string,
  opened: OpenedFiles,
  options: FilmOptions = {},
): Promise<string[]> {
  checkPaths([path]);
  checkOpened(opened);
  checkFilmOptions(options);
  const { turntable, play, fps = FILM_FPS } = options;
  const shot = await blame(opened.path, () => composeShot(opened.scene, options));
  const way = opened.project.path;
  const series = turntable
    ? turntableSeries(shot, turntable)
    : way && pathSeries(shot, way, fps, options.near);
  if (!series)
    throw new UsageError(`${opened.path} has no camera path; give it one, or a turntable`);
  return encodeFilm(opened, series, path, { ...options, playRate: play ? fps : undefined });
}
