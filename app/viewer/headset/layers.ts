// The Layers tab's way into a headset, and the mirror of what that shows.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Failure } from '../../core/errors.ts';
import { sizeText } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import type { Loader } from '../../gpu/drawable.ts';
import { VulkanError } from '../../native/vulkan.ts';
import { XR } from '../../native/openxr.ts';
import { buttons, facts, hint, type Widgets } from '../../ui/widgets.ts';
import { IDLE_MS, type Headset } from '../../xr/headset.ts';
import { EYES } from '../../xr/runtime.ts';
import { withSheet } from '../../xr/sheet.ts';
import type { Document } from '../document.ts';
import type { LiveLayers } from '../layers/live.ts';
import type { Workspace } from '../workspace.ts';
import { DeviceChange } from './link.ts';

/** Slower than any screen, so that showing the mirror never keeps the headset waiting for that. */
const MIRROR_MS = 50;
const READOUT_MS = 1000;

const STATES: Partial<Record<number, string>> = {
  [XR.SESSION_STATE_VISIBLE]: "Behind the runtime's menu",
  [XR.SESSION_STATE_FOCUSED]: 'Showing',
};

export class HeadsetLayers implements LiveLayers {
  private running?: Promise<void>;
  private wantsExit = false;
  /** The file that has been stood in the room. */
  private stood?: string;
  private sheet?: Loader;
  /** What the newest frame showed, if it showed anything. */
  private drawn?: Document;
  private mirror?: { frame: LiveLayers['latest']; at: number; of: Document };
  private count = { frames: 0, since: performance.now(), aSecond: 0 };

  constructor(private readonly workspace: Workspace) {
    const link = workspace.headset;
    if (link.failure) workspace.say(link.failure.message, true);
    link.failure = undefined;
  }

  get isOn(): boolean {
    return !!this.workspace.headset.headset;
  }

  get latest(): LiveLayers['latest'] {
    const { headset } = this.workspace.headset;
    const { drawn, mirror } = this;
    if (!headset || !drawn || !this.canDraw(drawn)) return undefined;
    const { target } = this.workspace.renderer;
    const at = performance.now();
    if (mirror?.of === drawn && mirror.frame?.target === target && at - mirror.at < MIRROR_MS)
      return mirror.frame;
    const view = { ...headset.view, cameras: structuredClone(headset.view.cameras) };
    return (this.mirror = { frame: { target, view }, at, of: drawn }).frame;
  }

  /** The headset has a loop of its own, since its pace is not the window's. */
  update(): void {
    const { headset } = this.workspace.headset;
    if (headset) this.running ??= this.run(headset).finally(() => (this.running = undefined));
  }

  widgets(): Widgets {
    const { headset } = this.workspace.headset;
    if (!headset) return [buttons({ label: 'Show in a headset', onPress: () => this.start() })];
    const { runtime, session, size, periodMs } = headset;
    const rate = `${Number(this.count.aSecond.toPrecision(2))} a second, of ${(1000 / periodMs).toFixed(0)}`;
    return [
      buttons(
        { label: 'Stop the headset', onPress: () => (this.wantsExit = true) },
        { label: 'Put the scene back', onPress: () => (this.stood = undefined) },
      ),
      facts([
        ['Headset', runtime.headset],
        ['State', STATES[session.state] ?? 'Waiting to be put on'],
        ['Each eye', sizeText(size)],
        ['Frames', this.drawn ? rate : 'none yet'],
      ]),
      hint('Sticks move and turn. Grip to drag the scene; with both hands, to scale and turn it.'),
    ];
  }

  async leave(): Promise<void> {
    const { loading, headset: link } = this.workspace;
    if (loading.isRunningFor(this)) await loading.stop();
    if (link.headset) this.workspace.say('The headset has stopped.');
    link.disconnect();
    await this.running;
  }

  private start(): void {
    const { workspace } = this;
    try {
      workspace.headset.connect();
      workspace.fatal ??= new DeviceChange();
    } catch (error) {
      this.report(error);
    }
  }

  /** The window can go on without a runtime, but not without its device. */
  private report(error: unknown): void {
    if (error instanceof Failure && !(error instanceof VulkanError))
      this.workspace.say(error.message, true);
    else this.workspace.report(error);
  }

  private async run(headset: Headset): Promise<void> {
    const { workspace } = this;
    try {
      while (workspace.headset.headset === headset && !headset.session.isOver) {
        this.turn(headset);
        await (headset.session.isRunning ? setImmediate() : setTimeout(IDLE_MS));
      }
      if (headset.session.isOver) workspace.say('The headset has stopped.');
    } catch (error) {
      this.report(error);
    }
    this.wantsExit = false;
    this.drawn = this.mirror = this.stood = undefined;
    try {
      workspace.headset.disconnect();
    } catch (error) {
      this.report(error);
    }
  }

  private turn(headset: Headset): void {
    const { workspace, count } = this;
    const { document, renderer } = workspace;
    if (document?.flat && workspace.follow(EYES)) this.loadSheet(document);
    const ready = document && this.canDraw(document) ? document : undefined;
    if (ready && this.stood !== ready.opened.path) {
      headset.stand(ready.scene, { view: ready.view, pose: ready.orbit?.pose }, ready.project);
      this.stood = ready.opened.path;
    }
    const hasDrawn = headset.turn(renderer, ready?.view, this.wantsExit);
    this.drawn = hasDrawn ? ready : undefined;
    count.frames += Number(hasDrawn);
    const now = performance.now();
    if (now - count.since < READOUT_MS) return;
    this.count = { frames: 0, since: now, aSecond: (1000 * count.frames) / (now - count.since) };
    workspace.refresh();
  }

  private canDraw(document: Document): boolean {
    const { workspace } = this;
    if (document !== workspace.document || !workspace.follow(EYES)) return false;
    return !document.flat || workspace.renderer.loader === this.sheet;
  }

  private loadSheet({ scene, view }: Document): void {
    const { renderer, loading } = this.workspace;
    if (renderer.loader === this.sheet || loading.progress || this.wantsExit) return;
    const sheet = (this.sheet = withSheet(scene, view));
    const load = (job: Job): Promise<void> =>
      renderer.load(sheet, job, EYES).catch((error: unknown) => {
        this.wantsExit ||= !job.signal?.aborted;
        throw error;
      });
    loading.start('Painting the map on a sheet', load, this);
  }
}
