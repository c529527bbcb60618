// Writes what a project shows as one file, with its places, masks, cut and colours baked in.
import { vec3 } from 'gl-matrix';
import { blame, FileError, UsageError } from '../core/errors.ts';
import { vector } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { quoted } from '../core/text.ts';
import { State, type Cut, type SceneObject } from '../core/view.ts';
import {
  frameNotes,
  refuseExisting,
  targetOf,
  writeConversion,
  type ConvertOptions,
} from '../formats/convert/convert.ts';
import type { Cloud, Edits } from '../formats/convert/edits.ts';
import { exportShown } from '../formats/convert/export-shown.ts';
import { extrasOf, type Extras } from '../formats/convert/extras.ts';
import { keptNotes } from '../formats/convert/kept.ts';
import { PLY, type Target } from '../formats/convert/targets.ts';
import { framePosition, withProject, type OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { withUp } from '../formats/ply/comments.ts';
import { afterMoving } from '../formats/points/georeference.ts';
import type { OpenedOnThread } from '../formats/thread/messages.ts';
import { standingAxes, upOf } from '../scene/axes.ts';
import { inBatches, partOf, spanOf } from '../scene/batches.ts';
import { isShownBy } from '../scene/cut.ts';
import { countIn, joinPoints, joinSplats, type Piece } from '../scene/join.ts';
import type { PointScene } from '../scene/points.ts';
import type { Scene } from '../scene/scene.ts';
import { MOST_DEGREE, type SplatScene } from '../scene/splats.ts';
import { followedBy, isIdentity, transformOf } from '../scene/transform.ts';
import { cloudsIn, editsFor, pivotOf, standing } from './edits.ts';
import { hasTool, kindOf } from './kinds/kinds.ts';
import type { Project } from './project.ts';
import { subjectIn } from './shot.ts';

/** A placement comes after all that the project does. */
export interface ExportOptions extends Omit<ConvertOptions, 'cut' | 'states' | 'frame' | 'before'> {
  /** The moment of a sequence. */
  readonly seconds?: number;
  readonly fps?: number;
  /** This object alone, in its place, and even if it is hidden. */
  readonly only?: number;
}

export const areSplats = (cloud: Cloud): boolean => hasTool(cloud, 'filter');

export const cloudsToExport = ({ objects }: Project, scene: Scene, only?: number) =>
  cloudsIn(scene).filter(({ object }) =>
    only === undefined ? !objects[object].isHidden : object === only,
  );

/** What is drawn of an object has the state 0, and all else is deleted. */
export async function shownStates(
  project: { objects: readonly SceneObject[]; cut: Cut },
  object: number,
  cloud: Cloud,
  job: Job,
) {
  const isShown = isShownBy(project.objects[object], cloud, project.cut);
  const states = new Uint8Array(cloud.count);
  let count = 0;
  await inBatches(cloud.count, job, 'Choosing', (first, end) => {
    for (let index = first; index < end; index++) {
      if (isShown(index)) count++;
      else states[index] = State.DELETED;
    }
  });
  return { states, count };
}

function extrasOfAll(sources: readonly OpenedOnThread[], isMoved: boolean): Extras {
  const all = sources.map((source) => source.extras ?? extrasOf(source));
  const names = [...new Set(all.flatMap((each) => each.names))];
  if (all.length === 1)
    return { names, comments: isMoved ? afterMoving(all[0].comments) : all[0].comments };
  const hasComments = all.some(({ comments }) => comments.length > 0);
  return { names: hasComments ? [...names, "the headers' comments"] : names, comments: [] };
}

function leftOutNotes({ objects }: Project, scene: Scene, only?: number): string[] {
  const clouds = new Set(cloudsIn(scene).map(({ object }) => object));
  return objects.flatMap(({ name, isHidden, states }, object) => {
    if (only !== undefined && object !== only) return [];
    if (!clouds.has(object)) return `left out ${quoted(name)}, which is a mesh`;
    if (isHidden && only === undefined) return `left out ${quoted(name)}, which is hidden`;
    const hides = [State.HIDDEN, State.HIDDEN | State.SELECTED].some((s) => states?.includes(s));
    return hides ? `left out what is hidden of ${quoted(name)}` : [];
  });
}

interface Chosen extends Piece<Cloud> {
  readonly object: number;
  readonly source: OpenedOnThread;
}

/** Of all that the files hold, so that pieces which are exported one by one still meet. */
const wholeSubjectOf = ({ scene, project }: OpenedFiles) =>
  subjectIn(scene, { objects: project.objects.map(({ transform }) => ({ transform })) });

/** What is drawn of each object, and its place once the scene stands as the user has it. */
async function choose(opened: OpenedFiles, clouds: ReturnType<typeof cloudsIn>, job: Job) {
  const { project, files } = opened;
  const { world, up } = project;
  const stood = transformOf(up ? standing(world, up, pivotOf(wholeSubjectOf(opened))) : {});
  const pieces: Chosen[] = [];
  for (const [index, { cloud, object }] of clouds.entries()) {
    const { transform, grade, file } = project.objects[object];
    pieces.push({
      ...{ cloud, object, grade, source: files.get(file)! },
      transform: followedBy(transform, stood),
      ...(await shownStates(project, object, cloud, partOf(job, index, clouds.length))),
    });
  }
  return pieces;
}

/** The edits that write a piece from its file's rows, which hold columns and digits that no scene does. */
function editsOfRows(
  opened: OpenedFiles,
  piece: Chosen,
  target: Target,
  options: ExportOptions,
): Edits | undefined {
  const { cloud, object, source, transform, grade, states } = piece;
  const { project } = opened;
  const { world, up } = project;
  if (grade || source.sequence) return undefined;
  if (source.ownAnchor) {
    const isInPlace = [project.objects[object].transform, transformOf(options)].every(isIdentity);
    return isInPlace ? editsFor(project, wholeSubjectOf(opened), piece, source) : undefined;
  }
  if (cloud.axes !== world.axes || !vec3.equals(cloud.up, world.up)) return undefined;
  const keepsMore = areSplats(cloud)
    ? source.format === 'ply' && target === PLY && isIdentity(transform) && !up
    : !up || standingAxes(cloud) === cloud.axes;
  // Any rotation says that the scene now stands on its axes' up.
  const rotate = options.rotate ?? (up && vector());
  return keepsMore ? { before: transform, states, rotate } : undefined;
}

async function writeJoined(
  { project }: OpenedFiles,
  pieces: readonly Chosen[],
  output: string,
  options: ExportOptions,
  job: Job,
): Promise<string[]> {
  const target = targetOf(output, options);
  const { axes } = project.world;
  const world = project.up ? { axes, up: upOf(standingAxes(project.world)) } : project.world;
  const joining = spanOf(job, 0, 0.3);
  const scene = await blame<Cloud>(output, () =>
    areSplats(pieces[0].cloud)
      ? joinSplats(
          pieces as readonly Piece<SplatScene>[],
          world,
          options.shDegree ?? MOST_DEGREE,
          joining,
        )
      : joinPoints(pieces as readonly Piece<PointScene>[], world, joining),
  );

  const sources = [...new Set(pieces.map(({ source }) => source))];
  const notes = sources.flatMap((each) =>
    frameNotes(each, { frame: each.sequence && framePosition(each.sequence, options) }),
  );
  const filters = pieces.map(({ cloud }) => kindOf(cloud).details(cloud).antialiasVariance);
  if (new Set(filters).size > 1)
    notes.push(
      "its objects have different anti-aliasing filters, and all now have the first one's",
    );

  const isMoved = pieces.some(
    ({ source, transform }) => source.ownAnchor ?? !isIdentity(transform),
  );
  const { names, comments } = extrasOfAll(sources, isMoved);
  // An up that the user chose is named, so that no reader guesses at it again.
  const namesUp = project.up && target.keepsComments;
  const extras = { names, comments: namesUp ? withUp(comments, upOf(PLY.axes)) : comments };
  const conversion = { scene, extras, edits: options, target };
  return [...notes, ...(await writeConversion(conversion, output, spanOf(job, 0.3, 1)))];
}

/** Returns the output's notes. If it fails or is cancelled, `output` is left as it was. */
export async function exportProject(
  files: OpenedFiles,
  project: Project,
  output: string,
  options: ExportOptions = {},
  job: Job = {},
): Promise<string[]> {
  const target = targetOf(output, options);
  await refuseToReplace(output, files.inputs);
  if (!options.overwrite) await refuseExisting(output);
  const opened = withProject(files, project);
  const scene = await opened.sceneAt({ ...options, trails: false }, { signal: job.signal });
  const clouds = cloudsToExport(project, scene, options.only);
  if (clouds.length === 0) throw new FileError(`${output}: there are no splats or points to write`);
  const kind = kindOf(clouds[0].cloud);
  if (clouds.some(({ cloud }) => kindOf(cloud) !== kind))
    throw new UsageError(`${output}: one file cannot hold both splats and points`);

  const chosen = await choose(opened, clouds, spanOf(job, 0, 0.1));
  const all = countIn(clouds.map(({ cloud }) => cloud));
  const kept = await blame(output, () => keptNotes(kind.unit, all, countIn(chosen)));
  const leftOut = leftOutNotes(project, scene, options.only);
  const pieces = chosen.filter(({ count }) => count > 0);
  const [{ source, cloud }] = pieces;
  const edits = pieces.length === 1 && editsOfRows(opened, pieces[0], target, options);
  const writing = spanOf(job, 0.1, 1);
  if (!edits)
    return [...kept, ...leftOut, ...(await writeJoined(opened, pieces, output, options, writing))];
  const ofRows = { ...options, ...source.options, ...edits };
  return [...leftOut, ...(await exportShown(source, cloud, output, ofRows, writing))];
}
