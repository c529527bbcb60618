#version 450
#extension GL_EXT_multiview : require
// A point is one triangle drawn round its disc. Vulkan's own points need an optional feature to be
// wider than a pixel, and may vanish whole when their centre leaves the picture.
#include "../common/cameras.glsl"
#include "style.glsl"

const float LEAST_PIXEL_RADIUS = 0.75;
const float MOST_PIXEL_RADIUS = 64.0;

// A position as three floats, then red, green, blue and the intensity's grey as bytes.
layout(binding = 1) readonly buffer Points {
  uvec4 points[];
};

// From the disc's centre, in radii.
layout(location = 0) out vec2 offset;
// The colour, and how strongly the edge is shaded.
layout(location = 1) flat out vec4 paint;

vec3 heightColour(vec3 position) {
  float place = dot(heightPlane, vec4(position, 1.0)) * float(RAMP_STOPS - 1);
  // Push constants may only be indexed alike by every vertex, so each passes all of the stops.
  vec3 colour = ramp[0].rgb;
  for (int stop = 1; stop < RAMP_STOPS; stop++) {
    colour = mix(colour, ramp[stop].rgb, clamp(place - float(stop - 1), 0.0, 1.0));
  }
  return colour;
}

void main() {
  uvec4 point = points[gl_VertexIndex / 3];
  vec3 position = uintBitsToFloat(point.xyz);
  Camera camera = cameras[gl_ViewIndex];
  vec4 centre = toClip(camera, position);
  float z = centre.w;
  float pixels = clamp(radius * camera.focal.y / z, LEAST_PIXEL_RADIUS, MOST_PIXEL_RADIUS);

  // A right triangle whose sides touch the unit circle, with a little to spare for snapping.
  int corner = gl_VertexIndex % 3;
  offset = mix(vec2(-1.1), vec2(2.6), bvec2(corner == 1, corner == 2));
  gl_Position = centre + vec4(offset * (2.0 * pixels * z / camera.size), 0.0, 0.0);

  bool isKept = z > camera.near && all(greaterThanEqual(position, cropMin)) &&
    all(lessThanEqual(position, cropMax));
  // Three corners in one place cover no pixel.
  if (!isKept) gl_Position = vec4(2.0, 2.0, 0.0, 1.0);

  vec4 stored = unpackUnorm4x8(point.w);
  paint = vec4(stored.rgb, clamp(pixels - 1.0, 0.0, 1.0));
  if (colouring == BY_HEIGHT) paint.rgb = heightColour(position);
  if (colouring == BY_INTENSITY) paint.rgb = stored.aaa;
  if (colouring == BY_DEPTH) paint = vec4(vec3(1.0 / z), 0.0);
}
