// A headset with no window.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { blame } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { OpenOptions } from '../formats/format.ts';
import {
  framePosition,
  openTogether,
  type Moment,
  type OpenedFiles,
} from '../formats/open-together.ts';
import { Renderer } from '../gpu/renderer.ts';
import { rounded } from '../headless/benchmark.ts';
import type { DrawOptions } from '../headless/picture.ts';
import { withVulkan } from '../headless/session.ts';
import { loaderFor } from '../project/loader.ts';
import { composeShot, type Shot, type ShotOptions } from '../project/shot.ts';
import { quantile } from '../scene/positions.ts';
import { STREAMS_ABOVE } from '../scene/stream.ts';
import { startDevice, startInstance } from '../stages/start-device.ts';
import { Headset, IDLE_MS, type HeadsetOptions } from './headset.ts';
import { EYES, openRuntime } from './runtime.ts';
import { withSheet } from './sheet.ts';

export interface RunOptions
  extends HeadsetOptions, ShotOptions, DrawOptions, Omit<Moment, 'seconds'>, OpenOptions {
  /** Stops after this many pictures. */
  readonly frames?: number;
  /** Ends the session. */
  readonly signal?: AbortSignal;
  /** Told once the scene is on the device. */
  readonly onStart?: (headset: Headset, opened: OpenedFiles) => void;
}

/** A long session's times are those of its last frames. */
const MOST_TIMES = 100_000;

/** Returns a function that loads the frame of a moment, unless the device has it already. */
function frameLoader(renderer: Renderer, opened: OpenedFiles, shot: Shot, options: RunOptions) {
  let onDevice: number | undefined;
  return async ({ seconds }: View): Promise<void> => {
    const moment = { ...options, seconds };
    const position = opened.sequence ? framePosition(opened.sequence, moment) : 0;
    if (position === onDevice) return;
    onDevice = position;
    const scene = await opened.sceneAt(moment);
    const loader = shot.pose ? loaderFor(scene, options) : withSheet(scene, shot.view);
    await blame(opened.path, () => renderer.load(loader, {}, EYES));
  };
}

/** Resolves when the session has ended. */
export const runHeadset = (files: readonly string[], options: RunOptions) =>
  withVulkan(options, async (scope, given) => {
    // First, so that nobody waits for a large scan only to hear that there is no headset.
    const runtime = openRuntime(scope, given.onMessage);
    const streamsAbove =
      files.length > 1 ? Infinity : STREAMS_ABOVE[options.exact ? 'still' : 'moving'];
    const opened = await openTogether(files, options.job, { ...options, streamsAbove });
    const size = options.eyeSize ?? runtime.recommendedSize;
    const shot = await blame(opened.path, () => composeShot(opened.scene, { ...options, size }));
    const request = { ...given, maker: runtime.maker };
    const instance = startInstance(scope, request);
    const device = startDevice(scope, request, instance);
    const renderer = new Renderer(device.gpu, scope, { width: 1, height: 1 }, EYES);
    const load = frameLoader(renderer, opened, shot, options);
    await load(shot.view);
    if (!options.exact) await renderer.drawable.prepareDrafts?.();
    const headset = new Headset(scope, runtime, { ...instance, ...device }, options);
    headset.stand(opened.scene, shot, opened.project);
    options.onStart?.(headset, opened);

    const times: number[] = [];
    let [frames, last] = [0, performance.now()];
    const start = last;
    // The headset is not kept waiting for a sequence's next frame: the one before it stands in.
    let loading: Promise<void> | undefined;
    try {
      while (!headset.session.isOver) {
        const isDone = frames === options.frames || !!options.signal?.aborted;
        shot.view.seconds = options.seconds ?? (last - start) / 1000;
        const hasDrawn = headset.turn(renderer, isDone ? undefined : shot.view, isDone);
        const next = (loading ??= load(shot.view).then(() => (loading = undefined)));
        const pause = headset.session.isRunning ? setImmediate() : setTimeout(IDLE_MS);
        await Promise.race([pause, next.then(() => pause)]);
        const now = performance.now();
        if (hasDrawn) times[frames++ % MOST_TIMES] = now - last;
        last = now;
      }
    } finally {
      await Promise.allSettled([loading]);
    }
    const [median, p95] = [0.5, 0.95].map((share) => rounded(quantile(times, share)));
    return {
      runtime: runtime.name,
      headset: runtime.headset,
      device: device.gpu.facts.name,
      views: EYES,
      size: sizeText(headset.size),
      depth: headset.givesDepth,
      frames,
      frameMs: frames > 0 ? { median, p95 } : null,
      periodMs: frames > 0 ? rounded(headset.periodMs) : null,
    };
  });
