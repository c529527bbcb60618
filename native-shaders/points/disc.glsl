// Where a point falls in the picture. app/scene/points.ts states the same rules in TypeScript.
#include "../common/arrays.glsl"
#include "../common/cameras.glsl"
#include "../common/cut.glsl"

layout(constant_id = 0) const bool HAS_STATES = false;

const int BY_RGB = 0, BY_HEIGHT = 1, BY_INTENSITY = 2, BY_DEPTH = 3;
const int RAMP_STOPS = 5;
const float LEAST_PIXEL_RADIUS = 0.75;
const float MOST_PIXEL_RADIUS = 64.0;

// Written by app/render/points/constants.ts.
layout(push_constant) uniform Constants {
  // dot(heightPlane, vec4(position, 1)) runs from 0 to 1 over the cloud's heights.
  vec4 heightPlane;
  uint listStart;
  // The pool's page that is bound, and the stretch of the list that holds its clusters.
  uint firstCluster;
  uint clusterCount;
  uint page;
  bool findsOwners;
  float radius;
  float draftScale;
  int colouring;
  int layer;
  float ramp[3 * RAMP_STOPS];
};

// A position as three floats, then red, green, blue and the intensity's grey as bytes.
QUADS(1, readonly, points);
// Each point's index in its file.
WORDS(6, readonly, sources);
// For each cluster: its page, its place in that, and the factor on its points' radius.
QUADS(7, readonly, listed);

layout(binding = 4) uniform Edits {
  Crop crop;
  mat3 grade;
  vec4 selection;
};
WORDS(5, readonly, states);

struct Disc {
  vec2 centre;
  float radius;
  float z;
};

const uint CLUSTER = 128;

// Points are numbered through the listed clusters. An exact picture lists them in the file's order.
struct Point {
  vec3 position;
  uint colour;
  uint index;
  float growth;
  bool isOnPage;
};

Point pointAt(uint number) {
  uvec4 cluster = loadQuad(listed, listStart + number / CLUSTER);
  uint index = cluster.x == page ? cluster.y * CLUSTER + number % CLUSTER : 0;
  uvec4 point = loadQuad(points, index);
  return Point(uintBitsToFloat(point.xyz), point.w, index, uintBitsToFloat(cluster.z), cluster.x == page);
}

uint stateOf(Point point) {
  uint source = loadWord(sources, point.index);
  return stateIn(loadWord(states, source >> 2), source);
}

Disc discOf(Camera camera, Point point) {
  vec3 view = camera.toView * fromEye(camera, point.position);
  float pixels = clamp(point.growth * radius * camera.focal.y / view.z, LEAST_PIXEL_RADIUS, MOST_PIXEL_RADIUS);
  return Disc(camera.focal * view.xy / view.z + camera.centre, pixels, view.z);
}
