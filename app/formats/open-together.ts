// Opens what a command line or a drop names: one file or several, which may change with time.
import { blame } from '../core/errors.ts';
import { collectGarbage } from '../core/garbage.ts';
import type { Job } from '../core/job.ts';
import { combineScenes, partsOf } from '../scene/group.ts';
import type { Scene } from '../scene/scene.ts';
import { positionAt, type FrameOptions, type Sequence } from '../scene/sequence.ts';
import type { OpenOptions } from './format.ts';
import { openScene, type Opened } from './open.ts';
import { metresFrom, moveAnchor } from './points/geographic.ts';

export interface Moment extends FrameOptions {
  readonly seconds?: number;
  readonly fps?: number;
}

export interface OpenedFiles extends Opened {
  readonly paths: readonly string[];
  /** For each part of the scene, the file that it came from. */
  readonly sources: readonly Opened[];
  /** Every file that was read, so that none is overwritten. */
  readonly inputs: readonly string[];
  /** Each starts with its file's path. */
  readonly messages: readonly string[];
  /** `scene` is the first frame. This is the same object unless a file is a sequence. */
  sceneAt(moment: Moment, job?: Job): Promise<Scene>;
}

/** A sequence loops, and shows its last frame for as long as any other. */
export function framePosition(
  { frames, isTracked }: Sequence,
  { seconds = 0, fps }: Moment,
): number {
  const position = Math.min(positionAt(seconds, fps) % frames, frames - 1);
  return isTracked ? position : Math.floor(position);
}

function framesOf(files: readonly Opened[]): OpenedFiles['sceneAt'] {
  return async (moment, job) => {
    const scenes = [];
    for (const { path, sequence, scene } of files) {
      scenes.push(
        sequence
          ? await blame(path, () => sequence.frameAt(framePosition(sequence, moment), moment, job))
          : scene,
      );
    }
    return combineScenes(scenes);
  };
}

const always = (scene: Scene) => () => Promise.resolve(scene);

/** Tiles in longitude and latitude lie side by side only if they are measured from one place. */
function besideEarlier(file: Opened, earlier: readonly Opened[]): Opened {
  const anchor = earlier.find((each) => each.anchor)?.anchor;
  if (!anchor || !file.anchor || file.scene.kind !== 'points') return file;
  const notes = [...file.notes, `among the other files, it lies in ${metresFrom(anchor)}`];
  const scene = moveAnchor(file.scene, file.anchor, anchor);
  return { ...file, scene, anchor, ownAnchor: file.anchor, notes };
}

export async function openTogether(
  paths: readonly string[],
  job: Job = {},
  options: OpenOptions = {},
  open = openScene,
): Promise<OpenedFiles> {
  const files: Opened[] = [];
  for (const path of paths) {
    const twin = files.find((each) => each.path === path);
    files.push(twin ?? besideEarlier(await open(path, job, options), files));
  }
  const [first] = files;
  const name = files.length > 1 ? `${first.name} and ${files.length - 1} more` : first.name;
  const scene = await blame(name, () => combineScenes(files.map((each) => each.scene)));
  collectGarbage();
  const [sequence] = files
    .flatMap((each) => each.sequence ?? [])
    .sort((a, b) => b.frames - a.frames);
  const distinct = [...new Set(files)];
  return {
    ...first,
    ...(files.length > 1 && {
      path: name,
      name,
      format: [...new Set(files.map(({ format }) => format))].join(', '),
      notes: distinct.flatMap((each) => each.notes.map((note) => `${each.name}: ${note}`)),
    }),
    scene,
    sequence,
    paths,
    sources: files.flatMap((file) => partsOf(file.scene).map(() => file)),
    inputs: distinct.flatMap(({ path, companions = [] }) => [path, ...companions]),
    messages: distinct.flatMap(({ path, notes }) => notes.map((note) => `${path}: ${note}`)),
    sceneAt: sequence ? framesOf(files) : always(scene),
  };
}
