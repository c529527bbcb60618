#version 450

// An sRGB image encodes what is written to it. Any other stores our numbers as they are.
layout(constant_id = 0) const bool FORMAT_ENCODES = false;
// It shows only where the pipeline blends.
layout(constant_id = 1) const float OPACITY = 1.0;

layout(binding = 1) uniform sampler2D checker;

layout(location = 0) in vec3 colour;
layout(location = 1) in vec2 uv;

layout(location = 0) out vec4 result;

vec3 encode(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void main() {
  vec3 light = max(colour * texture(checker, uv).rgb, 0.0);
  result = vec4(FORMAT_ENCODES ? light : encode(light), OPACITY);
}
