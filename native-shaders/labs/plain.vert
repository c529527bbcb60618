#version 450
// The position is already in clip space.
#include "vertex.glsl"

void main() {
  handOn();
  gl_Position = position;
}
