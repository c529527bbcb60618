#version 450
// Tiled's blend modes, by the formulas of W3C's Compositing and Blending. Blend state alone cannot
// do them, so this reads a copy of what lies below and adjusts the colour that goes over it.
#extension GL_EXT_multiview : require
#include "sprite-colour.glsl"

layout(binding = 5) uniform sampler2DArray backdrop;

layout(location = 0) out vec4 premultiplied;

// In the order of BLEND_MODES in app/scene/tiles/tile-map.ts.
const int ADD = 1, MULTIPLY = 2, SCREEN = 3, OVERLAY = 4, DARKEN = 5, LIGHTEN = 6, DODGE = 7,
  BURN = 8, HARD_LIGHT = 9, SOFT_LIGHT = 10, DIFFERENCE = 11;

vec3 hardLight(vec3 below, vec3 above) {
  vec3 screened = 1.0 - 2.0 * (1.0 - below) * (1.0 - above);
  return mix(screened, 2.0 * below * above, lessThanEqual(above, vec3(0.5)));
}

vec3 softLight(vec3 below, vec3 above) {
  vec3 cubic = ((16.0 * below - 12.0) * below + 4.0) * below;
  vec3 lifted = mix(sqrt(below), cubic, lessThanEqual(below, vec3(0.25)));
  vec3 swing = mix(lifted - below, below * (1.0 - below), lessThanEqual(above, vec3(0.5)));
  return below + (2.0 * above - 1.0) * swing;
}

vec3 blend(vec3 below, vec3 above) {
  switch (blendMode) {
    case MULTIPLY: return below * above;
    case SCREEN: return below + above - below * above;
    case OVERLAY: return hardLight(above, below);
    case DARKEN: return min(below, above);
    case LIGHTEN: return max(below, above);
    case DODGE: return min(below / max(1.0 - above, 1e-6), 1.0);
    case BURN: return 1.0 - min((1.0 - below) / max(above, 1e-6), 1.0);
    case HARD_LIGHT: return hardLight(below, above);
    case SOFT_LIGHT: return softLight(below, above);
    case DIFFERENCE: return abs(below - above);
    default: return below + above - 2.0 * below * above;
  }
}

vec3 straight(vec4 colour) {
  return clamp(colour.rgb / max(colour.a, 1e-6), 0.0, 1.0);
}

void main() {
  vec4 above = spriteColour();
  vec4 below = texelFetch(backdrop, ivec3(gl_FragCoord.xy, gl_ViewIndex), 0);
  premultiplied.a = above.a;
  if (blendMode == ADD) {
    premultiplied.rgb = min(above.rgb + below.rgb, 1.0) - below.rgb * (1.0 - above.a);
  } else {
    premultiplied.rgb = mix(above.rgb, above.a * blend(straight(below), straight(above)), below.a);
  }
}
