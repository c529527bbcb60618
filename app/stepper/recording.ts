import { AsyncLocalStorage } from 'node:async_hooks';
import { describeValue, type Described } from '../native/describe-call.ts';
import { enumName, traceCalls, type CallHook } from '../native/vulkan.ts';

export interface RecordedCall {
  readonly name: string;
  readonly args: Record<string, Described>;
  /** Null for a command that has no result. */
  readonly result: string | null;
  /** The handle that it made, if any. */
  readonly made?: Described;
  readonly ms: number;
}

/** The viewer goes on drawing while a stage awaits an upload. Those calls are not the stage's. */
const recordingNow = new AsyncLocalStorage<RecordedCall[]>();

/** Runs `work`, adding each Vulkan call that it makes to `calls`. `tamper` sees them first. */
export async function record(
  calls: RecordedCall[],
  work: () => unknown,
  tamper?: CallHook,
): Promise<void> {
  const note: CallHook = (call, proceed) => {
    const start = performance.now();
    let output: unknown;
    try {
      return (output = proceed());
    } finally {
      const ms = Number((performance.now() - start).toFixed(3));
      const { name, args, result } = call;
      calls.push({
        name,
        args: describeValue(args, name) as RecordedCall['args'],
        result: result === undefined ? null : enumName('VkResult', result),
        made: typeof [output].flat()[0] === 'bigint' ? describeValue(output) : undefined,
        ms,
      });
    }
  };
  const stop = traceCalls((call, proceed) => {
    if (recordingNow.getStore() !== calls) return proceed();
    return tamper ? tamper(call, () => note(call, proceed)) : note(call, proceed);
  });
  try {
    await recordingNow.run(calls, work);
  } finally {
    stop();
  }
}
