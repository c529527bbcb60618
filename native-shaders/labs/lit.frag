#version 450
// A light from above, and one from the eye. `extra` is the normal, which interpolation has shortened.
#include "fragment.glsl"

const vec3 TO_KEY = vec3(0.0, 0.8, 0.6);
const float AMBIENT = 0.1, KEY = 0.7, LAMP = 0.25;

void main() {
  vec3 normal = extra.xyz / max(length(extra.xyz), 1e-9);
  float light = AMBIENT + KEY * max(dot(normal, TO_KEY), 0.0) + LAMP * max(normal.z, 0.0);
  result = vec4(colour.rgb * light, 1.0);
}
