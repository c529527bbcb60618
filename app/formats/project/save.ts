import { blame, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { partOf } from '../../scene/batches.ts';
import { packStates } from '../../scene/packed-states.ts';
import type { Project } from '../../scene/project.ts';
import type { OpenedFiles } from '../open-together.ts';
import { refuseToReplace, writeWhole } from '../output-file.ts';
import { conform } from '../text.ts';
import { fingerprintOf } from './fingerprint.ts';
import { isProjectPath, PROJECT_ENDING } from './lost.ts';
import { storedPath } from './paths.ts';
import { FORMAT, STORED, VERSION, type StoredFile, type StoredObject } from './schema.ts';

/** States never change, and a window saves after every edit. */
const texts = new WeakMap<Uint8Array, StoredObject['states']>();

function storedStates(states: Uint8Array): StoredObject['states'] {
  if (!texts.has(states)) {
    const { count, ...bitmaps } = packStates(states);
    const encoded = Object.entries(bitmaps).map(
      ([state, bitmap]) => [state, Buffer.from(bitmap).toString('base64')] as const,
    );
    texts.set(states, { count, ...Object.fromEntries(encoded) });
  }
  return texts.get(states);
}

/** A list of numbers takes one line. No string holds a line end, so none can match. */
const textOf = (data: unknown): string =>
  JSON.stringify(data, undefined, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (list) =>
    list.replace(/\s+/g, '').replaceAll(',', ', '),
  );

/** The file appears whole or not at all, and no scan is ever written to. Returns notes. */
export async function saveProject(
  path: string,
  opened: Pick<OpenedFiles, 'files'>,
  project: Project,
  job: Job = {},
): Promise<string[]> {
  if (!isProjectPath(path)) throw new UsageError(`${path}: its name must end in ${PROJECT_ENDING}`);
  const scans = [...opened.files.values()].flatMap(({ stamps }) => [...stamps.keys()]);
  await refuseToReplace(path, scans);

  const used = [...new Set(project.objects.map(({ file }) => file))];
  const files: StoredFile[] = [];
  const notes = [];
  for (const [index, name] of used.entries()) {
    const file = opened.files.get(name)!;
    if ('layers' in file.scene) throw new UsageError(`${name}: a project cannot hold a map`);
    // Only its coarsest level has been read, which no fingerprint or mask may stand for.
    if ('stream' in file.scene && file.scene.stream)
      throw new UsageError(`${name}: it must be loaded whole before a project can hold it`);
    const fingerprint = await blame(name, () =>
      fingerprintOf(file, partOf(job, index, used.length)),
    );
    if (!fingerprint)
      notes.push(
        `${file.name} has changed or gone since it was opened, so only an export can keep what was deleted from it`,
      );
    files.push({ path: await storedPath(path, name), sha256: '', ...fingerprint, ...file.options });
  }
  const objects = project.objects.map((each) => ({
    ...each,
    file: used.indexOf(each.file),
    states: each.states && storedStates(each.states),
  }));
  // The first file in degrees may have been added since the project began.
  const anchor = [...opened.files.values()].find((each) => each.anchor)?.anchor;
  const world = { ...project.world, anchor };
  await blame(path, () => {
    // The reader's own check, so that what could not be opened never replaces what can.
    const stored = conform(STORED, {
      format: FORMAT,
      version: VERSION,
      ...project,
      world,
      files,
      objects,
    });
    job.signal?.throwIfAborted();
    return writeWhole(path, (write) => write(Buffer.from(`${textOf(stored)}\n`)));
  });
  return notes;
}
