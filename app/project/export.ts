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
import type { Cloud } from '../formats/convert/edits.ts';
import { exportShown } from '../formats/convert/export-shown.ts';
import { extrasOf, type Extras } from '../formats/convert/extras.ts';
import { keptNotes } from '../formats/convert/kept.ts';
import { PLY } from '../formats/convert/targets.ts';
import { framePosition, withProject, type OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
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
  const all = [...new Set(sources)].map((source) => source.extras ?? extrasOf(source));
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

  // Of all that the files hold, so that pieces which are exported one by one still meet.
  const whole = project.objects.map(({ transform }) => ({ transform }));
  const subject = subjectIn(opened.scene, { objects: whole });
  const stood = project.up ? standing(project.world, project.up, pivotOf(subject)) : {};
  const pieces: (Piece<Cloud> & { object: number })[] = [];
  for (const [index, { cloud, object }] of clouds.entries()) {
    const choosing = partOf(partOf(job, 0, 8), index, clouds.length);
    const { transform, grade } = project.objects[object];
    pieces.push({
      ...{ cloud, object, grade, transform: followedBy(transform, transformOf(stood)) },
      ...(await shownStates(project, object, cloud, choosing)),
    });
  }
  const all = countIn(clouds.map(({ cloud }) => cloud));
  const kept = await blame(output, () => keptNotes(kind.unit, all, countIn(pieces)));
  const notes = leftOutNotes(project, scene, options.only);
  const sources = clouds.map(({ object }) => opened.files.get(project.objects[object].file)!);
  const areSplats = hasTool(clouds[0].cloud, 'filter');
  const rest = spanOf(job, 1 / 8, 1);

  // One file's own rows hold columns and digits that no scene does.
  const [{ cloud, object, transform, grade, states }] = pieces;
  const [source] = sources;
  const isAlone = pieces.length === 1 && !grade && !source.sequence;
  const isUpright = cloud.axes === project.world.axes && vec3.equals(cloud.up, project.world.up);
  const copiesRows = source.format === 'ply' && target === PLY && isIdentity(transform);
  if (isAlone && isUpright && (copiesRows || !areSplats)) {
    const rotate = options.rotate ?? (stood.rotate && vector());
    const edits = !source.ownAnchor
      ? { before: transform, states, rotate }
      : isIdentity(project.objects[object].transform) &&
        isIdentity(transformOf(options)) &&
        editsFor(project, subject, { cloud, object }, source);
    const reading = { ...source.options, ...options };
    if (edits)
      return [
        ...(await exportShown(source, cloud, output, { ...reading, ...edits }, rest)),
        ...notes,
      ];
  }

  const world = stood.rotate
    ? { ...project.world, up: upOf(standingAxes(project.world)) }
    : project.world;
  const joining = partOf(rest, 0, 3);
  const filled = pieces.filter(({ count }) => count > 0);
  const joined = await blame<Cloud>(output, () =>
    areSplats
      ? joinSplats(filled as Piece<SplatScene>[], world, options.shDegree ?? MOST_DEGREE, joining)
      : joinPoints(filled as Piece<PointScene>[], world, joining),
  );
  if (new Set(filled.map(({ cloud }) => kind.details(cloud).antialiasVariance)).size > 1)
    notes.push(
      "its objects were trained with different anti-aliasing filters, and all now have the first one's",
    );
  for (const each of new Set(sources))
    notes.push(
      ...frameNotes(each, { frame: each.sequence && framePosition(each.sequence, options) }),
    );
  const isMoved = !!source.ownAnchor || pieces.some((piece) => !isIdentity(piece.transform));
  const conversion = {
    scene: joined,
    extras: extrasOfAll(sources, isMoved),
    edits: options,
    target,
  };
  return [
    ...kept,
    ...notes,
    ...(await writeConversion(conversion, output, spanOf(rest, 1 / 3, 1))),
  ];
}
