#version 450
// The position is in view space, with z forward. Its depth will be slope + offset / z.
#include "vertex.glsl"

layout(binding = 0) uniform Depth {
  float slope;
  float offset;
};

void main() {
  handOn();
  gl_Position = vec4(position.xy, slope * position.z + offset, position.z);
}
