#version 450
// The background with a grid on it, blended in behind a picture. app/render/grid/ sets it up.
#include "../common/colour.glsl"

layout(constant_id = 0) const bool IS_LINEAR = false;

layout(push_constant) uniform Grid {
  // Takes (uv, 1) to (x, y, 1) / depth on the plane, in the finest cells. Depth is 1 at the focus.
  mat3 toPlane;
  // sRGB-encoded, with straight alpha.
  vec4 background;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

// How much of this pixel the lines cover, fading as the cells shrink to a few pixels.
float linesAt(vec2 place, vec2 perPixel) {
  vec2 pixelsOff = abs(fract(place + 0.5) - 0.5) / perPixel;
  vec2 cover = max(1.0 - pixelsOff, 0.0);
  float cellPixels = 1.0 / max(perPixel.x, perPixel.y);
  return max(cover.x, cover.y) * smoothstep(3.0, 14.0, cellPixels) * mix(0.4, 1.0, smoothstep(30.0, 200.0, cellPixels));
}

void main() {
  vec3 hit = toPlane * vec3(uv, 1.0);
  vec2 place = hit.xy / hit.z;
  vec2 perPixel = max(vec2(length(vec2(dFdx(place.x), dFdy(place.x))), length(vec2(dFdx(place.y), dFdy(place.y)))), 1e-9);
  float cover = 0.0;
  for (float cell = 1.0; cell < 101.0; cell *= 10.0) cover = max(cover, linesAt(place / cell, perPixel / cell));
  // Past the horizon the plane is behind the eye.
  cover = hit.z > 0.0 ? 0.7 * cover * smoothstep(0.02, 0.2, hit.z) : 0.0;

  vec4 behind = vec4(background.rgb * background.a, background.a);
  vec4 colour = mix(behind, vec4(vec3(0.55), 1.0), cover);
  if (IS_LINEAR && colour.a > 0.0) colour.rgb = srgbToLinear(colour.rgb / colour.a) * colour.a;
  premultiplied = colour;
}
