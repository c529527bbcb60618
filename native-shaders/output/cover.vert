#version 450
// Two triangles that fill the viewport, from no vertex buffer. One larger triangle would need
// clipping, which lavapipe gets wrong in multiview; see instancesFor in app/gpu/pipeline.ts.

// From 0 to 1 across the viewport.
layout(location = 0) out vec2 uv;

const int CORNERS[6] = int[](0, 1, 2, 2, 1, 3);

void main() {
  uv = vec2(CORNERS[gl_VertexIndex] & 1, CORNERS[gl_VertexIndex] >> 1);
  gl_Position = vec4(2.0 * uv - 1.0, 0.5, 1.0);
}
