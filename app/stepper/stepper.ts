// Runs the very stages of normal start-up one at a time, on an instance of its own.
import { UnavailableError } from '../core/errors.ts';
import { isEmpty, sameSize } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import type { Scope } from '../core/scope.ts';
import { installAdvice, LAYER, lookFor } from '../gpu/requirements.ts';
import { deliverMessages, stopFaultyCalls, type DebugMessage } from '../native/debug-callback.ts';
import type { CallHook } from '../native/vulkan.ts';
import { presentStage } from '../stages/16-present.ts';
import { Engine } from '../stages/engine.ts';
import type { Facts, Request } from '../stages/stage.ts';
import { SIZE_STAGES, STAGES, StartUp, type AnyStage } from '../stages/start-up.ts';
import { MISTAKES } from './mistakes.ts';
import { record, type RecordedCall } from './recording.ts';
import { showSpecimen, type ViewFor } from './specimen.ts';

export interface StageRecord {
  readonly name: string;
  /** Set for a stage of the window's, when there is no display. */
  readonly skipped?: true;
  readonly calls: readonly RecordedCall[];
  readonly facts: Facts;
  /** What the layer said about the stage's mistake. */
  readonly messages?: readonly { readonly vuid: string; readonly text: string }[];
}

export const indexOfStage = (name: string): number =>
  STAGES.findIndex((stage) => stage.name === name);

/** Ends a mistake's run at the call that the layer refused. */
class Refused extends Error {}

export class Stepper {
  /** One for each stage that has run. */
  readonly records: StageRecord[] = [];
  /** The calls of the last move, if it went back. */
  undone: RecordedCall[] = [];
  readonly hasLayer = lookFor(LAYER) !== undefined;

  private readonly startUp: StartUp;
  private readonly engine: Engine;
  /** Set while a mistake is being made. */
  private caught?: DebugMessage[];
  private needsFrame = false;

  /** `request.onMessage` hears only of faults that nobody asked for. */
  constructor(
    scope: Scope,
    request: Request,
    private readonly viewFor: ViewFor,
  ) {
    const onMessage = (message: DebugMessage): void =>
      this.caught ? void this.caught.push(message) : request.onMessage?.(message);
    this.startUp = new StartUp(scope, {
      ...request,
      onMessage: this.hasLayer || request.onMessage ? onMessage : undefined,
    });
    this.engine = new Engine(scope, this.startUp);
  }

  get context(): StartUp['context'] {
    return this.startUp.context;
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
    return this.records.map((_, index) => this.startUp.scopeOf(STAGES[index])?.labels() ?? []);
  }

  async forward(): Promise<void> {
    const stage = STAGES[this.position];
    const calls: RecordedCall[] = [];
    if (this.startUp.skips(stage))
      this.records.push({ name: stage.name, skipped: true, calls, facts: {} });
    else {
      await record(calls, () => this.run(stage));
      this.records.push({ name: stage.name, calls, facts: stage.describe(this.context) });
    }
    this.undone = [];
  }

  private async back(): Promise<void> {
    this.records.pop();
    await record(this.undone, () => this.startUp.undo(STAGES[this.position]));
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
    await this.startUp.run([], changes);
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
    if (this.startUp.skips(stage))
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
          await this.engine.scope.during('mistake', (scope) => mistake?.use?.(this.context, scope));
        },
        tamper,
      );
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    } finally {
      this.caught = undefined;
      this.startUp.undo(stage);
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
    if (!this.hasRun('surface')) return false;
    const { window, swapchain } = this.context;
    const events = window.events.splice(0);
    for (const event of events) {
      if (event.type === 'exposed') this.needsFrame = true;
      else onInput(event);
    }
    if (events.some(({ type }) => type === 'close')) {
      await this.goTo(indexOfStage('surface'));
      onClosed();
      return true;
    }
    if (!this.hasRun('swapchain') || window.minimised || isEmpty(window.framebufferSize))
      return false;

    const isComplete = this.hasRun('present');
    const hasResized = !sameSize(window.framebufferSize, swapchain.framebuffer);
    const refits = hasResized || (isComplete && !this.engine.fitsWindow);
    if (refits) await this.refit();
    else if (isComplete && this.needsFrame) this.show();
    return refits;
  }

  private async run(stage: AnyStage): Promise<void> {
    await this.startUp.run([stage]);
    if (stage === presentStage) this.show();
  }

  private show(): void {
    this.needsFrame = !showSpecimen(this.engine, this.viewFor);
  }

  /** As a resized window does in the viewer, but only for the stages that have run. */
  private async refit(): Promise<void> {
    const stages = SIZE_STAGES.filter(({ name }) => this.hasRun(name));
    this.context.gpu.waitIdle();
    const calls = new Map(stages.map((stage) => [stage, [] as RecordedCall[]]));
    await this.startUp.run(stages, {}, (stage, work) => record(calls.get(stage)!, work));
    this.needsFrame = true;
    for (const [stage, made] of calls) {
      const facts = stage.describe(this.context);
      this.records[STAGES.indexOf(stage)] = { name: stage.name, calls: made, facts };
    }
  }
}
