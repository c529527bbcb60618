#version 450
// One light, above and in front. `extra` is the normal, which interpolation has shortened.
#include "fragment.glsl"

const vec3 TO_LIGHT = vec3(0.0, 0.8, 0.6);
const float AMBIENT = 0.06;

void main() {
  vec3 normal = extra.xyz / max(length(extra.xyz), 1e-9);
  result = vec4(colour.rgb * mix(AMBIENT, 1.0, max(dot(normal, TO_LIGHT), 0.0)), 1.0);
}
