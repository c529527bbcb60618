#version 450
#include "placement.glsl"

const int TWO_TRIANGLES[6] = int[](0, 1, 2, 2, 1, 3);

void main() {
  int corner = TWO_TRIANGLES[gl_VertexIndex];
  vec2 pixel = topLeft + size * ivec2(corner & 1, corner >> 1);
  gl_Position = vec4(2.0 * pixel / pictureSize - 1.0, 0.0, 1.0);
}
