// glTF's metallic-roughness model in the studio of app/scene/mesh-lighting.ts.
#include "inputs.glsl"

// Constants, and not uniforms, which a CPU would fetch again for every four pixels.
const vec3 SKY = vec3(0.55, 0.57, 0.61), GROUND = vec3(0.15, 0.14, 0.13);
const float HAZE = 0.2, LAMP_WIDTH = 0.06, HORIZON_WIDTH = 0.03;
const int LAMPS = 3;
const vec3 TO_LAMP[LAMPS] = {vec3(-4, 7, 4) / 9.0, vec3(3, -2, 6) / 7.0, vec3(2, 1, -2) / 3.0};
const vec3 LAMP_COLOUR[LAMPS] = {vec3(0.58, 0.55, 0.5), vec3(0.16, 0.17, 0.19), vec3(0.26)};

struct Surface {
  vec3 base;
  vec3 reflectance;
  float metallic;
  float roughness;
  vec3 normal;
};

// The light that a white surface would scatter, the light that this one mirrors, and the share of
// a ray towards the eye that is not mirrored.
struct Light {
  vec3 scattered;
  vec3 mirrored;
  vec3 unmirrored;
};

float fifthPower(float x) {
  return x * x * x * x * x;
}

// The dome around a direction of this height, through a lobe from 0, a mirror's, to 1, a cosine.
vec3 dome(float height, float width) {
  float side = height * inversesqrt(mix(width * width, 1.0, height * height));
  return mix(GROUND, SKY, 0.5 + 0.5 * side) - HAZE * height * (1.0 - width / 3.0);
}

Light lightOn(Surface surface, vec3 toEye) {
  vec3 normal = surface.normal;
  float alpha = surface.roughness * surface.roughness;
  float facing = dot(normal, toEye);
  float nv = clamp(facing, 1e-3, 1.0);
  vec3 headOn = mix(surface.reflectance, surface.base, surface.metallic);

  // Schlick's weight, as a mean over the lobe, which leans to the normal as it widens.
  float slant = 1.0 - nv;
  float grazing = fifthPower(slant) / (1.0 + alpha * slant * slant * (6.0 + 26.5 * alpha));
  vec3 lobe = unitOrZero(mix(2.0 * facing * normal - toEye, normal, alpha));
  float width = max(2.0 * alpha / (1.0 + alpha * alpha), HORIZON_WIDTH);
  Light light;
  light.unmirrored = (1.0 - surface.reflectance) * (1.0 - grazing);
  light.scattered = light.unmirrored * dome(normal.y, 1.0);
  light.mirrored = mix(headOn, vec3(1.0), grazing) * dome(lobe.y, width);

  float alpha2 = min(alpha * alpha + LAMP_WIDTH * LAMP_WIDTH, 1.0);
  float seen = sqrt(mix(alpha2, 1.0, nv * nv));
  vec3 arrived = vec3(0.0), grazed = vec3(0.0), entered = vec3(0.0);
  for (int i = 0; i < LAMPS; i++) {
    float nl = max(dot(normal, TO_LAMP[i]), 0.0);
    // The halfway vector h is never formed: (v.h)^2 = (1 + l.v) / 2, and n.h = (n.l + n.v) / 2 v.h.
    float vh2 = max(0.5 + 0.5 * dot(TO_LAMP[i], toEye), 1e-6);
    float nhVh = max(0.5 * (nl + facing), 0.0);
    float schlick = fifthPower(1.0 - sqrt(vh2));
    // Pi times GGX's distribution, times Smith's height-correlated visibility.
    float spread = nhVh * nhVh * (alpha2 - 1.0) + vh2;
    float shadows = nl * seen + nv * sqrt(mix(alpha2, 1.0, nl * nl));
    float facets = 0.5 * alpha2 * vh2 * vh2 * nl / (spread * spread * shadows);
    entered += LAMP_COLOUR[i] * (nl - nl * schlick);
    arrived += LAMP_COLOUR[i] * facets;
    grazed += LAMP_COLOUR[i] * (facets * schlick);
  }
  light.scattered += (1.0 - surface.reflectance) * entered;
  light.mirrored += headOn * (arrived - grazed) + grazed;
  return light;
}
