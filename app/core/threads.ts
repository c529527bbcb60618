// For threads that work while frames are being drawn.
import { constants, setPriority } from 'node:os';

/** Only on Linux does a priority belong to the thread, and not to its whole process. */
export function yieldToFrames(): void {
  if (process.platform !== 'linux') return;
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL / 2);
  } catch {
    // It is lower than that already.
  }
}

/** The memory of all the typed arrays in a message, to hand over without a copy. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return value && typeof value === 'object' ? Object.values(value).flatMap(buffersIn) : [];
}
