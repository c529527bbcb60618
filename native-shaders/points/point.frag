#version 450

const float EDGE_DARKENING = 0.45;

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 paint;

layout(location = 0) out vec4 colour;

void main() {
  float squared = dot(offset, offset);
  if (squared > 1.0) discard;
  // Darker edges set near points off from those behind them.
  colour = vec4(paint.rgb * (1.0 - EDGE_DARKENING * paint.a * squared * squared), 1.0);
}
