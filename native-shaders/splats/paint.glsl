// What both rasterizers put in a pixel, for each view mode.
#include "footprint.glsl"
#include "modes.glsl"

layout(constant_id = 0) const uint MODE = 0;

vec3 colourOf(Footprint footprint) {
  if (MODE == DEPTH) return vec3(1.0 / footprint.depth);
  return MODE == OVERDRAW ? vec3(1.0) : footprint.colour;
}

// `level` is the footprint's peak at its centre, and falls to 0 at its rim.
float brightnessAt(float level, float peak) {
  return MODE == ELLIPSOIDS ? 0.35 + 0.65 * sqrt(clamp(level / peak, 0.0, 1.0)) : 1.0;
}

float alphaInside(float gaussian) {
  if (MODE == OVERDRAW) return OVERDRAW_ALPHA;
  return MODE == ELLIPSOIDS ? 1.0 : gaussian;
}
