// What both rasterizers put in a pixel, for each view mode. The tile rasterizer asks for four
// pixels at a time.
#include "footprint.glsl"
#include "modes.glsl"

layout(constant_id = 0) const uint MODE = 0;

// The squared distance from the centre at which a plain splat has the same alpha. `rim` is
// CORE_RIM in the same units.
vec4 pastCore(vec4 squared, float core, float rim) {
  vec4 past = max(sqrt(squared) - core * rim, 0.0) * (1.0 / (1.0 - core));
  return past * past;
}

vec3 colourOf(Footprint footprint) {
  if (MODE == DEPTH) return vec3(1.0 / footprint.depth);
  return MODE == OVERDRAW ? vec3(1.0) : footprint.colour;
}

// `level` is the footprint's peak at its centre, and falls to 0 at its rim.
vec4 brightnessAt(vec4 level, float peak) {
  return MODE == ELLIPSOIDS ? 0.35 + 0.65 * sqrt(clamp(level / peak, 0.0, 1.0)) : vec4(1.0);
}

vec4 alphaInside(vec4 gaussian) {
  return MODE == ELLIPSOIDS || MODE == OVERDRAW ? vec4(1.0) : gaussian;
}

// For overdraw a splat adds 1 and hides nothing. Even half floats count exactly up to 2,048.
const bool HIDES = MODE != OVERDRAW;
