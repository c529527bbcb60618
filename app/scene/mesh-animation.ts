// The value of an animation channel at a time, by glTF's three rules.
import { quat } from 'gl-matrix';
import type { Channel } from './mesh.ts';

/** The last key at or before `seconds`, or the first if there is none. */
function keyBefore(times: Float32Array, seconds: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= seconds) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A Hermite spline. Tangents are stored per second, so they are scaled by the key's `span`. */
function cubic(values: Float32Array, key: number, t: number, span: number, out: number[]): void {
  const width = out.length;
  const start = (3 * key + 1) * width;
  const end = start + 3 * width;
  const endShare = t * t * (3 - 2 * t);
  const leavingShare = span * t * (1 - t) ** 2;
  const arrivingShare = span * t * t * (t - 1);
  for (let i = 0; i < width; i++) {
    out[i] =
      (1 - endShare) * values[start + i] +
      leavingShare * values[start + width + i] +
      arrivingShare * values[end - width + i] +
      endShare * values[end + i];
  }
}

function copyValue(values: Float32Array, index: number, out: number[]): void {
  for (let i = 0; i < out.length; i++) out[i] = values[index * out.length + i];
}

const nextRotation = [0, 0, 0, 1];

/** Writes the channel's value into `out`, which has the length of one value. */
export function sampleChannel(channel: Channel, seconds: number, out: number[]): void {
  const { times, values, interpolation, property } = channel;
  const key = keyBefore(times, seconds);
  const isHeld = interpolation === 'step' || key === times.length - 1 || seconds <= times[key];
  copyValue(values, interpolation === 'cubic' ? 3 * key + 1 : key, out);

  if (!isHeld) {
    const span = times[key + 1] - times[key];
    const t = (seconds - times[key]) / span;
    if (interpolation === 'cubic') cubic(values, key, t, span, out);
    else if (property === 'rotation') {
      copyValue(values, key + 1, nextRotation);
      quat.slerp(out, out, nextRotation, t);
    } else {
      const next = (key + 1) * out.length;
      for (let i = 0; i < out.length; i++) out[i] += t * (values[next + i] - out[i]);
    }
  }
  if (property === 'rotation') quat.normalize(out, out);
}
