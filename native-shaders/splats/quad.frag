#version 450
#include "footprint.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 paint;

layout(location = 0) out vec4 premultiplied;

void main() {
  float alpha = min(paint.a * exp(-0.5 * dot(offset, offset)), MOST_ALPHA);
  if (alpha < LEAST_ALPHA) alpha = 0.0;
  premultiplied = vec4(paint.rgb * alpha, alpha);
}
