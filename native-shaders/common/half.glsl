// Pairs of half floats, without packHalf2x16 and unpackHalf2x16: on some arm64 processors those
// abort lavapipe 22.3's compiler. Values below 0.00006 may become zero.

// A half is a float with a shorter exponent. Their biases differ by this factor, 2^112.
const float HALF_BIAS = 5.192296858534828e33;

vec2 unpackHalves(uint pair) {
  // The arithmetic shift keeps the sign on top; the mask clears its copies.
  ivec2 bits = (ivec2(pair << 16, pair) >> 3) & int(0x8fffe000u);
  return intBitsToFloat(bits) * HALF_BIAS;
}

// For values from 0 to 65504.
uint packHalves(vec2 values) {
  uvec2 bits = (floatBitsToUint(values * (1.0 / HALF_BIAS)) + 0x1000u) >> 13;
  return bits.x | (bits.y << 16);
}
