// Reads a .vitrail file, and opens the files that it names.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped, quoted } from '../../core/text.ts';
import { partOf } from '../../scene/batches.ts';
import { gradeOf } from '../../scene/grade.ts';
import { partsOf } from '../../scene/group.ts';
import { unpackStates } from '../../scene/packed-states.ts';
import type { Project, ProjectObject } from '../../scene/project.ts';
import type { Asset } from '../../scene/scene.ts';
import type { OpenOptions } from '../format.ts';
import { withInputFile } from '../input-file.ts';
import type { openScene } from '../open.ts';
import { formatOf } from '../registry.ts';
import { conform, parseJson, readText } from '../text.ts';
import type { OpenedOnThread } from '../thread/messages.ts';
import { findFile } from './find.ts';
import { LostFiles, type LostFile } from './lost.ts';
import { pathFrom } from './paths.ts';
import { HEADING, STORED, VERSION, type Stored, type StoredObject } from './schema.ts';

const readStored = (path: string): Promise<Stored> =>
  withInputFile(path, async (file) => {
    await formatOf(file);
    const data = parseJson(await readText(file));
    const { version } = conform(HEADING, data);
    if (version > VERSION) {
      throw new FileError(
        `it is of version ${version}, and this vitrail opens up to ${VERSION}; update vitrail`,
      );
    }
    return conform(STORED, data);
  });

function statesOf({ name, states }: StoredObject, asset: Asset): Uint8Array | undefined {
  if (!states) return undefined;
  const { count, ...texts } = states;
  const own = 'count' in asset ? asset.count : 0;
  if (count !== own) {
    throw new FileError(
      `the mask of ${quoted(name)} is for ${grouped(count)} splats or points, and its file has ${grouped(own)}`,
    );
  }
  const bitmaps = Object.entries(texts).map(
    ([state, text]) => [state, Buffer.from(text, 'base64')] as const,
  );
  try {
    return unpackStates({ count, ...Object.fromEntries(bitmaps) });
  } catch {
    throw new FileError(`the mask of ${quoted(name)} is damaged`);
  }
}

interface Found {
  readonly file: OpenedOnThread;
  readonly isChanged: boolean;
}

function objectOf(stored: StoredObject, found: ReadonlyMap<number, Found>): ProjectObject {
  const { name, part, colour } = stored;
  const { file, isChanged } = found.get(stored.file) ?? {};
  const asset = file && partsOf(file.scene).at(part);
  if (!file || !asset)
    throw new FileError(`${quoted(name)} names a file or part that is not there`);
  if ('layers' in asset) throw new FileError(`${quoted(name)} is a map, which no project can hold`);
  return {
    ...stored,
    file: file.path,
    states: isChanged ? undefined : statesOf(stored, asset),
    grade: colour && gradeOf(colour, asset),
  };
}

export async function readProject(
  path: string,
  job: Job,
  { find = [], acceptChanged, skipMissing, lod }: OpenOptions,
  open: typeof openScene,
): Promise<{ project: Project; files: OpenedOnThread[]; notes: string[] }> {
  const stored = await blame(path, () => readStored(path));
  const found = new Map<number, Found>();
  const lost: LostFile[] = [];
  const missing = new Set<number>();
  const notes: string[] = [];
  for (const [index, each] of stored.files.entries()) {
    const options = { lod: each.lod, columns: each.columns };
    const expected = await pathFrom(path, each.path);
    const part = partOf(job, index, stored.files.length);
    const same = await blame(path, () => findFile(each, expected, find, part, open));
    const why = existsSync(expected) ? 'changed' : 'missing';
    if (!same && !(acceptChanged && why === 'changed')) {
      lost.push({ path: expected, why });
      if (why === 'missing') missing.add(index);
      continue;
    }
    const file = same ?? (await blame(path, () => open(expected, part, options)));
    // Objects name their files by path, so one path must stand for one set of data.
    const twin = [...found.values()].find((earlier) => earlier.file.path === file.path)?.file;
    if (twin && JSON.stringify(twin.options) !== JSON.stringify(options))
      throw new FileError(`${path}: it reads ${each.path} in two different ways`);
    found.set(index, { file: twin ?? { ...file, options }, isChanged: !same });
    if (!same) notes.push(`${each.path} has changed, and is shown without its masks`);
    else if (same.path !== expected) notes.push(`found ${basename(expected)} as ${same.path}`);
    if (lod !== undefined && lod !== (each.lod ?? 0) && file.format === 'sog-lod')
      notes.push(`${each.path} stays at level ${each.lod ?? 0}, which its masks were made on`);
  }
  const kept = stored.objects.filter(({ file }) => !missing.has(file));
  const canSkip = missing.size > 0 && kept.length > 0;
  const wanted = lost.filter(({ why }) => !(skipMissing && canSkip && why === 'missing'));
  if (wanted.length > 0) throw new LostFiles(path, wanted, canSkip && !skipMissing);
  for (const index of missing)
    notes.push(`${stored.files[index].path} is missing, and is left out`);

  const objects = await blame(path, () => kept.map((each) => objectOf(each, found)));
  const { world, cut, up, isMeasured, pose, views } = stored;
  const project = { world, objects, cut, up, isMeasured, pose, views, path: stored.path };
  return { project, files: [...found.values()].map(({ file }) => file), notes };
}
