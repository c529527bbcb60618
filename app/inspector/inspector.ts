// One frame of any scene, from the calls that its renderer really makes, on a device of its own.
import type { Size } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import { recordScene, type Loader } from '../gpu/drawable.ts';
import { Presenter } from '../gpu/presenter.ts';
import { Renderer } from '../gpu/renderer.ts';
import type { Described } from '../native/describe-call.ts';
import { VK, type Call, type CallHook } from '../native/vulkan.ts';
import { surfaceStage } from '../stages/03-surface.ts';
import { swapchainStage } from '../stages/06-swapchain.ts';
import type { Request } from '../stages/stage.ts';
import { startDevice, startInstance } from '../stages/start-device.ts';
import { BoundState, isAction, type DrawState } from './bound-state.ts';
import { sightAfter, type Sight } from './sights.ts';
import { allowCopies, Snapshotter, type Snapshot } from './snapshot.ts';
import { traceHandovers, type Handover } from './timeline.ts';
import { Tracer, type RecordedCall } from './tracer.ts';

export interface Command extends Partial<DrawState> {
  /** From 0, through the whole frame. */
  readonly index: number;
  readonly name: string;
  readonly args: Record<string, Described>;
  readonly summary: string;
}

export interface Part {
  readonly name: string;
  readonly on: 'device' | 'host';
  /** Of all the parts with this name. Left out for the calls around the frame's own parts. */
  ms?: number;
  readonly commands: Command[];
}

export interface Subject {
  readonly loader: Loader;
  readonly size: Size;
  /** The target has a layer for each of its cameras. */
  readonly view: View;
}

/** These only measure and label the frame. How many waits time out is a matter of chance. */
const isNoise = ({ name, result }: RecordedCall): boolean =>
  /DebugUtils|Query|Timestamp/.test(name) || result === 'VK_TIMEOUT';

/** Nobody sees this window. MAILBOX keeps a compositor from holding its frames back for that. */
const UNSEEN = {
  size: { width: 64, height: 64 },
  windowSettings: { isHidden: true },
  choices: { presentMode: VK.PRESENT_MODE_MAILBOX_KHR },
};

export class Inspector {
  readonly passes: Part[] = [];
  readonly commands: Command[] = [];
  /** By command: what there is to see after it. */
  private readonly sights: (Sight | undefined)[] = [];
  private snapshotter?: Snapshotter;
  private last?: { wanted: Sight; snapshot: Snapshot };

  private constructor(
    private readonly tracer: Tracer,
    private readonly renderer: Renderer,
    readonly subject: Subject,
    private readonly presenter?: Presenter,
  ) {}

  /** With a display, the timeline has a swapchain's semaphores as well as the fences. */
  static async open(
    scope: Scope,
    request: Request,
    subject: Subject,
    job?: Job,
  ): Promise<Inspector> {
    const tracer = new Tracer();
    const inspector = await tracer.watch(async () => {
      const instance = startInstance(scope, request);
      const surface = request.display && surfaceStage.run({ ...instance, ...UNSEEN }, scope);
      const { gpu, ...device } = startDevice(scope, request, { ...instance, ...surface });
      const window =
        surface && swapchainStage.run({ ...UNSEEN, ...surface, ...device, objects: gpu }, scope);
      const presenter = window && new Presenter(gpu, scope, window.swapchain);
      const renderer = new Renderer(gpu, scope, subject.size, subject.view.cameras.length);
      await renderer.load(subject.loader, job);
      // The first frame in each slot also makes pipelines and writes descriptors.
      for (let warm = renderer.frames.all.length; warm > 0; warm--)
        renderer.render(subject.view).wait();
      return new Inspector(tracer, renderer, subject, presenter);
    }, allowCopies);
    await inspector.record();
    return inspector;
  }

  /** Draws the frame again, to see the attachments as they are after one command. */
  async after(index: number): Promise<Snapshot> {
    const { tracer, renderer, subject } = this;
    const wanted = this.sights[index];
    if (!wanted) return {};
    if (this.last?.wanted !== wanted) {
      const create = () =>
        renderer.scope.buildNow('snapshots', (scope) => new Snapshotter(renderer, scope));
      const snapshotter = (this.snapshotter ??= await tracer.watch(create, allowCopies));
      await tracer.watch(() => renderer.render(subject.view).wait(), snapshotter.hook(wanted));
      this.last = { wanted, snapshot: await tracer.watch(() => snapshotter.read(wanted)) };
    }
    return this.last.snapshot;
  }

  /** Whether this command may have changed the picture or its depth. */
  changesTarget(index: number): boolean {
    return this.sights[index] !== this.sights[index - 1];
  }

  async timeline(): Promise<Handover[]> {
    const {
      renderer,
      presenter,
      subject: { view },
    } = this;
    const { drawable, target, gpu } = renderer;
    const draw = () =>
      presenter
        ? presenter.show({
            prepare: (frame) => recordScene(frame, drawable, view, target),
            draw: (frame, output) =>
              output.show(frame, target, 0, { x: 0, y: 0, ...output.images.size }),
          })
        : renderer.render(view);
    const handovers = await traceHandovers(this.tracer, draw);
    gpu.queue.waitFor(gpu.queue.submitted);
    return handovers;
  }

  private async record(): Promise<void> {
    const { tracer, renderer, passes } = this;
    const bound = new BoundState(tracer.ledger);
    let part: Part | undefined;
    const start = (name: string, on: Part['on']): Part => {
      passes.push((part = { name, on, commands: [] }));
      return part;
    };
    let current: Call;
    const keepCall: CallHook = (call, proceed) => ((current = call), proceed());
    let actions = 0;
    const recorder = tracer.recorder((recorded) => {
      if (isNoise(recorded)) return;
      const { name, args, summary } = recorded;
      bound.note(current, summary);
      const command = {
        index: this.commands.length,
        name,
        args,
        summary,
        ...bound.stateFor(current),
      };
      (part ?? start(passes.length ? 'submit' : 'begin', 'host')).commands.push(command);
      this.commands.push(command);
      const before = this.sights.at(-1);
      this.sights.push(
        isAction(name)
          ? sightAfter(before, ++actions, bound.writtenBy(current), renderer.target, tracer.ledger)
          : before,
      );
    });

    for (const frame of renderer.frames.all)
      frame.onPart = (name, on = 'host') => void (part = name ? start(name, on) : undefined);
    await tracer
      .watch(() => renderer.render(this.subject.view), keepCall, recorder)
      .finally(() => {
        for (const frame of renderer.frames.all) frame.onPart = undefined;
      });
    // Timed on another frame, since describing each call slows the host's steps.
    const times: Partial<Record<string, number>> = await tracer.watch(() =>
      renderer.render(this.subject.view).times(),
    );
    for (const each of passes) each.ms = times[each.name];
  }
}
