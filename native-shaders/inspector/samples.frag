#version 450
// A multisampled image cannot be copied out. This shows its mean colour, or its first depth.
#extension GL_EXT_multiview : require

layout(constant_id = 0) const bool IS_DEPTH = false;

layout(binding = 0) uniform sampler2DMSArray samples;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 mean;

void main() {
  ivec3 pixel = ivec3(gl_FragCoord.xy, gl_ViewIndex);
  int count = IS_DEPTH ? 0 : textureSamples(samples);
  mean = vec4(0.0);
  for (int i = 0; i < count; i++) mean += texelFetch(samples, pixel, i) / float(count);
  gl_FragDepth = IS_DEPTH ? texelFetch(samples, pixel, 0).r : 0.0;
}
