import type { Scope } from '../core/scope.ts';
import {
  vkCmdBeginDebugUtilsLabelEXT,
  vkCmdEndDebugUtilsLabelEXT,
  type VkCommandBuffer,
  type VkSubmitInfo2,
} from '../native/vulkan.ts';
import { Recorder } from './commands.ts';
import type { Gpu } from './gpu.ts';
import { PassTimes } from './pass-times.ts';

/** The host records one frame while the device draws the one before. */
export const FRAMES_IN_FLIGHT = 2;

/** What is being drawn into, and can be left and taken up again. */
export interface Rendering {
  begin(commands: VkCommandBuffer): void;
  end(commands: VkCommandBuffer): void;
}

export interface TimeListener {
  took(milliseconds: number, slot: number): void;
}

/**
 * One frame, as named passes on the device and named steps on the host. Each lasts until the next
 * is named, since a callback for each would be garbage in every frame.
 */
export class Frame extends Recorder {
  /** How often the host has waited for the device within this frame. */
  waits = 0;
  /** Told as each pass or step starts, and with nothing as it ends. The inspector listens. */
  onPart?: (name?: string, on?: 'device' | 'host') => void;
  private readonly timer: PassTimes;
  private readonly label = { pLabelName: '' };
  private isInPass = false;
  private stepName?: string;
  private stepStart = 0;
  private work = 0;
  private readonly listeners: TimeListener[] = [];
  private listening = 0;
  private timedParts = 0;

  constructor(
    gpu: Gpu,
    scope: Scope,
    /** Which copy of per-frame data is this frame's to overwrite. */
    readonly slot: number,
  ) {
    super(gpu, scope, `frame ${slot}`);
    this.timer = new PassTimes(gpu, scope, this.commands);
  }

  override begin(): void {
    // One that failed half way was never submitted, and has no times.
    if (this.listening > 0 && !this.isRecording) this.readTimes();
    this.listening = 0;
    super.begin();
    this.timer.clear();
    this.waits = this.work = 0;
    this.isInPass = false;
    this.stepName = undefined;
  }

  /** What is recorded next gets this debug label, and is timed under it. Not inside rendering. */
  pass(name: string): void {
    const { gpu, commands, label } = this;
    this.endPart();
    this.onPart?.(name, 'device');
    label.pLabelName = name;
    if (gpu.hasDebugUtils) vkCmdBeginDebugUtilsLabelEXT(commands, label, gpu.device);
    this.timer.startPass(name);
    this.isInPass = true;
  }

  /** What the host does next is timed under this name. */
  step(name: string): void {
    this.endPart();
    this.onPart?.(name, 'host');
    this.stepName = name;
    this.stepStart = performance.now();
  }

  /** Runs the passes so far, so that the host can read or overwrite what they use. */
  waitForPasses(): void {
    this.submit();
    this.wait();
    this.timer.readPasses();
    super.begin();
    this.waits++;
    this.work = 0;
  }

  /**
   * Says that this much of `DeviceFacts.workASubmit` comes next. If that would be too much, the
   * passes so far are run first. It then returns true, and everything must be bound again.
   */
  spend(work: number, rendering?: Rendering): boolean {
    const isTooMuch = this.work > 0 && this.work + work > this.gpu.facts.workASubmit;
    if (isTooMuch) {
      const name = this.isInPass && this.label.pLabelName;
      rendering?.end(this.commands);
      this.waitForPasses();
      if (name) this.pass(name);
      rendering?.begin(this.commands);
    }
    this.work += work;
    return isTooMuch;
  }

  override submit(batches?: readonly VkSubmitInfo2[]): void {
    this.endPart();
    super.submit(batches);
  }

  /** Tells how long all that has been recorded so far took, once that is known with no waiting. */
  whenTimed(listener: TimeListener): void {
    this.endPart();
    this.listeners[this.listening++] = listener;
    this.timedParts = this.timer.parts;
  }

  /** Milliseconds by name, in order. The frame must have been submitted; this waits for it. */
  times(): Record<string, number> {
    this.readTimes();
    return this.timer.totals();
  }

  private readTimes(): void {
    this.wait();
    this.timer.readPasses();
    while (this.listening > 0)
      this.listeners[--this.listening].took(this.timer.totalOf(this.timedParts), this.slot);
  }

  private endPart(): void {
    const { gpu, timer, stepName } = this;
    if (stepName) timer.addStep(stepName, performance.now() - this.stepStart);
    if (this.isInPass) timer.endPass();
    if (this.isInPass && gpu.hasDebugUtils) vkCmdEndDebugUtilsLabelEXT(this.commands, gpu.device);
    this.onPart?.();
    this.isInPass = false;
    this.stepName = undefined;
  }
}

/** A device's frames, which take turns. */
export class Frames {
  readonly all: readonly Frame[];
  private count = 0;

  constructor(gpu: Gpu, scope: Scope) {
    this.all = Array.from({ length: FRAMES_IN_FLIGHT }, (_, slot) => new Frame(gpu, scope, slot));
  }

  /** Waits for the frame before last, whose slot it takes. */
  begin(): Frame {
    const frame = this.all[this.count++ % FRAMES_IN_FLIGHT];
    frame.begin();
    return frame;
  }
}

export const framesOf = (gpu: Gpu): Frames => gpu.cached(Frames, (scope) => new Frames(gpu, scope));
