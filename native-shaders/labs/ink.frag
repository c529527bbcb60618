#version 450
// Dots and lines with soft edges. `extra` is the offset from the middle and the radius, in pixels.
#include "fragment.glsl"

void main() {
  float coverage = clamp(extra.z + 0.5 - length(extra.xy), 0.0, 1.0);
  result = vec4(colour.rgb, colour.a * coverage);
}
