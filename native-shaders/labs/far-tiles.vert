#version 450
// All in 32-bit floats, and in millimetres.
#include "vertex.glsl"

layout(binding = 0) uniform Camera {
  // From the eye to the point that the vertices are stored against, as the sum of two floats.
  vec2 offsetHigh;
  vec2 offsetLow;
  vec2 halfView;
};

void main() {
  handOn();
  // `precise` forbids the compiler to add the two offsets first, which would lose the low one.
  precise vec2 fromEye = (position.xy + offsetHigh) + offsetLow;
  gl_Position = vec4(fromEye / halfView, 0.5, 1.0);
}
