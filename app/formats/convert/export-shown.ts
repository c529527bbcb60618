// The window's Export button. What is on screen wins over what is on the disk by now.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { partOf } from '../../scene/batches.ts';
import { openScene } from '../open.ts';
import { moveAnchor } from '../points/geographic.ts';
import { areAlike, areCurrent } from '../stamps.ts';
import type { OpenedOnThread } from '../thread/messages.ts';
import {
  convertOpened,
  frameNotes,
  refuseExisting,
  targetOf,
  writeConversion,
  type ConvertOptions,
} from './convert.ts';
import type { Cloud, Edits } from './edits.ts';
import { extrasOf } from './extras.ts';

/** Only the file has every column and digit. Undefined if it is no longer what was opened. */
async function exportFromFile(opened: OpenedOnThread, output: string, edits: Edits, job: Job) {
  if (!(await areCurrent(opened.stamps))) return undefined;
  try {
    const again = await openScene(opened.path, partOf(job, 0, 2), opened.options ?? edits);
    // A folder may have gained a frame, with its other files untouched.
    if (!areAlike(again.stamps, opened.stamps)) return undefined;
    return await convertOpened(again, output, edits, partOf(job, 1, 2));
  } catch (error) {
    if (error instanceof FileError && !(await areCurrent(opened.stamps))) return undefined;
    throw error;
  }
}

/**
 * Writes `shown`, which is that of `opened` or one of its frames, and leaves it as it is.
 * Returns the output's notes.
 */
export async function exportShown(
  opened: OpenedOnThread,
  shown: Cloud,
  output: string,
  edits: ConvertOptions,
  job: Job,
): Promise<string[]> {
  const target = targetOf(output, edits);
  if (!edits.overwrite) await refuseExisting(output);
  const fromFile = await exportFromFile(opened, output, edits, job);
  if (fromFile) return fromFile;

  const { anchor, ownAnchor } = opened;
  const scene = anchor && ownAnchor ? moveAnchor(shown, anchor, ownAnchor) : shown;
  const extras = opened.extras ?? extrasOf(opened);
  return [
    `${opened.name} has changed or gone since it was opened, so this is written from what is shown`,
    ...frameNotes(opened, edits),
    ...(await writeConversion({ scene, isBorrowed: true, extras, edits, target }, output, job)),
  ];
}
