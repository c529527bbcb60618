#version 450
// One cell of a comparison: a layer as it is, or two layers mixed so as to show how they differ.
#include "../output/shading.glsl"

// In the order of MIXES in app/render/layers/comparer.ts.
const uint FIRST = 0, SECOND = 1, ANAGLYPH = 2, WIPE = 3, DIFFERENCE = 4, DISPARITY = 5,
  DIFFERENCE_SCALE = 6, DISPARITY_SCALE = 7;
layout(constant_id = 1) const uint MIX = 0;
layout(constant_id = 2) const bool ALIGNED = false;

layout(binding = 0) uniform sampler2DArray first;
layout(binding = 1) uniform sampler2DArray second;

layout(push_constant) uniform Cell {
  vec2 depths;
  vec2 layers;
  // The wipe's place, or the 8-bit difference that is hottest.
  float amount;
  // For DISPARITY, `second` holds inverse depths, which these turn into degrees.
  float fixation, degreesPerUnit;
  // The corner and side of the part of the layers to show.
  vec3 zoom;
  // For ALIGNED: the rows of a homography from the first's pixels to the second's.
  vec3 toSecondX, toSecondY, toSecondW;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

const float COMFORTABLE_DEGREES = 1.0;
const vec3 LUMA = vec3(0.299, 0.587, 0.114);

// Orange is nearer than the point that the eyes rest on, and blue farther. Stripes mark too much.
vec3 disparityColour(float degrees) {
  float share = abs(degrees) / COMFORTABLE_DEGREES;
  vec3 hue = degrees > 0.0 ? vec3(1.0, 0.6, 0.2) : vec3(0.3, 0.6, 1.0);
  if (share <= 1.0) return mix(vec3(0.85), hue, share);
  return mod(gl_FragCoord.x + gl_FragCoord.y, 12.0) < 6.0 ? hue : vec3(0.85, 0.1, 0.25);
}

// Vulkan does not promise that a sampler can filter full floats.
vec4 secondBetweenTexels(vec2 pixel, vec2 size) {
  vec2 corner = floor(pixel - 0.5) + 0.5, share = pixel - corner;
  vec4 texels[4];
  for (int i = 0; i < 4; i++)
    texels[i] = textureLod(second, vec3((corner + vec2(i & 1, i >> 1)) / size, layers.y), 0.0);
  return mix(mix(texels[0], texels[1], share.x), mix(texels[2], texels[3], share.x), share.y);
}

void main() {
  vec2 at = zoom.xy + zoom.z * uv, size = textureSize(first, 0).xy;
  vec4 a = shade(textureLod(first, vec3(at, layers.x), 0.0), depths);
  vec4 secondTexel;
  if (ALIGNED) {
    vec3 pixel = vec3(at * size, 1.0);
    float w = dot(toSecondW, pixel);
    vec2 there = vec2(dot(toSecondX, pixel), dot(toSecondY, pixel)) / w;
    // What the second eye cannot see is hatched, and grey.
    if (w <= 0.0 || there != clamp(there, vec2(0.0), size)) {
      bool isOnLine = fract((gl_FragCoord.x + gl_FragCoord.y) / max(12.0, size.y / 48.0)) < 0.25;
      premultiplied = vec4(vec3((isOnLine ? 0.22 : 0.1) + 0.3 * a.a * dot(a.rgb, LUMA)), 1.0);
      return;
    }
    secondTexel = secondBetweenTexels(there, size);
  } else {
    secondTexel = textureLod(second, vec3(at, layers.y), 0.0);
  }
  vec4 b = shade(secondTexel, depths);
  vec4 steps = abs(round(255.0 * a) - round(255.0 * b));
  a.rgb *= a.a;
  b.rgb *= b.a;

  premultiplied = MIX == SECOND ? b : a;
  // Red as brightness alone, since a red thing would be black to the other eye.
  if (MIX == ANAGLYPH) premultiplied = vec4(dot(a.rgb, LUMA), b.gb, 1.0);
  if (MIX == WIPE) {
    float pixelsPast = (uv.x - amount) * size.x;
    premultiplied = abs(pixelsPast) < 1.0 ? vec4(1.0) : pixelsPast < 0.0 ? a : b;
  }
  if (MIX == DIFFERENCE) {
    float most = max(max(steps.r, steps.g), max(steps.b, steps.a));
    premultiplied = vec4(heat(most / amount), 1.0);
  }
  if (MIX == DISPARITY) {
    float degrees = degreesPerUnit * (secondTexel.r / max(secondTexel.a, 1e-6) - fixation);
    vec3 colour = disparityColour(degrees) * (0.55 + 0.45 * dot(a.rgb, LUMA));
    premultiplied = vec4(colour * clamp(secondTexel.a, 0.0, 1.0), 1.0);
  }
  if (MIX == DIFFERENCE_SCALE) premultiplied = vec4(heat(uv.x), 1.0);
  if (MIX == DISPARITY_SCALE) premultiplied = vec4(disparityColour(4.0 * uv.x - 2.0), 1.0);
}
