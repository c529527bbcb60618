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

// How much of this pixel the lines cover. Large cells are bolder, and those of a few pixels fade.
float linesAt(vec2 place, vec2 perPixel) {
  vec2 cover = max(1.0 - abs(fract(place + 0.5) - 0.5) / perPixel, 0.0);
  float cellPixels = 1.0 / max(perPixel.x, perPixel.y);
  float boldness = mix(0.55, 1.0, smoothstep(30.0, 200.0, cellPixels));
  return max(cover.x, cover.y) * boldness * smoothstep(3.0, 14.0, cellPixels);
}

void main() {
  vec3 hit = toPlane * vec3(uv, 1.0);
  vec2 place = hit.xy / hit.z;
  vec2 across = dFdx(place), down = dFdy(place);
  vec2 perPixel = max(sqrt(across * across + down * down), 1e-9);
  float cover = max(linesAt(place, perPixel), linesAt(place / 10.0, perPixel / 10.0));
  cover = max(cover, linesAt(place / 100.0, perPixel / 100.0));
  // Past the horizon the plane is behind the eye.
  cover = hit.z > 0.0 ? 0.85 * cover * smoothstep(0.02, 0.2, hit.z) : 0.0;

  vec4 behind = vec4(background.rgb * background.a, background.a);
  vec4 colour = mix(behind, vec4(vec3(0.55), 1.0), cover);
  if (IS_LINEAR && colour.a > 0.0) colour.rgb = srgbToLinear(colour.rgb / colour.a) * colour.a;
  premultiplied = colour;
}
