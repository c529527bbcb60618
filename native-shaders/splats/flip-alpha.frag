#version 450
// Its blend state takes the picture's alpha from this 1, and leaves the colour.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 one;

void main() {
  one = vec4(1.0);
}
