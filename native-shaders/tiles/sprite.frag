#version 450
#include "sprite-colour.glsl"

layout(location = 0) out vec4 premultiplied;

void main() {
  premultiplied = spriteColour();
}
