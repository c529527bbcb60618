#version 450
// Shows the bytes of a panel's image. Reading an sRGB image decodes them, so that is undone.
#include "../common/colour.glsl"
#include "panel.glsl"

layout(binding = 0) uniform sampler2D panel;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 encoded;

void main() {
  vec3 colour = texture(panel, place).rgb;
  encoded = vec4(isSrgb ? linearToSrgb(colour) : colour, 1.0);
}
