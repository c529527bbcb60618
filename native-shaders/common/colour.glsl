// The exact sRGB curves. A plain power of 2.2 is several steps out in the shadows.

vec3 linearToSrgb(vec3 light) {
  vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
  return mix(curve, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

vec3 srgbToLinear(vec3 encoded) {
  vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
  return mix(curve, encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}
