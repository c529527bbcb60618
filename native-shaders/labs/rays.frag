#version 450
// Finds a triangle with no rasterizer: each pixel follows a ray from the eye, at the origin.
#include "fragment.glsl"

layout(binding = 2) uniform Rays {
  vec3 a;
  vec3 b;
  vec3 c;
  // The picture's size, and where in its pixel each ray starts: 0.5 is the centre.
  vec4 sizeAndStart;
};

void main() {
  vec2 place = (floor(gl_FragCoord.xy) + sizeAndStart.zw) / sizeAndStart.xy;
  vec3 ray = vec3(2.0 * place - 1.0, 1.0);
  vec3 volumes = vec3(dot(ray, cross(b, c)), dot(ray, cross(c, a)), dot(ray, cross(a, b)));
  vec3 weights = volumes / (volumes.x + volumes.y + volumes.z);
  if (any(lessThan(weights, vec3(0.0)))) discard;
  result = vec4(weights, 1.0);
}
