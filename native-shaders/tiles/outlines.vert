#version 450
// The sheet holds each view's outlines, one below the other, and the viewport is as tall as the
// sheet. These two triangles fill the top part of it, which is the picture.
layout(constant_id = 0) const int VIEWS = 1;

const int CORNERS[6] = int[](0, 1, 2, 2, 1, 3);

void main() {
  vec2 corner = vec2(CORNERS[gl_VertexIndex] & 1, CORNERS[gl_VertexIndex] >> 1);
  gl_Position = vec4(2.0 * corner / vec2(1, VIEWS) - 1.0, 0.5, 1.0);
}
