#version 450
#include "lighting.glsl"

// As in app/scene/mesh-passes.ts.
const int SOLID = 0, BLEND = 1, FILTER = 2, SHINE = 3;
const float LEAST_TRANSMISSION = 0.02;
layout(constant_id = 15) const int LAYER = SOLID;
// The mere presence of a discard can cost a GPU its early depth test.
layout(constant_id = 16) const bool MASKS = false;
layout(constant_id = 17) const bool PARTLY_GLASS = false;
layout(constant_id = 18) const bool BLENDS = false;
layout(constant_id = 19) const bool SHOWS_DEPTH = false;
// Then one look serves for both.
layout(constant_id = 20) const bool OCCLUSION_WITH_METAL = false;

layout(binding = 5) uniform Material {
  vec4 colour;
  vec3 emissive;
  float roughness;
  vec3 reflectance;
  float metallic;
  vec3 absorption;
  float transmission;
  float normalScale;
  float occlusionStrength;
  float alphaCutoff;
} material;

// The first two are sRGB, so their texels are decoded to linear light before they are filtered.
layout(binding = 6) uniform sampler2D baseTexture;
layout(binding = 7) uniform sampler2D emissiveTexture;
layout(binding = 8) uniform sampler2D roughMetalTexture;
layout(binding = 9) uniform sampler2D normalTexture;
layout(binding = 10) uniform sampler2D occlusionTexture;
layout(binding = 11) uniform sampler2D transmissionTexture;
layout(binding = 12) uniform sampler2D thicknessTexture;

layout(location = 0) in vec4 colour;
layout(location = 1) in vec4 firstUvs;
layout(location = 2) in vec4 lastUvs;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 toEyeAndScale;

layout(location = 0) out vec4 result;

// texture() may approximate the level of detail. This is the specification's own formula.
vec4 look(sampler2D image, int set) {
  if (set == 0) return vec4(1.0);
  vec4 pair = set <= 2 ? firstUvs : lastUvs;
  vec2 at = set % 2 == 1 ? pair.xy : pair.zw;
  vec2 size = textureSize(image, 0), alongX = dFdx(at) * size, alongY = dFdy(at) * size;
  return textureLod(image, at, 0.5 * log2(max(max(dot(alongX, alongX), dot(alongY, alongY)), 1e-12)));
}

vec3 shadingNormal(vec3 toEye) {
  float side = gl_FrontFacing || POINTS ? 1.0 : -1.0;
  // Between two unit vectors lies a shorter one, so it is normalised here and not only at vertices.
  vec3 front = SMOOTH ? unitOrZero(normal) : vec3(0.0);
  if (FLAT) {
    // Neighbouring pixels lie on the triangle's plane, so the steps to them span it.
    vec3 plane = unitOrZero(cross(unitOrZero(dFdx(toEye)), unitOrZero(dFdy(toEye))));
    if (front == vec3(0.0)) front = dot(plane, toEye) < 0.0 ? -side * plane : side * plane;
  }
  if (NORMAL_UV > 0) {
    vec3 tilt = look(normalTexture, NORMAL_UV).xyz * 2.0 - 1.0;
    vec3 right = unitOrZero(tangent.xyz - front * dot(front, tangent.xyz));
    vec3 top = cross(front, right) * (tangent.w < 0.0 ? -1.0 : 1.0);
    front = unitOrZero(material.normalScale * (tilt.x * right + tilt.y * top) + tilt.z * front);
  }
  return side * front;
}

void main() {
  vec4 base = material.colour * look(baseTexture, BASE_UV);
  // A pixel's centre may lie outside its triangle, where colours run on past their range.
  if (PAINTED) base *= max(colour, 0.0);
  vec3 own = base.rgb, passed = vec3(0.0);
  float clear = 0.0;
  if (SMOOTH || FLAT) {
    vec4 finish = look(roughMetalTexture, ROUGH_METAL_UV);
    float metallic = material.metallic * finish.b;
    vec3 toEye = toEyeAndScale.xyz;
    Surface surface = Surface(base.rgb, material.reflectance, metallic,
                              material.roughness * finish.g, shadingNormal(toEye));
    Light light = lightOn(surface, normalize(toEye));
    if (GLASS) {
      clear = (1.0 - metallic) * material.transmission * look(transmissionTexture, TRANSMISSION_UV).r;
      float thickness = toEyeAndScale.w * look(thicknessTexture, THICKNESS_UV).g;
      passed = min(clear * base.rgb * light.unmirrored * exp(-material.absorption * thickness), 1.0);
    }
    float open = OCCLUSION_WITH_METAL ? finish.r : look(occlusionTexture, OCCLUSION_UV).r;
    own = (1.0 - metallic - clear) * base.rgb * light.scattered + light.mirrored;
    own *= mix(1.0, open, material.occlusionStrength);
  }
  own += material.emissive * look(emissiveTexture, EMISSIVE_UV).rgb;
  // gl_FragCoord.w is 1 / w, and our w is the depth along the view.
  own = SHOWS_DEPTH ? vec3(gl_FragCoord.w) : clamp(own, 0.0, 1.0);

  if (MASKS && base.a < material.alphaCutoff) discard;
  if (PARTLY_GLASS && (clear < LEAST_TRANSMISSION) != (LAYER == SOLID)) discard;
  float alpha = BLENDS ? clamp(base.a, 0.0, 1.0) : 1.0;
  result = vec4(own * alpha, alpha);
  if (LAYER == SHINE) result.a = max(result.r, max(result.g, result.b));
  if (LAYER == FILTER) {
    passed = mix(vec3(1.0), passed, alpha);
    result = vec4(passed, 1.0 - (passed.r + passed.g + passed.b) / 3.0);
  }
}
