#version 450
#extension GL_EXT_multiview : require
// Turns a Target that was drawn in the `depth` mode into a depth buffer, for a headset's runtime.

layout(binding = 0) uniform sampler2DArray inverseDepths;

layout(push_constant) uniform Lens {
  float near;
};

// A pixel that is mostly background moves with the background.
const float LEAST_COVERAGE = 0.5;

layout(location = 0) in vec2 uv;

void main() {
  vec4 texel = textureLod(inverseDepths, vec3(uv, gl_ViewIndex), 0.0);
  gl_FragDepth = texel.a >= LEAST_COVERAGE ? min(near * texel.r / texel.a, 1.0) : 0.0;
}
