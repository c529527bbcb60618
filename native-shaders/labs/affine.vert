#version 450
// As plain.vert, but its coordinates will be interpolated on the picture, without regard to w.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 vertexColour;
layout(location = 2) in vec4 vertexExtra;

layout(location = 0) out vec4 colour;
layout(location = 1) noperspective out vec2 uv;

void main() {
  colour = vertexColour;
  uv = vertexExtra.xy;
  gl_Position = position;
}
