#version 450
#include "paint.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 colourAndPeak;
layout(location = 2) flat in float core;

layout(location = 0) out vec4 premultiplied;

void main() {
  vec4 squared = vec4(dot(uv, uv));
  vec4 level = colourAndPeak.a - (HAS_CORES ? pastCore(squared, core, CORE_RIM) : squared);
  float alpha = level.x > 0.0 ? alphaInside(min(LEAST_ALPHA * exp(level), MOST_ALPHA)).x : 0.0;
  premultiplied = vec4(colourAndPeak.rgb * brightnessAt(level, colourAndPeak.a).x, HIDES ? 1.0 : 0.0) * alpha;
}
