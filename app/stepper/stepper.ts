// Runs the stages one at a time, on an instance of its own, and records their calls.
import { UnavailableError } from '../core/errors.ts';
import { isEmpty, sameSize } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import type { Scope } from '../core/scope.ts';
import { installAdvice, LAYER, lookFor } from '../gpu/requirements.ts';
import { deliverMessages, stopFaultyCalls, type DebugMessage } from '../native/debug-callback.ts';
import { vkDeviceWaitIdle, type CallHook } from '../native/vulkan.ts';
import { descriptorsStage } from '../stages/13-descriptors.ts';
import type { Outcome } from '../stages/16-present.ts';
import type { Facts, HasSize, Request } from '../stages/stage.ts';
import { loadGuest, type Guest } from './guest.ts';
import { MISTAKES } from './mistakes.ts';
import { record, type RecordedCall } from './recording.ts';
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
  /** What the layer said about the stage's mistake. */
  readonly messages?: readonly { readonly vuid: string; readonly text: string }[];
}

/** Ends a mistake's run at the call that the layer refused. */
class Refused extends Error {}

export class Stepper {
  /** One for each stage that has run. */
  readonly records: StageRecord[] = [];
  /** The calls of the last move, if it went back. */
  undone: RecordedCall[] = [];
  readonly hasLayer = lookFor(LAYER) !== undefined;

  private request: Request & HasSize;
  private readonly results = new Map<AnyStage, { scope: Scope; output: Partial<Made> }>();
  /** Set while a mistake is being made. */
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
      showsScene: !!guest,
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
    const calls: RecordedCall[] = [];
    if (this.skips(stage)) this.records.push({ name: stage.name, skipped: true, calls, facts: {} });
    else {
      await record(calls, () => this.run(stage));
      this.records.push({ name: stage.name, calls, facts: this.factsOf(stage) });
    }
    this.undone = [];
  }

  private async back(): Promise<void> {
    this.records.pop();
    await record(this.undone, () => this.undo(STAGES[this.position]));
  }

  async goTo(position: number): Promise<void> {
    if (position < this.position) this.undone = [];
    while (this.position > position) await this.back();
    while (this.position < position) await this.forward();
  }

  /** Goes back to before the stage that `changes` bear on, and then runs the stages again. */
  async change(stageName: string, changes: Partial<Request>): Promise<void> {
    const { position } = this;
    await this.goTo(Math.min(position, indexOfStage(stageName)));
    this.request = { ...this.request, ...changes };
    await this.goTo(position);
  }

  /** Makes a stage's mistake, and leaves every stage as it was before. */
  async makeMistake(name: string): Promise<StageRecord> {
    const [index, mistake] = [indexOfStage(name), MISTAKES[name]];
    const stage = STAGES[index];
    if (!this.hasLayer)
      throw new UnavailableError(
        `a mistake needs the validation layer: ${installAdvice([LAYER]).join()}`,
      );
    if (this.skips(stage))
      throw new UnavailableError(`the ${name} stage needs a display, and there is none`);
    const { position } = this;
    await this.goTo(index);

    const calls: RecordedCall[] = [];
    deliverMessages();
    const caught: DebugMessage[] = (this.caught = []);
    const tamper: CallHook = (call, proceed) => {
      // What follows a refusal is only the tidying up.
      if (!this.caught) return proceed();
      const wasFaulty = (): boolean => (deliverMessages(), caught.length > 0);
      stopFaultyCalls(true);
      try {
        const output = mistake?.tamper ? mistake.tamper(call, proceed) : proceed();
        if (!wasFaulty()) return output;
      } catch (error) {
        if (!wasFaulty()) throw error;
      } finally {
        stopFaultyCalls(false);
      }
      this.caught = undefined;
      throw new Refused();
    };
    try {
      await record(
        calls,
        async () => {
          await this.run(stage);
          await this.scope.during('mistake', (scope) => mistake?.use?.(this.input, scope));
        },
        tamper,
      );
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    } finally {
      this.caught = undefined;
      this.undo(stage);
    }
    // An image that could not be presented is still borrowed, so its swapchain must go.
    if (name === 'present') await this.goTo(indexOfStage('swapchain'));
    await this.goTo(position);
    const distinct = caught.filter(({ id }, i) => caught.findIndex((each) => each.id === id) === i);
    return {
      name,
      calls,
      facts: {},
      messages: distinct.map(({ id, text }) => ({ vuid: id, text })),
    };
  }

  /** Follows the stepper's window, and passes its input on. Returns whether any record changed. */
  async tend(onInput: (event: InputEvent) => void, onClosed: () => void): Promise<boolean> {
    const { window, swapchain, drawFrame } = this.context;
    if (!window) return false;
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
    for (const stage of stages) {
      const calls: RecordedCall[] = [];
      await record(calls, () => this.run(stage));
      this.records[STAGES.indexOf(stage)] = { name: stage.name, calls, facts: this.factsOf(stage) };
    }
    for (const scope of before.reverse()) scope?.close();
  }
}
