#version 450
// Culls each splat of one page, and gives the survivors a footprint, a colour and a sort key.
#include "../common/cameras.glsl"
#include "../common/dispatch.glsl"
#include "footprint.glsl"
#include "sort-keys.glsl"

layout(local_size_x = 128) in;
layout(constant_id = 0) const uint DEGREE = 0;
layout(constant_id = 1) const uint VIEWS = 1;

struct Splat {
  vec3 position;
  float opacity;
  vec4 rotation;
  vec3 scale;
};

layout(binding = 1) readonly buffer Splats { Splat splats[]; };
layout(binding = 2) readonly buffer Harmonics { uint harmonics[]; };
layout(binding = 3) writeonly buffer Keys { uint keys[]; };
layout(binding = 4, rgba32ui) writeonly uniform uimage2DArray footprints;

layout(push_constant) uniform Page {
  uint firstSplat;
  uint splatCount;
  // Added to every footprint's variance, in pixels squared, so that none falls between pixels.
  float filterVariance;
  // Whether to dim a splat by as much as that spreads it.
  bool compensate;
};

#include "harmonics.glsl"

// The splat's three axes, one standard deviation long, as columns.
mat3 axesOf(Splat splat) {
  float x = splat.rotation.x, y = splat.rotation.y, z = splat.rotation.z, w = splat.rotation.w;
  return mat3(
    splat.scale.x * vec3(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
    splat.scale.y * vec3(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
    splat.scale.z * vec3(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)));
}

bool project(Camera camera, Splat splat, mat3 axes, out Footprint footprint) {
  vec3 view = camera.toView * fromEye(camera, splat.position);
  vec2 slope = view.xy / view.z;
  footprint.centre = camera.focal * slope + camera.centre;
  footprint.depth = view.z;

  // Perspective is taken as linear around the centre. That blows up far outside the picture, so
  // the model holds the slope within 1.3 times the picture's own.
  vec2 middle = (0.5 * camera.size - camera.centre) / camera.focal;
  vec2 limit = 1.3 * 0.5 * camera.size / camera.focal;
  slope = clamp(slope, middle - limit, middle + limit);
  mat3 inView = camera.toView * axes;
  vec3 alongX = (vec3(1.0, 0.0, -slope.x) * inView) * (camera.focal.x / view.z);
  vec3 alongY = (vec3(0.0, 1.0, -slope.y) * inView) * (camera.focal.y / view.z);

  // The covariance is [xx xy; xy yy]. Its determinant is taken from a cross product, because
  // xx * yy - xy * xy cancels to noise for a long, thin splat.
  float xx = dot(alongX, alongX), xy = dot(alongX, alongY), yy = dot(alongY, alongY);
  vec3 normal = cross(alongX, alongY);
  float unfiltered = dot(normal, normal);
  float determinant = unfiltered + filterVariance * (xx + yy + filterVariance);
  xx += filterVariance;
  yy += filterVariance;
  footprint.opacity = splat.opacity * (compensate ? sqrt(unfiltered / determinant) : 1.0);

  // The eigenvalues are the variances along the ellipse's axes.
  float lean = 0.5 * (xx - yy);
  float spread = length(vec2(lean, xy));
  float largest = 0.5 * (xx + yy) + spread;
  vec2 direction = lean >= 0.0 ? vec2(lean + spread, xy) : vec2(xy, spread - lean);
  footprint.major = sqrt(largest) * (spread > 1e-12 ? normalize(direction) : vec2(1.0, 0.0));
  footprint.aspect = sqrt(determinant) / largest;

  // Each test is one that a NaN fails.
  vec2 extent = reachOf(footprint.opacity) * sqrt(vec2(xx, yy));
  vec2 offCentre = abs(footprint.centre - 0.5 * camera.size);
  return view.z > camera.near && footprint.opacity >= LEAST_ALPHA && determinant < 1e37 &&
    all(lessThan(offCentre, 0.5 * camera.size + extent));
}

void main() {
  uint index = groupIndex() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (index >= splatCount) return;
  Splat splat = splats[index];
  mat3 axes = axesOf(splat);

  // Parallel eyes agree on depth, so one key serves them all.
  uint key = CULLED;
  for (uint view = 0; view < VIEWS; view++) {
    Footprint footprint;
    uvec4 first = uvec4(0), second = uvec4(0);
    if (project(cameras[view], splat, axes, footprint)) {
      footprint.colour = colourSeen(index, normalize(fromEye(cameras[view], splat.position)));
      key = floatBitsToUint(footprint.depth);
      packFootprint(footprint, first, second);
    }
    ivec3 texel = footprintTexel(firstSplat + index, view);
    imageStore(footprints, texel, first);
    imageStore(footprints, texel + ivec3(1, 0, 0), second);
  }
  keys[firstSplat + index] = key;
}
