// Where a point falls in the picture. app/scene/points.ts states the same rules in TypeScript.
#include "../common/cameras.glsl"
#include "../common/cut.glsl"

const int BY_RGB = 0, BY_HEIGHT = 1, BY_INTENSITY = 2, BY_DEPTH = 3;
const int RAMP_STOPS = 5;
const float LEAST_PIXEL_RADIUS = 0.75;
const float MOST_PIXEL_RADIUS = 64.0;

// Written by app/render/points/constants.ts.
layout(push_constant) uniform Constants {
  // dot(heightPlane, vec4(position, 1)) runs from 0 to 1 over the cloud's heights.
  vec4 heightPlane;
  // This page's place in the cloud. Points are numbered from 1, so that 0 can mean none.
  uint firstNumber;
  uint count;
  bool findsOwners;
  bool hasStates;
  float radius;
  int colouring;
  int layer;
  float ramp[3 * RAMP_STOPS];
};

// A position as three floats, then red, green, blue and the intensity's grey as bytes.
layout(binding = 1) readonly buffer Points {
  uvec4 points[];
};

layout(binding = 4) uniform Edits {
  Crop crop;
  mat3 grade;
  vec4 selection;
};
layout(binding = 5) readonly buffer States { uint states[]; };

struct Disc {
  vec2 centre;
  float radius;
  float z;
};

Disc discOf(Camera camera, vec3 position) {
  vec3 view = camera.toView * fromEye(camera, position);
  float pixels = clamp(radius * camera.focal.y / view.z, LEAST_PIXEL_RADIUS, MOST_PIXEL_RADIUS);
  return Disc(camera.focal * view.xy / view.z + camera.centre, pixels, view.z);
}
