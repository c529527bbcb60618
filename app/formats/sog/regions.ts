// lod-meta.json: a tree of regions. For each level of detail, a leaf names a run of the splats
// in one of several SOG scenes, its chunks.
import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { blame, FileError } from '../../core/errors.ts';
import type { Box } from '../../core/geometry.ts';
import { counted, quoted } from '../../core/text.ts';
import type { StoredRun } from '../../scene/stream.ts';
import type { InputFile } from '../input-file.ts';
import { conform, parseJson, readText } from '../text.ts';
import type { Attempt, SogPart, Stated } from './decode.ts';
import { locate, readChunk } from './read.ts';

const index = z.int().nonnegative();
const corner = z.tuple([z.number(), z.number(), z.number()]);

/** Children are checked as they are reached, so that no depth of tree can overflow the stack. */
const Branch = z.object({
  children: z.array(z.unknown()).default([]),
  bound: z.object({ min: corner, max: corner }).optional().catch(undefined),
  lods: z.record(z.string(), z.object({ file: index, offset: index, count: index })).default({}),
});

const MOST_LEVELS = 64;

const Levels = z.object({
  lodLevels: z.int().positive().max(MOST_LEVELS),
  filenames: z.array(z.string()),
  /** The sky and far surroundings, which every level shares. */
  environment: z.string().nullish(),
  tree: z.looseObject({}),
  model: z.string().optional(),
  comments: z.array(z.string()).optional(),
});

export interface Leaf {
  readonly bound?: Box;
  readonly lods: Partial<Record<string, StoredRun>>;
}

/** A chunk, with the leaves that its runs are of. */
export interface Chunk extends SogPart {
  readonly name: string;
  readonly leaves: readonly Leaf[];
}

/** Some programs write the sky beside the rest, and do not name it. */
const skyBeside = async (folder: string): Promise<string | undefined> =>
  (await readdir(folder)).find((name) => name.toLowerCase() === 'environment.sog');

export async function readRegions(file: InputFile): Promise<Regions> {
  const { environment, ...levels } = conform(Levels, parseJson(await readText(file)));
  const folder = dirname(file.path);
  return new Regions(folder, levels, environment ?? (await skyBeside(folder)));
}

export class Regions {
  readonly levels: number;
  readonly leaves: Leaf[] = [];
  /** The chunks' names, and last the sky's. */
  readonly names: readonly string[];
  /** It has no bounds, and its runs are known once it has been read. */
  readonly sky?: Leaf;
  readonly stated: Stated;
  readonly companions = new Set<string>();
  /** By name, why each chunk was left out. */
  private readonly faults = new Map<string, FileError>();

  constructor(
    private readonly folder: string,
    { lodLevels, filenames, tree, ...stated }: Omit<z.output<typeof Levels>, 'environment'>,
    sky: string | undefined,
  ) {
    this.levels = lodLevels;
    this.stated = stated;
    this.names = sky ? [...filenames, sky] : filenames;
    this.sky = sky ? { lods: {} } : undefined;
    const branches: unknown[] = [tree];
    for (const branch of branches) {
      const { children, ...leaf } = conform(Branch, branch);
      for (const child of children) branches.push(child);
      const runs = Object.values(leaf.lods);
      const past = runs.find(({ file }) => file >= filenames.length);
      if (past) throw new FileError(`its tree names file ${past.file}, which it lacks`);
      if (runs.length > 0) this.leaves.push(leaf);
    }
  }

  /** One damaged chunk leaves the rest. */
  readonly attempt: Attempt = (part, work) => this.tolerating((part as Chunk).name, work);

  get notes(): string[] {
    const [first] = this.faults.values();
    const { size } = this.faults;
    return first
      ? [`left out ${counted(size, 'chunk')} that could not be read: ${first.message}`]
      : [];
  }

  /** For when nothing at all could be read. */
  throwFirstFault(): void {
    for (const fault of this.faults.values()) throw fault;
  }

  pathOf(file: number): string {
    return locate(this.folder, this.names[file], this.companions);
  }

  countAt(level: number): number {
    return this.leaves.reduce((sum, { lods }) => sum + (lods[level]?.count ?? 0), 0);
  }

  /** In the order that their splats have in the whole level. */
  async chunksAt(level: number): Promise<Chunk[]> {
    const byFile = new Map<number, Leaf[]>();
    for (const leaf of this.leaves) {
      const run = leaf.lods[level];
      if (!run) continue;
      if (!byFile.has(run.file)) byFile.set(run.file, []);
      byFile.get(run.file)?.push(leaf);
    }
    if (this.sky) byFile.set(this.names.length - 1, [this.sky]);
    const chunks = [];
    for (const [file, leaves] of byFile) {
      const name = this.names[file];
      const part = await this.tolerating(name, () => readChunk(this.pathOf(file), this.companions));
      if (!part) continue;
      if (leaves[0] === this.sky) this.sky.lods[level] = { file, ...part.runs[0] };
      chunks.push({ ...part, name, leaves, runs: leaves.map(({ lods }) => lods[level]!) });
    }
    return chunks;
  }

  private async tolerating<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await blame(quoted(name), work);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.faults.set(name, error);
      return undefined;
    }
  }
}
