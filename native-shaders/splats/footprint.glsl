// A splat as one view sees it: an ellipse on the screen. It is stored as two texels.
#include "../common/half.glsl"

// Without cores, drawing is spared a square root for each pixel of each splat. A draft has none:
// there a peak goes on rising with opacity, and the cap on alpha makes the middle solid.
layout(constant_id = 9) const bool HAS_CORES = true;

// At (dx, dy) from the centre, with u = (dx - shear * dy) * perWidth and v = dy * perHeight,
// alpha is LEAST_ALPHA * exp(peak - u * u - v * v). Unlike the usual inverse covariance, a sum of
// squares cannot cancel to noise along a long, thin splat.
struct Footprint {
  vec2 centre;
  float perWidth;
  float shear;
  float perHeight;
  float depth;
  vec3 colour;
  float peak;
  // For an opacity above 1: the radius of its solid core, as a share of CORE_RIM. Otherwise 0.
  float core;
};

// The reference model ignores a splat wherever its alpha is lower, and caps it at the higher.
const float LEAST_ALPHA = 1.0 / 255.0;
const float MOST_ALPHA = 0.99;

// Only the highest peak, log(255), has a core. So their sum tells both, and is stored in 16 bits.
const float PEAK_STEP = 1.0 / 8192.0;
const float MOST_PEAK = 45394.0 * PEAK_STEP, MOST_DRAFT_PEAK = 65535.0 * PEAK_STEP;

// Three standard deviations, in u and v. The falloff is squeezed between the core and this.
const float CORE_RIM = 2.1213203;

void packFootprint(Footprint footprint, out uvec4 first, out uvec4 second) {
  first = floatBitsToUint(vec4(footprint.centre, footprint.perWidth, footprint.shear));
  second = uvec4(
    floatBitsToUint(vec2(footprint.perHeight, footprint.depth)),
    packHalves(footprint.colour.rg),
    packHalves(vec2(0.0, footprint.colour.b)) | uint((footprint.peak + footprint.core) / PEAK_STEP + 0.5));
}

Footprint unpackFootprint(uvec4 first, uvec4 second) {
  vec4 shape = uintBitsToFloat(first);
  vec2 rest = uintBitsToFloat(second.xy);
  vec3 colour = vec3(unpackHalves(second.z), unpackHalves(second.w).y);
  float sum = float(int(second.w & 0xffffu)) * PEAK_STEP;
  float peak = !HAS_CORES || sum < MOST_PEAK ? sum : MOST_PEAK;
  return Footprint(shape.xy, shape.z, shape.w, rest.x, rest.y, colour, peak, sum - peak);
}
