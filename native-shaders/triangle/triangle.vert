#version 450
#extension GL_EXT_multiview : require

layout(binding = 0) uniform Eyes {
  // One draw fills every layer, and gl_ViewIndex says which this is.
  mat4 toClip[6];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexColour;
layout(location = 2) in vec2 vertexUv;

layout(location = 0) out vec3 colour;
layout(location = 1) out vec2 uv;

void main() {
  gl_Position = toClip[gl_ViewIndex] * vec4(position, 1.0);
  colour = vertexColour;
  uv = vertexUv;
}
