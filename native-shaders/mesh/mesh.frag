#version 450

// Its format is sRGB, so texels are decoded to linear light before they are filtered.
layout(binding = 1) uniform sampler2D baseColour;

layout(location = 0) in vec3 colour;
layout(location = 1) in vec2 uv;

layout(location = 0) out vec4 light;

void main() {
  light = vec4(colour * texture(baseColour, uv).rgb, 1.0);
}
