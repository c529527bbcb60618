#version 450
// A square root is a cheap stand-in for the sRGB curve.
#include "fragment.glsl"

void main() {
  result = vec4(sqrt(max(colour.rgb, 0.0)), 1.0);
}
