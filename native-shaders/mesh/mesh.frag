#version 450
#include "lighting.glsl"

// Fixed for each pipeline: the mere presence of a discard can cost a GPU its early depth test.
layout(constant_id = 0) const bool MASKS = false;
layout(constant_id = 1) const bool BLENDS = false;

// Their format is sRGB, so texels are decoded to linear light before they are filtered.
layout(binding = 5) uniform sampler2D baseTexture;
layout(binding = 6) uniform sampler2D emissiveTexture;

layout(location = 0) in vec4 colour;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec2 emissiveUv;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec3 toEye;

layout(location = 0) out vec4 premultiplied;

// texture() may approximate the level of detail. This is the specification's own formula.
vec4 sampleExactly(sampler2D image, vec2 at) {
  vec2 size = textureSize(image, 0), alongX = dFdx(at) * size, alongY = dFdy(at) * size;
  return textureLod(image, at, 0.5 * log2(max(max(dot(alongX, alongX), dot(alongY, alongY)), 1e-12)));
}

void main() {
  vec4 base = part.colour * colour * sampleExactly(baseTexture, uv);
  vec3 light = base.rgb;
  if (!part.isUnlit) {
    vec3 emission = part.emissive * sampleExactly(emissiveTexture, emissiveUv).rgb;
    light = shade(base.rgb, shadingNormal(normal, toEye), normalize(toEye)) + emission;
  }
  // gl_FragCoord.w is 1 / w, and our w is the depth along the view.
  light = frame.showsDepth ? vec3(gl_FragCoord.w) : clamp(light, 0.0, 1.0);

  if (MASKS && base.a < part.alphaCutoff) discard;
  float alpha = BLENDS ? clamp(base.a, 0.0, 1.0) : 1.0;
  premultiplied = vec4(light * alpha, alpha);
}
