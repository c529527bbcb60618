// lod-meta.json: a tree of regions. For each level of detail, a leaf names a run of the splats
// in one of several SOG scenes.
import { dirname } from 'node:path';
import { z } from 'zod';
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import type { Contents, OpenOptions } from '../format.ts';
import { withInputFile, type InputFile } from '../input-file.ts';
import { conform, parseJson, readText } from '../text.ts';
import { decodeSog, type SogPart } from './decode.ts';
import { locate, loosePart, zippedPart } from './read.ts';

const index = z.int().nonnegative();
const Run = z.object({ file: index, offset: index, count: index });
type Run = z.output<typeof Run>;

/** Children are checked as they are reached, so that no depth of tree can overflow the stack. */
const Region = z.object({
  children: z.array(z.unknown()).default([]),
  lods: z.record(z.string(), Run).default({}),
});

const Levels = z.object({
  lodLevels: z.int().positive(),
  filenames: z.array(z.string()),
  /** The sky and far surroundings, which every level shares. */
  environment: z.string().nullish(),
  tree: z.looseObject({}),
  model: z.string().optional(),
  comments: z.array(z.string()).optional(),
});

function runsByFile(tree: unknown, level: number): Map<number, Run[]> {
  const found = new Map<number, Run[]>();
  const regions = [tree];
  for (const region of regions) {
    const { children, lods } = conform(Region, region);
    for (const child of children) regions.push(child);
    const run = lods[level] as Run | undefined;
    if (!run) continue;
    if (!found.has(run.file)) found.set(run.file, []);
    found.get(run.file)?.push(run);
  }
  return found;
}

export async function readSogLevel(
  file: InputFile,
  job: Job,
  { lod = 0 }: OpenOptions,
): Promise<Contents> {
  const { lodLevels, filenames, environment, tree, ...stated } = conform(
    Levels,
    parseJson(await readText(file)),
  );
  const range = `its levels of detail run from 0, the finest, to ${lodLevels - 1}`;
  if (lod >= lodLevels) throw new FileError(`it has no level ${lod}: ${range}`);

  const companions = new Set<string>();
  const readPart = (name: string): Promise<SogPart> =>
    blame(quoted(name), () =>
      withInputFile(locate(dirname(file.path), name, companions), (chunk) =>
        /\.sog$/i.test(name) ? zippedPart(chunk) : loosePart(chunk, companions),
      ),
    );
  const parts = [];
  for (const [chunk, runs] of runsByFile(tree, lod)) {
    if (chunk >= filenames.length)
      throw new FileError(`its tree names file ${chunk}, which it lacks`);
    parts.push({ ...(await readPart(filenames[chunk])), runs });
  }
  if (environment) parts.push(await readPart(environment));

  const contents = await decodeSog(parts, job, stated);
  const notes = [...contents.notes, `${range}; this is level ${lod}, and --lod picks another`];
  return { ...contents, notes, companions: [...companions] };
}
