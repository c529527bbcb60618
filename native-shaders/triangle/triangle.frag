#version 450
#include "../common/colour.glsl"

// An sRGB image encodes what is written to it. Any other stores our numbers as they are.
layout(constant_id = 0) const bool FORMAT_ENCODES = false;

layout(binding = 1) uniform sampler2D checker;

layout(location = 0) in vec3 colour;
layout(location = 1) in vec2 uv;

layout(location = 0) out vec4 result;

void main() {
  vec3 light = colour * texture(checker, uv).rgb;
  result = vec4(FORMAT_ENCODES ? light : linearToSrgb(light), 1.0);
}
