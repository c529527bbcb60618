#version 450
#include "fragment.glsl"

void main() {
  result = colour * texture(image, extra.xy);
}
