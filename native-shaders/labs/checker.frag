#version 450
#include "checker.glsl"
#include "fragment.glsl"

void main() {
  result = colour * checker(image, extra.xy);
}
