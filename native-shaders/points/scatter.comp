#version 450
// Runs twice over the listed clusters: to find how near each pixel's nearest point is, and then which point
// that is. One atomic of 64 bits could do both, but not every device has them. Both rounds use
// one pipeline, so that they round alike.
#include "../common/dispatch.glsl"
#include "disc.glsl"

layout(local_size_x = CLUSTER) in;

layout(binding = 2, r32ui) uniform uimage2DArray nearness;
layout(binding = 3, r32ui) uniform uimage2DArray owners;

void main() {
  if (groupIndex() >= clusterCount) return;
  uint number = (firstCluster + groupIndex()) * CLUSTER + gl_LocalInvocationIndex;
  Point point = pointAt(number);
  Camera camera = cameras[layer];
  Disc disc = discOf(camera, point);
  if (!point.isOnPage || !isInCrop(crop, point.position) || disc.z < camera.near) return;
  if (HAS_STATES && (stateOf(point) & LEFT_OUT) != 0) return;

  // Positive floats are ordered as their bits are, so the nearest has the greatest complement.
  uint own = ~floatBitsToUint(disc.z);
  vec2 centre = disc.centre - 0.5;
  ivec2 first = ivec2(clamp(ceil(centre - disc.radius), vec2(0.0), camera.size));
  ivec2 last = ivec2(clamp(floor(centre + disc.radius), vec2(-1.0), camera.size - 1.0));
  for (int y = first.y; y <= last.y; y++) {
    for (int x = first.x; x <= last.x; x++) {
      vec2 offset = vec2(x, y) - centre;
      ivec3 pixel = ivec3(x, y, 0);
      // A load is cheaper than an atomic, and a stale value only costs one that was not needed.
      uint nearest = imageLoad(nearness, pixel).x;
      if (dot(offset, offset) > disc.radius * disc.radius || own < nearest) continue;
      // Owners are numbered from 1, so that 0 can mean none.
      if (findsOwners) imageAtomicMax(owners, pixel, number + 1);
      else imageAtomicMax(nearness, pixel, own);
    }
  }
}
