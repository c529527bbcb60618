#version 450
// One word sets this apart from checker.frag: noperspective.
#include "checker.glsl"

layout(binding = 1) uniform sampler2D image;

layout(location = 0) in vec4 colour;
layout(location = 1) noperspective in vec2 uv;

layout(location = 0) out vec4 result;

void main() {
  result = colour * checker(image, uv);
}
