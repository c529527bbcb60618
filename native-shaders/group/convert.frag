#version 450
// Rewrites the picture so far in the other blend space, for the scenes that come next.
#extension GL_EXT_multiview : require
#include "../common/colour.glsl"

layout(constant_id = 0) const bool TO_LINEAR = false;

layout(binding = 0) uniform sampler2DArray backdrop;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

void main() {
  vec4 texel = textureLod(backdrop, vec3(uv, gl_ViewIndex), 0.0);
  vec3 straight = texel.a > 0.0 ? clamp(texel.rgb / texel.a, 0.0, 1.0) : vec3(0.0);
  premultiplied = vec4(TO_LINEAR ? srgbToLinear(straight) : linearToSrgb(straight), 1.0) * texel.a;
}
