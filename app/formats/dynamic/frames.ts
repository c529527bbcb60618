// A folder of numbered files, each a whole scene of splats.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { counted, quoted } from '../../core/text.ts';
import type { Sequence } from '../../scene/sequence.ts';
import type { Contents } from '../format.ts';

const FRAME_FILE = /\.(ply|spz|splat|ksplat|sog|glb|gltf)$/i;

export interface Frames {
  /** In the order of their numbers. */
  readonly paths: readonly string[];
  /** Scenes in the folder whose names are not like the frames'. */
  readonly strangers: readonly string[];
}

/** A frame is a file, or a folder that holds one of `indexFiles`. */
export async function findFrames(folder: string, indexFiles: readonly string[]): Promise<Frames> {
  const scenes: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const { name } = entry;
    // macOS leaves a hidden "._" twin of every file on other systems' disks.
    if (name.startsWith('.')) continue;
    const inside = entry.isDirectory() ? await readdir(join(folder, name)).catch(() => []) : [];
    if (FRAME_FILE.test(name) || inside.some((each) => indexFiles.includes(each)))
      scenes.push(name);
  }
  scenes.sort(new Intl.Collator('en', { numeric: true }).compare);

  const byPattern = new Map<string, string[]>();
  for (const name of scenes.filter((each) => /\d/.test(each))) {
    const pattern = name.toLowerCase().replace(/\d+/g, '#');
    if (!byPattern.has(pattern)) byPattern.set(pattern, []);
    byPattern.get(pattern)?.push(name);
  }
  const frames = new Set([...byPattern.values()].sort((a, b) => b.length - a.length).at(0));
  if (frames.size === 0) {
    throw new FileError('it is a folder with no numbered frames, meta.json or params.npz in it');
  }
  return {
    paths: [...frames].map((name) => join(folder, name)),
    strangers: scenes.filter((name) => !frames.has(name)),
  };
}

export async function readFrames<Found extends Contents>(
  { paths, strangers }: Frames,
  job: Job,
  read: (path: string, job: Job) => Promise<Found>,
): Promise<Found> {
  const readFrame = (path: string, frameJob: Job) =>
    blame(basename(path), async () => {
      const found = await read(path, frameJob);
      if (found.scene.kind !== 'splats') throw new FileError('a frame must hold splats');
      return { ...found, scene: found.scene };
    });
  const sequence: Sequence = {
    frames: paths.length,
    isTracked: false,
    async frameAt(position, _, frameJob = {}) {
      const path = paths[clamp(Math.floor(position), 0, paths.length - 1)];
      return (await readFrame(path, frameJob)).scene;
    },
  };

  const first = await readFrame(paths[0], job);
  const notes = [...first.notes];
  if (strangers.length > 0) {
    const what = `${counted(strangers.length, 'file')} not named like the frames`;
    notes.push(`left out ${what}, such as ${quoted(strangers[0])}`);
  }
  const companions = [...paths, ...(first.companions ?? [])];
  return { ...first, sequence, notes, companions, ply: undefined };
}
