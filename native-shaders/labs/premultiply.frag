#version 450
// Multiplies by alpha here, which is after the sampler has filtered.
#include "fragment.glsl"

void main() {
  vec4 straight = colour * texture(image, extra.xy);
  result = vec4(straight.rgb * straight.a, straight.a);
}
