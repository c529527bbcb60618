// The one place where a Target's premultiplied floats become sRGB-encoded colours.
#include "../common/colour.glsl"

// In the order of CONTENTS in app/gpu/target.ts.
const uint ENCODED_COLOUR = 0, LINEAR_LIGHT = 1, INVERSE_DEPTH = 2, SPLAT_COUNT = 3;
layout(constant_id = 0) const uint CONTENTS = 0;

// From black through violet, red and amber to pale yellow, growing lighter all the way.
vec3 heat(float share) {
  vec4 along = clamp(4.0 * share - vec4(0, 1, 2, 3), 0.0, 1.0);
  vec3 colour = along.x * vec3(0.30, 0.08, 0.48);
  colour = mix(colour, vec3(0.76, 0.2, 0.36), along.y);
  colour = mix(colour, vec3(0.98, 0.58, 0.1), along.z);
  return mix(colour, vec3(1.0, 1.0, 0.75), along.w);
}

// With straight alpha. `depths` are those to show as brightest and as darkest.
vec4 shade(vec4 texel, vec2 depths) {
  float alpha = clamp(texel.a, 0.0, 1.0);
  vec3 straight = alpha > 0.0 ? texel.rgb / alpha : vec3(0.0);
  if (CONTENTS == INVERSE_DEPTH) {
    float nearness = (1.0 / max(straight.r, 1e-30) - depths.y) / (depths.x - depths.y);
    return vec4(heat(0.1 + 0.9 * clamp(nearness, 0.0, 1.0)) * alpha, 1.0);
  }
  if (CONTENTS == SPLAT_COUNT) {
    // By doublings, up to 1,024 splats.
    return vec4(heat(log2(1.0 + texel.r) / 10.0), 1.0);
  }
  straight = clamp(straight, 0.0, 1.0);
  return vec4(CONTENTS == LINEAR_LIGHT ? linearToSrgb(straight) : straight, alpha);
}
