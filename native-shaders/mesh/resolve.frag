#version 450
// A pixel is the mean of its samples, in linear light.
#extension GL_EXT_multiview : require

layout(binding = 0) uniform sampler2DMSArray samples;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

void main() {
  ivec3 pixel = ivec3(gl_FragCoord.xy, gl_ViewIndex);
  premultiplied = vec4(0.0);
  for (int i = 0; i < 4; i++) premultiplied += 0.25 * min(texelFetch(samples, pixel, i), 1.0);
}
