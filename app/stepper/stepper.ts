// Runs the stages one at a time, on an instance of its own, and records their calls.
import { UnavailableError } from '../core/errors.ts';
import { isEmpty, sameSize } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import type { Scope } from '../core/scope.ts';
import { Gpu } from '../gpu/gpu.ts';
import { Presenter } from '../gpu/presenter.ts';
import { installAdvice, LAYER, lookFor } from '../gpu/requirements.ts';
import { traceHandovers, type Handover } from '../inspector/timeline.ts';
import { Tracer, type RecordedCall } from '../inspector/tracer.ts';
import { deliverMessages, stopFaultyCalls, type DebugMessage } from '../native/debug-callback.ts';
import { vkDeviceWaitIdle, type CallHook } from '../native/vulkan.ts';
import { descriptorsStage } from '../stages/13-descriptors.ts';
import type { Outcome } from '../stages/16-present.ts';
import type { Facts, HasSize, Request } from '../stages/stage.ts';
import { compare, type Comparison } from './comparison.ts';
import { loadGuest, type Guest } from './guest.ts';
import { MISTAKES, type Mistake } from './mistakes.ts';
import { SILENT_MISTAKES } from './silent-mistakes.ts';
import {
  indexOfStage,
  SIZE_STAGES,
  STAGES,
  type AnyStage,
  type Context,
  type Made,
} from './stages.ts';

/** The scene that stands for the stages' own. */
export const TRIANGLE = 'demo:triangle';

export const SPECIMEN = { title: 'vitrail specimen', size: { width: 360, height: 240 } };

export interface StageRecord {
  readonly name: string;
  /** Set for a stage of the window's, when there is no display. */
  readonly skipped?: true;
  readonly calls: readonly RecordedCall[];
  readonly facts: Facts;
}

/** A stage, run the wrong way. */
export interface MistakeRecord extends Omit<StageRecord, 'facts'> {
  readonly mistake: string;
  /** What the layer said. Left out if there is no layer to ask. */
  readonly messages?: readonly { readonly vuid: string; readonly text: string }[];
  /** For a mistake that only draws wrongly. */
  readonly pictures?: Comparison;
}

const distinct = (messages: readonly DebugMessage[]): MistakeRecord['messages'] =>
  messages
    .filter(({ id }, index) => messages.findIndex((each) => each.id === id) === index)
    .map(({ id, text }) => ({ vuid: id, text }));

/** Ends a mistake's run at the call that the layer refused. */
class Refused extends Error {}

export class Stepper {
  /** One for each stage that has run. */
  readonly records: StageRecord[] = [];
  /** The calls of the last move, if it went back. */
  undone: RecordedCall[] = [];
  readonly hasLayer = lookFor(LAYER) !== undefined;

  private request: Request & HasSize;
  private readonly tracer = new Tracer();
  private readonly results = new Map<AnyStage, { scope: Scope; output: Partial<Made> }>();
  /** Set while the layer is expected to speak. */
  private caught?: DebugMessage[];
  private lastFrame: Outcome = 'shown';

  /** `request.onMessage` hears only of faults that nobody asked for. */
  constructor(
    private readonly scope: Scope,
    request: Request & HasSize,
    readonly guest?: Guest,
  ) {
    const onMessage = (message: DebugMessage): void =>
      this.caught ? void this.caught.push(message) : request.onMessage?.(message);
    this.request = {
      ...request,
      onMessage: this.hasLayer || request.onMessage ? onMessage : undefined,
      copiesToWindow: true,
      drawsOffscreen: !!guest,
    };
  }

  get context(): Context {
    const outputs = [...this.results.values()].map(({ output }) => output);
    return Object.assign({}, this.request, ...outputs) as Context;
  }

  /** For a stage whose forerunners have all run, which is all that its own type asks. */
  private get input(): Context & Made {
    return this.context as Context & Made;
  }

  /** How many stages have run. */
  get position(): number {
    return this.records.length;
  }

  hasRun(name: string): boolean {
    return this.records.some((each) => each.name === name && !each.skipped);
  }

  /** The labels of what each stage that has run now owns. */
  objects(): string[][] {
    return this.records.map((_, index) => this.results.get(STAGES[index])?.scope.labels() ?? []);
  }

  async forward(): Promise<void> {
    const stage = STAGES[this.position];
    const skipped = { name: stage.name, skipped: true, calls: [], facts: {} } as const;
    this.records.push(this.skips(stage) ? skipped : await this.runRecorded(stage));
    this.undone = [];
  }

  async goTo(position: number): Promise<void> {
    const { drawFrame } = this.context;
    if (drawFrame && position < this.position) this.blank();
    await this.move(position);
  }

  /** Goes back to before the stage that `changes` bear on, and then runs the stages again. */
  async change(stageName: string, changes: Partial<Request>): Promise<void> {
    const { position } = this;
    await this.move(Math.min(position, indexOfStage(stageName)));
    this.request = { ...this.request, ...changes };
    await this.goTo(position);
  }

  /** Returns what the layer has to say of the reader's shaders, which is no fault of ours. */
  async useShaders(shaderCode: Request['shaderCode']): Promise<MistakeRecord['messages']> {
    return (await this.listen(() => this.change('shaders', { shaderCode })))[1];
  }

  /** Of a few frames, once every stage has run. */
  async timeline(): Promise<Handover[]> {
    const { drawFrame } = this.context;
    return drawFrame ? traceHandovers(this.tracer, drawFrame) : [];
  }

  /** Makes a mistake of either kind, and leaves every stage as it was before. */
  async makeMistake(mistake: string): Promise<MistakeRecord> {
    if (mistake in SILENT_MISTAKES) {
      const { wantedDevice, onMessage } = this.request;
      const silent = SILENT_MISTAKES[mistake];
      const [made, messages] = await this.listen(() =>
        compare(this.scope, { wantedDevice, onMessage }, silent),
      );
      return { name: silent.stage, mistake, ...made, messages: onMessage && messages };
    }
    const { stage: name, choices } = MISTAKES[mistake];
    if (!this.hasLayer)
      throw new UnavailableError(
        `a mistake needs the validation layer: ${installAdvice([LAYER]).join()}`,
      );
    if (this.skips(STAGES[indexOfStage(name)]))
      throw new UnavailableError(`the ${name} stage needs a display, and there is none`);
    const { position, request } = this;
    if (choices) await this.change('attachments', { choices: { ...request.choices, ...choices } });
    await this.move(indexOfStage(name));
    const [calls, messages] = await this.listen(() => this.runWrongly(MISTAKES[mistake]));
    // An image that could not be presented is still borrowed, so its swapchain must go.
    if (name === 'present') await this.goTo(indexOfStage('swapchain'));
    this.request = request;
    await this.goTo(position);
    this.undone = [];
    return { name, mistake, calls, messages };
  }

  /** Follows the stepper's window, and passes its input on. Returns whether any record changed. */
  async tend(onInput: (event: InputEvent) => void, onClosed: () => void): Promise<boolean> {
    const { window, swapchain, drawFrame } = this.context;
    if (!window) return false;
    const dock = this.request.windowSettings?.dock;
    if (dock) window.follow(dock);
    const events = window.events.splice(0);
    for (const event of events) {
      if (event.type !== 'exposed') onInput(event);
      else if (this.lastFrame === 'shown') this.lastFrame = 'skipped';
    }
    if (events.some(({ type }) => type === 'close')) {
      await this.goTo(indexOfStage('surface'));
      onClosed();
      return true;
    }
    if (!swapchain || window.minimised || isEmpty(window.framebufferSize)) return false;

    const hasResized = !sameSize(window.framebufferSize, swapchain.framebuffer);
    const refits = hasResized || (!!drawFrame && this.lastFrame === 'stale');
    if (refits) await this.refit();
    else if (drawFrame && this.lastFrame === 'skipped') this.lastFrame = drawFrame();
    return refits;
  }

  /** For a move that will end where it began, so that the window may keep its picture. */
  private async move(position: number): Promise<void> {
    if (position < this.position) this.undone = [];
    while (this.position > position) {
      this.records.pop();
      await this.record(this.undone, () => this.undo(STAGES[this.position]));
    }
    while (this.position < position) await this.forward();
  }

  /** A window would keep its last picture, though the stage that showed it has been undone. */
  private blank(): void {
    const { input } = this;
    const scope = this.scope.child('blank');
    try {
      new Presenter(new Gpu(scope, input), scope, input.swapchain).show({
        prepare() {},
        draw() {},
      });
    } finally {
      scope.close();
    }
  }

  private async record(
    calls: RecordedCall[],
    work: () => unknown,
    tamper?: CallHook,
  ): Promise<void> {
    await this.tracer.watch(
      work,
      tamper,
      this.tracer.recorder((call) => calls.push(call)),
    );
  }

  private async runRecorded(stage: AnyStage): Promise<StageRecord> {
    const calls: RecordedCall[] = [];
    await this.record(calls, () => this.run(stage));
    return { name: stage.name, calls, facts: this.factsOf(stage) };
  }

  /** Keeps what the layer says during `work` from the request's listener. */
  private async listen<T>(work: () => Promise<T>): Promise<[T, MistakeRecord['messages']]> {
    deliverMessages();
    const caught: DebugMessage[] = (this.caught = []);
    try {
      const result = await work();
      deliverMessages();
      return [result, distinct(caught)];
    } finally {
      this.caught = undefined;
    }
  }

  /** Runs the next stage until the layer refuses a call, and then undoes it. */
  private async runWrongly(mistake: Mistake): Promise<RecordedCall[]> {
    const stage = STAGES[this.position];
    const calls: RecordedCall[] = [];
    const wasFaulty = (): boolean => (deliverMessages(), !!this.caught?.length);
    const tamper: CallHook = (call, proceed) => {
      // What follows a refusal is only the tidying up.
      if (!this.caught) return proceed();
      stopFaultyCalls(true);
      try {
        const output = mistake.tamper ? mistake.tamper(call, proceed) : proceed();
        if (!wasFaulty()) return output;
      } catch (error) {
        if (!wasFaulty()) throw error;
      } finally {
        stopFaultyCalls(false);
      }
      this.caught = undefined;
      throw new Refused();
    };
    const work = async (): Promise<void> => {
      await this.run(stage);
      await this.scope.during('mistake', (scope) => mistake.use?.(this.input, scope));
    };
    try {
      await this.record(calls, work, tamper);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    } finally {
      this.caught = undefined;
      this.undo(stage);
    }
    return calls;
  }

  private skips(stage: AnyStage): boolean {
    return stage.needsWindow === true && !this.request.display;
  }

  private run(stage: AnyStage): Promise<void> {
    return this.scope.build(stage.name, async (scope) => {
      const output = stage.run(this.input, scope);
      // The triangle is now complete, and a file's scene is loaded beside it.
      const guest =
        stage === descriptorsStage &&
        this.guest &&
        (await loadGuest(this.guest, this.input, scope));
      this.results.set(stage, { scope, output: { ...output, ...guest } });
      this.lastFrame = output.firstFrame ?? this.lastFrame;
    });
  }

  private factsOf(stage: AnyStage): Facts {
    const loadsGuest = stage === descriptorsStage && this.guest;
    return {
      ...stage.describe(this.input),
      ...(loadsGuest && {
        "the file's scene":
          "loaded by the viewer's renderer, in the calls that follow the triangle's",
      }),
    };
  }

  /** Destroys what a stage made. Those after it must have been undone first. */
  private undo(stage: AnyStage): void {
    this.results.get(stage)?.scope.close();
    this.results.delete(stage);
  }

  /** Runs again the stages that depend on the window's size. The new swapchain needs the old. */
  private async refit(): Promise<void> {
    const stages = SIZE_STAGES.filter(({ name }) => this.hasRun(name));
    const before = stages.map((stage) => this.results.get(stage)?.scope);
    vkDeviceWaitIdle(this.input.device);
    for (const stage of stages) this.records[STAGES.indexOf(stage)] = await this.runRecorded(stage);
    for (const scope of before.reverse()) scope?.close();
  }
}
