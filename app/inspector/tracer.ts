// Watches the calls of one device, apart from those of the window that shows them.
import { AsyncLocalStorage } from 'node:async_hooks';
import { describeValue, type Described } from '../native/describe-call.ts';
import { OUTPUT_TYPES } from '../native/generated/members.ts';
import { enumName, traceCalls, type CallHook } from '../native/vulkan.ts';
import { Ledger } from './ledger.ts';
import { Summariser } from './summaries.ts';

export interface RecordedCall {
  readonly name: string;
  readonly args: Record<string, Described>;
  /** One line, for a call that can be put more shortly than its arguments put it. */
  readonly summary: string;
  /** Null for a command that has no result. */
  readonly result: string | null;
  /** The handle that it made, if any. */
  readonly made?: Described;
  /** Whatever else the driver answered. */
  readonly output?: Described;
  readonly ms: number;
}

/** The viewer goes on drawing while watched work awaits an upload. Those calls are not the work's. */
const watchedNow = new AsyncLocalStorage<CallHook>();

export class Tracer {
  readonly ledger = new Ledger();

  /** Runs `work`, keeping the ledger of its calls. Each passes through `hooks`, first to last. */
  async watch<T>(work: () => T | Promise<T>, ...hooks: (CallHook | undefined)[]): Promise<T> {
    const keepLedger: CallHook = (call, proceed) => {
      const output = proceed();
      this.ledger.note(call, output);
      return output;
    };
    const chain = hooks.reduceRight<CallHook>(
      (inner, hook) => (hook ? (call, proceed) => hook(call, () => inner(call, proceed)) : inner),
      keepLedger,
    );
    const stop = traceCalls((call, proceed) =>
      watchedNow.getStore() === chain ? chain(call, proceed) : proceed(),
    );
    try {
      return await watchedNow.run(chain, work);
    } finally {
      stop();
    }
  }

  /** A hook that describes each call, whether it succeeds or not. */
  recorder(onCall: (recorded: RecordedCall) => void): CallHook {
    const { ledger } = this;
    const summariser = new Summariser(ledger);
    return (call, proceed) => {
      const { name } = call;
      const args = ledger.describe(call.args, name) as RecordedCall['args'];
      const summary = summariser.summarise(call);
      const start = performance.now();
      let output: unknown;
      try {
        return (output = proceed());
      } finally {
        const ms = Number((performance.now() - start).toFixed(3));
        const result = call.result === undefined ? null : enumName('VkResult', call.result);
        onCall({ name, args, summary, result, ...this.answerOf(name, output, call.result), ms });
      }
    };
  }

  private answerOf(
    name: string,
    output: unknown,
    result?: number,
  ): Pick<RecordedCall, 'made' | 'output'> {
    // A command with no output returns its result.
    if (output === undefined || (output === result && !OUTPUT_TYPES[name])) return {};
    if (typeof [output].flat()[0] === 'bigint') return { made: describeValue(output) };
    const value = typeof output === 'object' && output && 'value' in output ? output.value : output;
    if (name === 'vkEnumerateInstanceVersion')
      return { output: describeValue({ apiVersion: value }) };
    return { output: this.ledger.describe(value, OUTPUT_TYPES[name]) };
  }
}
