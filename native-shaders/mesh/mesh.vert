#version 450
#extension GL_EXT_multiview : require
#include "../common/cameras.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexColour;
layout(location = 2) in vec2 vertexUv;

layout(location = 0) out vec3 colour;
layout(location = 1) out vec2 uv;

void main() {
  // The rasterizer divides the outputs by this w before it interpolates, and multiplies after.
  // That is all that perspective-correct means.
  gl_Position = toClip(cameras[gl_ViewIndex], position);
  colour = vertexColour;
  uv = vertexUv;
}
