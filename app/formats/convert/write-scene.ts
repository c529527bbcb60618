// Writes a scene, with a conversion's edits, by the way that keeps the most of its source.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { inBatches, partOf, spanOf } from '../../scene/batches.ts';
import { keepsPoint, keepsSplat } from '../../scene/cut.ts';
import type { Asset } from '../../scene/scene.ts';
import { firstSplats, type SplatScene } from '../../scene/splats.ts';
import { findSubject, type Subject } from '../../scene/subject.ts';
import { isIdentity, transformOf } from '../../scene/transform.ts';
import type { Opened } from '../open.ts';
import type { Write } from '../output-file.ts';
import { hasLists } from '../ply/body.ts';
import { copyPly } from '../ply/copy.ts';
import type { FrameOnThread } from '../thread/messages.ts';
import { OutOfReach, type Destination } from '../writer.ts';
import { countAfter, mergeFor } from './decimation.ts';
import {
  cutScene,
  listed,
  placeScene,
  translationToZero,
  type Cloud,
  type Edits,
} from './edits.ts';
import { droppedNotes, type Extras } from './extras.ts';
import { keptNotes } from './kept.ts';
import { rowsInFile, rowsInMemory, writePoints } from './points.ts';
import { PLY, type Target } from './targets.ts';

export interface Conversion {
  /** If it holds splats, its arrays are used up, unless it is borrowed. */
  readonly scene: Cloud;
  readonly isBorrowed?: boolean;
  /** Left out if the file no longer holds the scene. */
  readonly source?: Opened;
  readonly extras: Extras;
  readonly edits: Edits;
  readonly target: Target;
}

export function asCloud(scene: Asset, path: string): Cloud {
  if (scene.kind === 'splats' || scene.kind === 'points') return scene;
  throw new FileError(
    `${path}: it holds ${scene.kind === 'mesh' ? 'a mesh' : 'a map'}, and only splats and points can be converted`,
  );
}

/** Without its trails, and with arrays that a conversion may use up. */
function copyOf(frame: FrameOnThread): FrameOnThread {
  const stored = firstSplats(frame, frame.storedCount ?? frame.count);
  const copies = Object.entries(stored).flatMap(([name, value]) =>
    ArrayBuffer.isView(value) ? [[name, (value as Float32Array).slice()] as const] : [],
  );
  return { ...stored, ...Object.fromEntries(copies) };
}

/** From PLY to PLY with nothing moved, rows are copied. Otherwise this returns undefined. */
async function copyRows({ source, scene, edits, target }: Conversion, to: Destination) {
  const { header, usableRows } = source?.ply ?? {};
  const vertex = header?.elements.find(({ name }) => name === 'vertex');
  if (!source || !header || !usableRows || !vertex || hasLists(vertex)) return undefined;
  if (target !== PLY || !isIdentity(transformOf(edits))) return undefined;
  if (countAfter(scene.count, edits.decimate) < scene.count) return undefined;

  const { shDegree = Infinity } = edits;
  const isSplats = scene.kind === 'splats';
  const keeps = isSplats ? keepsSplat(scene, edits) : keepsPoint(scene, edits);
  const rows = new Uint8Array(usableRows.length);
  let [index, count] = [0, 0];
  await inBatches(rows.length, partOf(to.job, 0, 2), 'Choosing', (first, end) => {
    for (let row = first; row < end; row++) {
      if (usableRows[row]) count += rows[row] = Number(keeps(index++));
    }
  });
  const notes = keptNotes(isSplats ? 'splat' : 'point', scene.count, count);
  const degree = isSplats && shDegree < scene.shDegree ? shDegree : undefined;
  const copying = { ...to, job: partOf(to.job, 1, 2) };
  return [
    ...notes,
    ...(await copyPly(source.path, header, vertex, { rows, count, degree }, copying)),
  ];
}

/** `subject` is in the input's coordinates, as the flags are. */
function remedyFor({ culprit }: OutOfReach, { centre }: Subject, edits: Edits): string {
  if (culprit === 'strays') return '--crop the far splats away, or write a plain .ply';
  return `--translate ${listed(translationToZero(centre, edits))} brings it to zero`;
}

async function rewriteSplats(
  scene: SplatScene,
  { extras, edits, target }: Conversion,
  to: Destination,
): Promise<string[]> {
  const losesComments = extras.comments.length > 0 && !target.keepsComments;
  const notes = droppedNotes(extras.names, ...(losesComments ? ["the header's comments"] : []));
  // How much of the time has gone when the scene is cut, merged and placed.
  const [cut, merged, moved] = edits.decimate ? [0.02, 0.8, 0.82] : [0.1, 0.1, 0.2];
  const kept = await cutScene(scene, edits, target, notes, spanOf(to.job, 0, cut));
  notes.unshift(...keptNotes('splat', scene.count, kept.count));
  const subject = findSubject(kept);
  const fewer = await mergeFor(target, kept, edits.decimate, notes, spanOf(to.job, cut, merged));
  const placed = await placeScene(fewer, edits, target, notes, spanOf(to.job, merged, moved));

  const writing = { ...to, job: spanOf(to.job, moved, 1) };
  try {
    return [...notes, ...(await target.writeSplats(placed, writing))];
  } catch (error) {
    if (!(error instanceof OutOfReach)) throw error;
    throw new FileError(`${error.message}; ${remedyFor(error, subject, edits)}`);
  }
}

/** Returns notes on what was lost. */
export async function writeScene(
  conversion: Conversion,
  write: Write,
  job: Job,
): Promise<string[]> {
  const { scene, source, extras, edits, target } = conversion;
  const { spzVersion, sogVersion } = edits;
  const to = { write, job, comments: extras.comments, spzVersion, sogVersion };
  if (edits.decimate && scene.kind === 'points')
    throw new FileError('--decimate merges splats, and these are points');
  const copied = await copyRows(conversion, to);
  if (copied) return copied;
  if (scene.kind === 'splats')
    return rewriteSplats(conversion.isBorrowed ? copyOf(scene) : scene, conversion, to);

  if (target.ending !== PLY.ending) {
    throw new FileError('this format holds only splats; write points to a plain .ply');
  }
  if (!source?.survey) {
    const notes = await writePoints(scene, rowsInMemory(scene), conversion, to);
    return [...notes, ...droppedNotes(extras.names)];
  }
  const rows = await rowsInFile(source.path, source.survey, partOf(job, 0, 2));
  return writePoints(scene, rows, conversion, { ...to, job: partOf(job, 1, 2) });
}
