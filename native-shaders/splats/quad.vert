#version 450
// Wraps each footprint in a parallelogram that just holds its visible part.
#extension GL_EXT_multiview : require
#include "../common/cameras.glsl"
#include "drawn-quads.glsl"
#include "paint.glsl"

layout(push_constant) uniform Slice {
  uint slotsAView;
  // 0 when all views share one order.
  uint orderAView;
  uint firstQuad;
  uint endQuad;
};

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 colourAndPeak;
layout(location = 2) flat out float core;

void main() {
  uint quad = firstQuad + gl_InstanceIndex * QUADS_AN_INSTANCE + (gl_VertexIndex >> 2);
  bool isPadding = quad >= min(endQuad, draw.visibleSplats);
  Footprint footprint = footprintOf(quad, gl_ViewIndex * orderAView, gl_ViewIndex * slotsAView);

  vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1) * 2.0 - 1.0;
  uv = corner * sqrt(footprint.peak);
  colourAndPeak = vec4(colourOf(footprint), footprint.peak);
  core = footprint.core;
  float down = uv.y / footprint.perHeight;
  vec2 pixel = footprint.centre + vec2(uv.x / footprint.perWidth + footprint.shear * down, down);
  Camera camera = cameras[gl_ViewIndex];
  gl_Position = vec4(2.0 * pixel / camera.size - 1.0, camera.near / footprint.depth, 1.0);
  if (isPadding || footprint.peak == 0.0) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
