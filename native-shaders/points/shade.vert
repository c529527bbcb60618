#version 450
// Two triangles that fill the viewport exactly. One larger triangle would have to be clipped, and
// lavapipe 22.3 then draws every view into the first one's layer.

const vec2 CORNERS[6] =
  vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

void main() {
  gl_Position = vec4(CORNERS[gl_VertexIndex], 0.5, 1.0);
}
