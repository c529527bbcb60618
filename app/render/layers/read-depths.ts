import { fromHalf } from '../../core/half.ts';
import type { Scope } from '../../core/scope.ts';
import { Uses } from '../../gpu/barriers.ts';
import { framesOf } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { texelBytes } from '../../gpu/image.ts';
import { copyOut, createReadBuffer } from '../../gpu/read-back.ts';
import type { Target } from '../../gpu/target.ts';

/** Less coverage than this is a haze, not a surface. */
const LEAST_COVERAGE = 0.3;

/** From a target drawn in the `depth` mode: z for each pixel of each layer, or Infinity for nothing. */
export function readDepths(gpu: Gpu, scope: Scope, target: Target): Float32Array[] {
  const { size, colour, format } = target;
  const [count, bytes] = [size.width * size.height, texelBytes(format.colour)];
  const buffer = createReadBuffer(gpu, scope, count * bytes);
  const stored =
    bytes === 16 ? new Float32Array(buffer.contents) : new Uint16Array(buffer.contents);
  const valueAt = (i: number): number => (bytes === 16 ? stored[i] : fromHalf(stored[i]));
  return Array.from({ length: target.layers }, (_, layer) => {
    const frame = framesOf(gpu).begin();
    frame.pass('read-back');
    colour.useAs(frame.commands, Uses.copySource);
    copyOut(frame.commands, colour.image, buffer, { x: 0, y: 0, layer, ...size });
    target.finish(frame.commands);
    frame.submit();
    frame.wait();
    return new Float32Array(count).map((_, i) => {
      const coverage = valueAt(4 * i + 3);
      return coverage >= LEAST_COVERAGE ? coverage / valueAt(4 * i) : Infinity;
    });
  });
}
