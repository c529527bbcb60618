// The whole of `vitrail convert`.
import { lstat } from 'node:fs/promises';
import { blame, FileError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, numbered } from '../../core/text.ts';
import { partOf } from '../../scene/batches.ts';
import { findFloaters } from '../../scene/floaters.ts';
import { mainPartOf } from '../../scene/group.ts';
import { openScene, type Opened } from '../open.ts';
import { refuseToReplace, writeWhole } from '../output-file.ts';
import { writeSplatPly } from '../ply/write.ts';
import { areCurrent } from '../stamps.ts';
import type { Cloud, Edits } from './edits.ts';
import { extrasOf } from './extras.ts';
import { floaterNote } from './kept.ts';
import { targetFor, type Target } from './targets.ts';
import { asCloud, writeScene, type Conversion } from './write-scene.ts';

export type { Edits };

export interface ConvertOptions extends Edits {
  readonly overwrite?: boolean;
}

export function targetOf(output: string, edits: Edits): Target {
  const target = targetFor(output, edits.for !== undefined, edits.sogVersion);
  return edits.for === 'blender-lean' ? { ...target, writeSplats: writeSplatPly } : target;
}

async function sceneToConvert(
  { path, scene: whole, sequence }: Opened,
  edits: Edits,
  job: Job,
): Promise<Cloud> {
  const scene = asCloud(mainPartOf(whole), path);
  const { frame = 0, hideBackground } = edits;
  const frames = sequence?.frames ?? 1;
  if (frame >= frames)
    throw new UsageError(
      `${path}: it has ${counted(frames, 'frame')}, numbered from 0, and no frame ${frame}`,
    );
  if (hideBackground && !sequence?.isTracked)
    throw new UsageError(`${path}: only a params.npz says which splats are background`);
  return sequence && (frame > 0 || hideBackground)
    ? blame(path, () => sequence.frameAt(frame, { hideBackground }, job))
    : scene;
}

/** A link counts, even if it leads nowhere. */
export async function refuseExisting(output: string): Promise<void> {
  if (await lstat(output).catch(() => undefined)) {
    throw new FileError(`${output}: it exists; give --overwrite to replace it`);
  }
}

export const frameNotes = ({ sequence }: Opened, { frame = 0 }: Edits): string[] =>
  sequence ? [`holds only frame ${numbered(frame, sequence.frames)}`] : [];

/** Runs `lastCheck` when all is written, and before the file gets its name. */
export async function writeConversion(
  conversion: Conversion,
  output: string,
  job: Job,
  lastCheck?: () => Promise<void>,
): Promise<string[]> {
  return blame(output, () =>
    writeWhole(output, async (write) => {
      const notes = await writeScene(conversion, write, job);
      await lastCheck?.();
      return notes;
    }),
  );
}

/** Writes what `opened` holds, using it up, and returns the output's notes. */
export async function convertOpened(
  opened: Opened,
  output: string,
  options: ConvertOptions,
  job: Job,
): Promise<string[]> {
  const changed = new FileError(`${opened.path}: it changed while it was being read; try again`);
  const requireUnchanged = async (): Promise<void> => {
    if (!(await areCurrent(opened.stamps))) throw changed;
  };
  try {
    const scene = await sceneToConvert(opened, options, { signal: job.signal });
    const floaters = options.removeFloaters && (await findFloaters(scene, {}, partOf(job, 0, 2)));
    const conversion = {
      scene,
      source: opened,
      extras: extrasOf(opened),
      // A mask's 1 is the state of being deleted.
      edits: floaters ? { ...options, states: floaters.mask } : options,
      target: targetOf(output, options),
    };
    const notes = await writeConversion(
      conversion,
      output,
      floaters ? partOf(job, 1, 2) : job,
      requireUnchanged,
    );
    return [
      ...frameNotes(opened, options),
      ...(floaters ? [floaterNote(floaters.count)] : []),
      ...notes,
    ];
  } catch (error) {
    // A file that changes under a reader looks damaged to it.
    if (error instanceof FileError) await requireUnchanged();
    throw error;
  }
}

/**
 * Reads `input`, edits it, and writes it in the format that `output`'s name ends in.
 * Returns notes for the user, each starting with the file that it is about. If it fails or is
 * cancelled, `output` is left as it was.
 */
export async function convert(
  input: string,
  output: string,
  options: ConvertOptions = {},
  job: Job = {},
): Promise<string[]> {
  targetOf(output, options);
  await refuseToReplace(output, [input]);
  if (!options.overwrite) await refuseExisting(output);
  const opened = await openScene(input, partOf(job, 0, 2), options);
  await refuseToReplace(output, opened.companions ?? []);
  const notes = await convertOpened(opened, output, options, partOf(job, 1, 2));
  return [
    ...opened.notes.map((note) => `${input}: ${note}`),
    ...notes.map((note) => `${output}: ${note}`),
  ];
}
