#version 450
// The one place where a scene's premultiplied floats become 8-bit sRGB.
#include "../common/colour.glsl"

layout(constant_id = 0) const bool FOR_WINDOW = false;
layout(constant_id = 1) const bool FORMAT_ENCODES = false;

layout(binding = 0) uniform sampler2DArray picture;

layout(push_constant) uniform Source {
  int layer;
  bool isLinear;
};

layout(location = 0) out vec4 encoded;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 texel = texelFetch(picture, ivec3(pixel, layer), 0);
  float alpha = clamp(texel.a, 0.0, 1.0);
  vec3 colour = alpha > 0.0 ? clamp(texel.rgb / alpha, 0.0, 1.0) : vec3(0.0);
  if (isLinear) colour = linearToSrgb(colour);

  if (FOR_WINDOW) {
    // A window cannot be transparent, so a quiet checker shows where the picture is.
    float checker = ((pixel.x ^ pixel.y) & 16) == 0 ? 0.09 : 0.11;
    colour = mix(vec3(checker), colour, alpha);
    alpha = 1.0;
  }
  encoded = vec4(FORMAT_ENCODES ? srgbToLinear(colour) : colour, alpha);
}
