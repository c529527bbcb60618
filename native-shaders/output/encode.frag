#version 450
// Shows one layer of a Target in a window or a file.
#include "shading.glsl"

layout(constant_id = 1) const bool FOR_WINDOW = false;
layout(constant_id = 2) const bool FORMAT_ENCODES = false;

layout(binding = 0) uniform sampler2DArray picture;

layout(push_constant) uniform Source {
  vec2 depths;
  float layer;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 encoded;

void main() {
  encoded = shade(textureLod(picture, vec3(uv, layer), 0.0), depths);
  if (FOR_WINDOW) {
    // A window cannot be transparent, so a quiet checker shows where the picture is.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float checker = ((pixel.x ^ pixel.y) & 16) == 0 ? 0.09 : 0.11;
    encoded = vec4(mix(vec3(checker), encoded.rgb, encoded.a), 1.0);
  }
  if (FORMAT_ENCODES) encoded.rgb = srgbToLinear(encoded.rgb);
}
