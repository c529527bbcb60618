// IEEE half floats. Node 20 has no Float16Array.

const asFloat = new Float32Array(1);
const asBits = new Uint32Array(asFloat.buffer);

/** The nearest half, as its bits. Values too large for one become the largest. */
export function toHalf(value: number): number {
  asFloat[0] = value;
  const sign = (asBits[0] >>> 16) & 0x8000;
  const magnitude = asBits[0] & 0x7fffffff;
  const SMALLEST_NORMAL = 0x38800000;
  if (magnitude < SMALLEST_NORMAL) return sign | (Math.abs(value) * 2 ** 24 + 0.5);
  const EXPONENT_BIAS_CHANGE = 0x38000000;
  return sign | Math.min((magnitude - EXPONENT_BIAS_CHANGE + 0x1000) >>> 13, 0x7bff);
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 0x400;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}
