// Draws the triangle wrongly and rightly, each by the stages themselves, with no window.
import type { Bitmap } from '../core/colour.ts';
import type { Scope } from '../core/scope.ts';
import { framesOf } from '../gpu/frame.ts';
import { Gpu } from '../gpu/gpu.ts';
import { copyOut, createReadBuffer } from '../gpu/read-back.ts';
import { Tracer, type RecordedCall } from '../inspector/tracer.ts';
import { recordTriangle } from '../stages/16-present.ts';
import type { Request } from '../stages/stage.ts';
import { COMPARED_SIZE, type SilentMistake } from './silent-mistakes.ts';
import { STAGES, type Context, type Made } from './stages.ts';

export interface Comparison {
  readonly wrong: Bitmap;
  readonly right: Bitmap;
}

function drawOnce(made: Made, scope: Scope, spoil?: SilentMistake['spoil']): Bitmap {
  const { offscreen, extent } = made.attachments;
  if (!offscreen) throw new Error('the stages made no image to read back');
  const gpu = new Gpu(scope, made);
  const buffer = createReadBuffer(gpu, scope, 4 * extent.width * extent.height);
  const frame = framesOf(gpu).begin();
  recordTriangle(made, frame.commands, 0, { ...offscreen, index: 0 });
  spoil?.(made);
  copyOut(frame.commands, offscreen, buffer, { x: 0, y: 0, ...extent, layer: 0 });
  frame.submit();
  frame.wait();
  return { ...extent, pixels: new Uint8Array(buffer.contents).slice() };
}

/** `calls` are those of the mistake's stage, made the wrong way. */
export async function compare(
  parent: Scope,
  device: Pick<Request, 'wantedDevice' | 'onMessage'>,
  { stage: faulty, setting, tamper, spoil }: SilentMistake,
): Promise<{ pictures: Comparison; calls: RecordedCall[] }> {
  const calls: RecordedCall[] = [];
  const draw = (isWrong: boolean) =>
    parent.during('comparison', async (scope) => {
      const tracer = new Tracer();
      const hooks = [setting, isWrong ? tamper : undefined];
      const made = { ...device, size: COMPARED_SIZE, drawsOffscreen: true } as Context & Made;
      for (const stage of STAGES.filter(({ needsWindow }) => !needsWindow)) {
        const recorder =
          isWrong && stage.name === faulty
            ? tracer.recorder((call) => calls.push(call))
            : undefined;
        Object.assign(made, await tracer.watch(() => stage.run(made, scope), ...hooks, recorder));
      }
      return tracer.watch(() => drawOnce(made, scope, isWrong ? spoil : undefined), ...hooks);
    });
  return { pictures: { wrong: await draw(true), right: await draw(false) }, calls };
}
