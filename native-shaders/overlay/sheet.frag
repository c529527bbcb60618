#version 450
#include "../common/colour.glsl"

layout(constant_id = 0) const bool FORMAT_ENCODES = false;

layout(binding = 0) uniform sampler2D sheet;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

void main() {
  premultiplied = textureLod(sheet, uv, 0.0);
  if (FORMAT_ENCODES && premultiplied.a > 0.0) {
    premultiplied.rgb = srgbToLinear(premultiplied.rgb / premultiplied.a) * premultiplied.a;
  }
}
