#version 450
// Samples at one exact place. An interpolated 1.0 may arrive as 0.9999999, which is another texel.
#include "fragment.glsl"

layout(binding = 2) uniform Lookup { vec2 uv; };

void main() {
  result = textureLod(image, uv, 0.0);
}
