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

/** By a half float's five bits of exponent: what the last of its other ten is worth. */
const HALF_STEPS = Float64Array.from({ length: 32 }, (_, exponent) =>
  exponent === 31 ? NaN : 2 ** (Math.max(exponent, 1) - 25),
);

/** Infinities come out as NaN: nothing here has a use for either. */
export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const magnitude = ((bits & 1023) + (exponent ? 1024 : 0)) * HALF_STEPS[exponent];
  return bits & 0x8000 ? -magnitude : magnitude;
}
