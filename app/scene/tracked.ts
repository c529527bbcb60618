// A sequence in which each splat keeps its index, so that it can be followed between frames.
import { clamp } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { inBatches } from './batches.ts';
import type { FrameOptions, Sequence } from './sequence.ts';
import { allocateSplats, coefficientFor, splatsBetween, type SplatScene } from './splats.ts';
import { drawTrails, pickPositions, TRAIL_FRAMES, trailedSplats } from './trails.ts';

/** One stored frame, as a SplatScene's arrays but for plain RGB. Rotations need not be unit. */
export type Keyframe = Record<
  'positions' | 'scales' | 'rotations' | 'opacities' | 'colours',
  Float32Array
>;

/** Where the frames come from. No call to it starts before the last one has ended. */
export interface Tracks {
  readonly frames: number;
  /** Set if `keyframe` takes any moment, so that none is blended from two. */
  readonly isContinuous?: boolean;
  /** 1 or 0 for each splat. */
  readonly isForeground: Uint8Array;
  keyframe(frame: number, job: Job): Promise<Keyframe>;
  /** The same as the keyframe's, without the cost of the rest. */
  positions(frame: number, job: Job): Promise<Float32Array>;
  /** Normalises rotations, and takes out the splats that cannot be drawn. */
  finish(scene: SplatScene, job: Job): Promise<SplatScene>;
}

/** Writes splat `source`, `blend` of the way from one keyframe to the next, as splat `target`. */
function blendSplat(
  [from, to]: readonly Keyframe[],
  blend: number,
  source: number,
  scene: SplatScene,
  target: number,
): void {
  const keep = 1 - blend;
  for (let k = 0, at = source * 3; k < 3; k++, at++) {
    scene.positions[target * 3 + k] = keep * from.positions[at] + blend * to.positions[at];
    scene.scales[target * 3 + k] = keep * from.scales[at] + blend * to.scales[at];
    scene.harmonics[target * 3 + k] = coefficientFor(
      keep * from.colours[at] + blend * to.colours[at],
    );
  }
  scene.opacities[target] = keep * from.opacities[source] + blend * to.opacities[source];

  let agreement = 0;
  let fromSquared = 0;
  let toSquared = 0;
  for (let at = source * 4; at < source * 4 + 4; at++) {
    agreement += from.rotations[at] * to.rotations[at];
    fromSquared += from.rotations[at] ** 2;
    toSquared += to.rotations[at] ** 2;
  }
  // A quaternion and its negative are one rotation. The nearer of the two is the short way round.
  const fromWeight = keep / Math.sqrt(fromSquared);
  const toWeight = (agreement < 0 ? -blend : blend) / Math.sqrt(toSquared);
  for (let k = 0, at = source * 4; k < 4; k++, at++) {
    scene.rotations[target * 4 + k] = fromWeight * from.rotations[at] + toWeight * to.rotations[at];
  }
}

/** Makes `cache` hold these frames and no others, and returns them in order. */
async function holdOnly<T>(
  cache: Map<number, T>,
  frames: readonly number[],
  read: (frame: number) => Promise<T>,
): Promise<T[]> {
  for (const frame of cache.keys()) if (!frames.includes(frame)) cache.delete(frame);
  const held = [];
  for (const frame of frames) {
    const value = cache.get(frame) ?? (await read(frame));
    cache.set(frame, value);
    held.push(value);
  }
  return held;
}

export class TrackedSequence implements Sequence {
  readonly isTracked = true;
  readonly frames: number;
  private readonly keyframes = new Map<number, Keyframe>();
  private readonly trailPoints = new Map<number, Float32Array>();
  private trailed?: Uint32Array;
  private lastRequest: Promise<unknown> = Promise.resolve();

  constructor(private readonly tracks: Tracks) {
    this.frames = tracks.frames;
  }

  frameAt(position: number, options: FrameOptions = {}, job: Job = {}): Promise<SplatScene> {
    const within = clamp(position, 0, this.frames - 1);
    const request = this.lastRequest.then(() => this.compose(within, options, job));
    // Its caller hears of a failure. The next request only waits for it to be over.
    this.lastRequest = request.catch(() => {});
    return request;
  }

  /** Where the trailed splats were in each of the last frames, oldest first. */
  private pathsUpTo(frame: number, trailed: Uint32Array, job: Job): Promise<Float32Array[]> {
    const first = Math.max(frame - TRAIL_FRAMES, 0);
    const frames = Array.from({ length: frame - first + 1 }, (_, i) => first + i);
    return holdOnly(this.trailPoints, frames, async (each) => {
      const positions = this.keyframes.get(each)?.positions;
      return pickPositions(positions ?? (await this.tracks.positions(each, job)), trailed);
    });
  }

  private async compose(position: number, options: FrameOptions, job: Job): Promise<SplatScene> {
    const { tracks } = this;
    const { isForeground } = tracks;
    const frame = Math.floor(position);
    const blend = position - frame;
    const moments = tracks.isContinuous ? [position, position] : [frame, Math.ceil(position)];
    const pair = await holdOnly(this.keyframes, moments, (each) => tracks.keyframe(each, job));
    const trailed = options.trails ? (this.trailed ??= trailedSplats(isForeground)) : undefined;
    const segments = (trailed?.length ?? 0) * Math.min(Math.ceil(position), TRAIL_FRAMES + 1);

    const scene = allocateSplats(isForeground.length + segments, 0);
    let count = 0;
    await inBatches(isForeground.length, job, 'Reading', (first, end) => {
      for (let splat = first; splat < end; splat++) {
        if (options.hideBackground && !isForeground[splat]) continue;
        blendSplat(pair, blend, splat, scene, count++);
      }
    });
    if (trailed) {
      const paths = await this.pathsUpTo(frame, trailed, job);
      if (blend > 0) {
        const [from, to] = pair.map(({ positions }) => pickPositions(positions, trailed));
        paths.push(from.map((value, at) => value + blend * (to[at] - value)));
      }
      const room = splatsBetween(scene, count, scene.count);
      count += await drawTrails(paths, pickPositions(pair[0].scales, trailed), room, job);
    }
    return tracks.finish(splatsBetween(scene, 0, count), job);
  }
}
