// Who signals each fence and semaphore, and who waits for it, from the calls of a few frames.
import type { RecordedCall, Tracer } from './tracer.ts';

export type Party = 'host' | 'queue' | 'swapchain';

/** Something that one party does and another waits for. They are listed in the host's order. */
export interface Handover {
  readonly kind: 'submit' | 'fence' | 'semaphore';
  /** Of the fence or semaphore. For a submit, of the fence that will say when it is done. */
  readonly name: string;
  readonly from: Party;
  readonly to: Party;
  /** Frames count from 1. */
  readonly signalledBy: { readonly frame: number; readonly call: string };
  readonly awaitedBy: { readonly frame: number; readonly call: string };
}

/** Enough for a frame to wait for the one whose slot it takes, with another in flight. */
const FRAMES_SHOWN = 3;

type Semaphores = readonly { semaphore: string }[] | undefined;

export function handoversIn(frames: readonly (readonly RecordedCall[])[]): Handover[] {
  const handovers: Handover[] = [];
  const pending = new Map<string, Pick<Handover, 'from' | 'signalledBy'>>();
  frames.forEach((calls, index) => {
    for (const { name: call, args, result } of calls) {
      const here = { frame: index + 1, call };
      const signal = (kind: string, name: unknown, from: Party): void =>
        void pending.set(`${kind} ${name as string}`, { from, signalledBy: here });
      const wait = (kind: Handover['kind'], name: string, to: Party): void => {
        const signalled = pending.get(`${kind} ${name}`);
        pending.delete(`${kind} ${name}`);
        if (signalled) handovers.push({ kind, name, to, ...signalled, awaitedBy: here });
      };
      if (result !== 'VK_SUCCESS' && result !== 'VK_SUBOPTIMAL_KHR') continue;
      if (call === 'vkAcquireNextImageKHR') signal('semaphore', args.semaphore, 'swapchain');
      if (call === 'vkWaitForFences')
        for (const fence of args.pFences as string[]) wait('fence', fence, 'host');
      if (call === 'vkQueuePresentKHR') {
        const { pWaitSemaphores = [] } = args.pPresentInfo as { pWaitSemaphores?: string[] };
        for (const semaphore of pWaitSemaphores) wait('semaphore', semaphore, 'swapchain');
      }
      if (call !== 'vkQueueSubmit2') continue;
      signal('submit', args.fence, 'host');
      wait('submit', args.fence as string, 'queue');
      signal('fence', args.fence, 'queue');
      for (const batch of args.pSubmits as unknown as Record<string, Semaphores>[]) {
        for (const { semaphore } of batch.pWaitSemaphoreInfos ?? [])
          wait('semaphore', semaphore, 'queue');
        for (const { semaphore } of batch.pSignalSemaphoreInfos ?? [])
          signal('semaphore', semaphore, 'queue');
      }
    }
  });
  return handovers;
}

/** Really draws a few frames, one straight after another. */
export async function traceHandovers(
  tracer: Tracer,
  drawFrame: () => unknown,
): Promise<Handover[]> {
  const frames = Array.from({ length: FRAMES_SHOWN }, (): RecordedCall[] => []);
  for (const calls of frames)
    await tracer.watch(
      drawFrame,
      tracer.recorder((call) => calls.push(call)),
    );
  return handoversIn(frames);
}

/** Letters, since the numbers in the names of fences and semaphores are of slots and images. */
export const frameName = (frame: number): string => `frame ${String.fromCharCode(64 + frame)}`;

export function handoverWords({ kind, name, signalledBy, awaitedBy }: Handover): string {
  const { frame, call } = awaitedBy;
  if (kind === 'submit') return `${frameName(frame)}: ${call} hands commands to the queue`;
  const whose = signalledBy.frame === frame ? 'its' : `${frameName(signalledBy.frame)}'s`;
  return `${frameName(frame)}: ${call} waits for the ${kind} "${name}", which ${whose} ${signalledBy.call} signals`;
}
