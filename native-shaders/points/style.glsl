// Written by app/render/points/renderer.ts. app/scene/points.ts states the rules in TypeScript.
const int BY_RGB = 0, BY_HEIGHT = 1, BY_INTENSITY = 2, BY_DEPTH = 3;
const int RAMP_STOPS = 5;

layout(push_constant) uniform Style {
  // The box to keep, as offsets from the scene's origin.
  vec3 cropMin;
  float radius;
  vec3 cropMax;
  int colouring;
  // dot(heightPlane, vec4(position, 1)) runs from 0 to 1 over the cloud's heights.
  vec4 heightPlane;
  vec4 ramp[RAMP_STOPS];
};
