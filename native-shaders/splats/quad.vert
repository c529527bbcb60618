#version 450
// Wraps each footprint in the smallest rectangle that holds all of its visible part.
#extension GL_EXT_multiview : require
#include "../common/cameras.glsl"
#include "draw-command.glsl"
#include "footprint.glsl"

layout(binding = 1) readonly buffer Draw { DrawCommand draw; };
layout(binding = 2) readonly buffer Order { uint nearestFirst[]; };
layout(binding = 3) uniform usampler2DArray footprints;

// In standard deviations from the centre.
layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec4 paint;

void main() {
  uint quad = gl_InstanceIndex * QUADS_AN_INSTANCE + (gl_VertexIndex >> 2);
  bool isPadding = quad >= draw.visibleSplats;
  uint splat = nearestFirst[isPadding ? 0 : draw.visibleSplats - 1 - quad];

  ivec3 texel = footprintTexel(splat, gl_ViewIndex);
  Footprint footprint = unpackFootprint(
    texelFetch(footprints, texel, 0), texelFetch(footprints, texel + ivec3(1, 0, 0), 0));

  vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1) * 2.0 - 1.0;
  offset = corner * (isPadding ? 0.0 : reachOf(max(footprint.opacity, LEAST_ALPHA)));
  paint = vec4(footprint.colour, footprint.opacity);
  vec2 pixel = footprint.centre + offset.x * footprint.major + offset.y * minorAxis(footprint);
  gl_Position = vec4(2.0 * pixel / cameras[gl_ViewIndex].size - 1.0, 0.0, 1.0);
}
