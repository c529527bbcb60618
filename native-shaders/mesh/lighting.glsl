// The rule that app/scene/mesh-lighting.ts states.
#include "inputs.glsl"

// Neighbouring pixels lie on the triangle's plane, so the steps to them span it.
vec3 flatNormal(vec3 toEye) {
  vec3 normal = normalize(cross(normalize(dFdx(toEye)), normalize(dFdy(toEye))));
  return dot(normal, toEye) < 0.0 ? -normal : normal;
}

// Between two unit vectors lies a shorter one, so it is normalised here and not only at vertices.
vec3 shadingNormal(vec3 interpolated, vec3 toEye) {
  // Derivatives need every neighbour to run them, so they are taken before any branch.
  vec3 ofTriangle = flatNormal(toEye);
  if (dot(interpolated, interpolated) == 0.0) return ofTriangle;
  return normalize(gl_FrontFacing ? interpolated : -interpolated);
}

vec3 shade(vec3 base, vec3 normal, vec3 toEye) {
  vec3 ambient = mix(frame.ground, frame.sky, (1.0 + dot(normal, frame.up)) / 2.0);
  vec3 keyLight = frame.key * max(dot(normal, frame.keyDirection), 0.0);
  vec3 lampLight = frame.lamp * max(dot(normal, toEye), 0.0);

  vec3 halfway = normalize(frame.keyDirection + toEye);
  float lobe = pow(max(dot(normal, halfway), 0.0), part.shininess);
  float highlight = frame.reflectance * (part.shininess + 8.0) / 8.0 * lobe;
  return base * (ambient + keyLight + lampLight) + highlight * keyLight;
}
