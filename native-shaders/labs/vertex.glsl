// What every lab's vertex shader takes, from `pack` in app/labs/frame/shapes.ts, and hands on.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 vertexColour;
layout(location = 2) in vec4 vertexExtra;

layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 extra;

void handOn() {
  colour = vertexColour;
  extra = vertexExtra;
}
