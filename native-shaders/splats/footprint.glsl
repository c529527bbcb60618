// A splat as one view sees it: an ellipse on the screen. It is stored as two texels.
#include "../common/half.glsl"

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
};

// The reference model ignores a splat wherever its alpha is lower, and caps it at the higher.
const float LEAST_ALPHA = 1.0 / 255.0;
const float MOST_ALPHA = 0.99;

// A peak is at most log(255), and is stored in 16 bits.
const float PEAK_STEP = 1.0 / 8192.0;

void packFootprint(Footprint footprint, out uvec4 first, out uvec4 second) {
  first = floatBitsToUint(vec4(footprint.centre, footprint.perWidth, footprint.shear));
  second = uvec4(
    floatBitsToUint(vec2(footprint.perHeight, footprint.depth)),
    packHalves(footprint.colour.rg),
    packHalves(vec2(0.0, footprint.colour.b)) | uint(footprint.peak / PEAK_STEP + 0.5));
}

Footprint unpackFootprint(uvec4 first, uvec4 second) {
  vec4 shape = uintBitsToFloat(first);
  vec2 rest = uintBitsToFloat(second.xy);
  vec3 colour = vec3(unpackHalves(second.z), unpackHalves(second.w).y);
  float peak = float(int(second.w & 0xffffu)) * PEAK_STEP;
  return Footprint(shape.xy, shape.z, shape.w, rest.x, rest.y, colour, peak);
}
