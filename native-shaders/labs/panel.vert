#version 450
#include "panel.glsl"

layout(location = 0) out vec2 place;

void main() {
  // Corners 0, 1, 2 and then 1, 2, 3.
  int corner = gl_VertexIndex % 3 + gl_VertexIndex / 3;
  place = vec2(corner & 1, corner >> 1);
  gl_Position = vec4(2.0 * (topLeft + size * place) / pictureSize - 1.0, 0.0, 1.0);
}
