#version 450
#include "vertex.glsl"

layout(binding = 0) uniform Projection {
  mat4 projection;
  float clipsByDepth;
};

void main() {
  handOn();
  gl_Position = projection * vec4(position.xyz, 1.0);
  // The lab's matrices have y up, and Vulkan has it down.
  gl_Position.y = -gl_Position.y;
  // Vulkan keeps what has z from 0 to w. Halfway between, nothing is ever cut.
  if (clipsByDepth == 0.0) gl_Position.z = 0.5 * gl_Position.w;
}
