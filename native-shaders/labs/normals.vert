#version 450
// The position is on a unit sphere, so it is also the normal there.
#include "side-view.glsl"
#include "vertex.glsl"

layout(binding = 0) uniform Model {
  mat4 model;
  vec2 halfView;
  float usesInverseTranspose;
};

void main() {
  mat3 forNormals = usesInverseTranspose > 0.0 ? transpose(inverse(mat3(model))) : mat3(model);
  colour = vertexColour;
  extra = vec4(forNormals * position.xyz, 0.0);
  gl_Position = sideView(mat3(model) * position.xyz, halfView);
}
