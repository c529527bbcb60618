// The whole of `vitrail convert`, and of the window's Export button.
import { blame, FileError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped, numbered, quoted } from '../../core/text.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import { survivesCut } from '../../scene/cut.ts';
import { mainPartOf } from '../../scene/group.ts';
import { COUNTED_THING } from '../../scene/scene.ts';
import { findSubject, type Subject } from '../../scene/subject.ts';
import { isIdentity, transformOf } from '../../scene/transform.ts';
import { openScene, type Opened } from '../open.ts';
import { refuseToReplace, writeWhole } from '../output-file.ts';
import { hasLists } from '../ply/body.ts';
import { copyPly } from '../ply/copy.ts';
import { columnsNamed } from '../points/cloud.ts';
import { OutOfReach, type Destination } from '../writer.ts';
import {
  cutScene,
  listed,
  placeScene,
  translationToZero,
  type Cloud,
  type Edits,
} from './edits.ts';
import { PLY, targetFor, type Target } from './targets.ts';

export type { Edits };

/** What a conversion works on. */
interface Conversion {
  readonly opened: Opened;
  readonly scene: Cloud;
  readonly edits: Edits;
  readonly target: Target;
}

async function sceneToConvert(
  { path, scene: whole, sequence }: Opened,
  edits: Edits,
  job: Job,
): Promise<Cloud> {
  const scene = mainPartOf(whole);
  if (scene.kind !== 'splats' && scene.kind !== 'points') {
    throw new FileError(
      `${path}: it holds ${scene.kind === 'mesh' ? 'a mesh' : 'a map'}, and only splats and points can be converted`,
    );
  }
  const { frame = 0, trails, hideBackground } = edits;
  const frames = sequence?.frames ?? 1;
  if (frame >= frames)
    throw new UsageError(
      `${path}: it has ${counted(frames, 'frame')}, numbered from 0, and no frame ${frame}`,
    );
  if (hideBackground && !sequence?.isTracked)
    throw new UsageError(`${path}: only a params.npz says which splats are background`);
  return sequence && (frame > 0 || trails || hideBackground)
    ? blame(path, () => sequence.frameAt(frame, edits, job))
    : scene;
}

function keptNotes(scene: Cloud, kept: number): string[] {
  const all = counted(scene.count, COUNTED_THING[scene.kind]);
  if (kept === 0) throw new FileError(`the cut leaves none of the ${all}`);
  return kept < scene.count ? [`kept ${grouped(kept)} of ${all}`] : [];
}

const vertexOf = ({ ply }: Opened) => ply?.header.elements.find(({ name }) => name === 'vertex');

/** From PLY to PLY with nothing moved, rows are copied. Otherwise this returns undefined. */
async function copyRows({ opened, scene, edits, target }: Conversion, to: Destination) {
  const { header, usableRows } = opened.ply ?? {};
  const vertex = vertexOf(opened);
  if (target !== PLY || !header || !usableRows || !vertex || hasLists(vertex)) return undefined;
  if (!isIdentity(transformOf(edits))) return undefined;

  const { cut = {}, shDegree = Infinity } = edits;
  const rows = new Uint8Array(usableRows.length);
  let [index, count] = [0, 0];
  await inBatches(rows.length, partOf(to.job, 0, 2), 'Choosing', (first, end) => {
    for (let row = first; row < end; row++) {
      if (usableRows[row]) count += rows[row] = Number(survivesCut(scene, cut, index++));
    }
  });
  const notes = keptNotes(scene, count);
  const degree = scene.kind === 'splats' && shDegree < scene.shDegree ? shDegree : undefined;
  const copying = { ...to, job: partOf(to.job, 1, 2) };
  return [
    ...notes,
    ...(await copyPly(opened.path, header, vertex, { rows, count, degree }, copying)),
  ];
}

const SPLAT_PROPERTY =
  /^(n?[xyz]|f_dc_[012]|f_rest_\d+|opacity|scale_[012]|rot_[0-3]|filter_3D|packed_\w+)$/;

/** Of what the input holds besides its scene, which only a copy of its rows can keep. */
function leftBehindNotes({ opened, scene, target }: Conversion): string[] {
  if (/^la[sz]$/.test(opened.format)) {
    return [
      "dropped the lidar's other fields, such as classes and times, and its coordinate system",
    ];
  }
  const names = vertexOf(opened)?.properties.map(({ name }) => name) ?? [];
  const { position, colour = [], intensity } = columnsNamed(names);
  const unknown = names.filter((name, column) =>
    scene.kind === 'splats'
      ? !SPLAT_PROPERTY.test(name)
      : ![...position, ...colour, intensity].includes(column),
  );
  const { elements = [], comments = [] } = opened.ply?.header ?? {};
  const others = elements.filter(
    ({ name, count }) => count > 0 && !/^(vertex|chunk|sh)$/.test(name),
  );
  const extras = [...unknown, ...others.map(({ name }) => name)].map(quoted);
  const lost = extras.length > 8 ? [...extras.slice(0, 8), `${extras.length - 8} more`] : extras;
  if (comments.length > 0 && !target.keepsComments) lost.push("the header's comments");
  return lost.length > 0 ? [`dropped ${lost.join(', ')}`] : [];
}

/** `subject` is in the input's coordinates, as the flags are. */
function remedyFor({ culprit }: OutOfReach, { centre }: Subject, edits: Edits): string {
  if (culprit === 'strays') return '--crop the far splats away, or write a plain .ply';
  return `--translate ${listed(translationToZero(centre, edits))} brings it to zero`;
}

async function rewrite(conversion: Conversion, to: Destination): Promise<string[]> {
  const { scene, edits, target } = conversion;
  const notes = leftBehindNotes(conversion);
  const editing = partOf(to.job, 0, 2);
  const kept = await cutScene(scene, edits, target, notes, partOf(editing, 0, 2));
  notes.unshift(...keptNotes(scene, kept.count));
  const subject = findSubject(kept);
  const placed = await placeScene(kept, edits, target, notes, partOf(editing, 1, 2));

  const writing = { ...to, job: partOf(to.job, 1, 2) };
  try {
    if (placed.kind === 'splats') return [...notes, ...(await target.writeSplats(placed, writing))];
    if (!target.writePoints)
      throw new FileError('this format holds only splats; write points to a plain .ply');
    return [...notes, ...(await target.writePoints(placed, writing))];
  } catch (error) {
    if (!(error instanceof OutOfReach)) throw error;
    throw new FileError(`${error.message}; ${remedyFor(error, subject, edits)}`);
  }
}

/**
 * Reads `input` afresh, edits it, and writes it in the format that `output`'s name ends in.
 * Returns notes for the user, each starting with the file that it is about. If it fails or is
 * cancelled, `output` is left as it was.
 */
export async function convert(
  input: string,
  output: string,
  edits: Edits = {},
  job: Job = {},
): Promise<string[]> {
  const target = targetFor(output, edits.for === 'blender');
  await refuseToReplace(output, [input]);
  const opened = await openScene(input, partOf(job, 0, 2), edits);
  await refuseToReplace(output, opened.companions ?? []);
  const scene = await sceneToConvert(opened, edits, { signal: job.signal });

  const conversion = { opened, scene, edits, target };
  const comments = opened.ply?.header.comments ?? [];
  const outputNotes = await blame(output, () =>
    writeWhole(output, async (write) => {
      const to = { write, job: partOf(job, 1, 2), comments, spzVersion: edits.spzVersion };
      return (await copyRows(conversion, to)) ?? rewrite(conversion, to);
    }),
  );
  if (opened.sequence) {
    outputNotes.unshift(`holds only frame ${numbered(edits.frame ?? 0, opened.sequence.frames)}`);
  }
  return [
    ...opened.notes.map((note) => `${input}: ${note}`),
    ...outputNotes.map((note) => `${output}: ${note}`),
  ];
}
