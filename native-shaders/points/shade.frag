#version 450
#extension GL_EXT_multiview : require
// Colours each pixel once, by the point that owns it.
#include "disc.glsl"

const float EDGE_DARKENING = 0.45;

layout(binding = 3, r32ui) readonly uniform uimage2DArray owners;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shaded;

vec3 rampStop(int stop) {
  return vec3(ramp[3 * stop], ramp[3 * stop + 1], ramp[3 * stop + 2]);
}

vec3 heightColour(vec3 position) {
  float place = dot(heightPlane, vec4(position, 1.0)) * float(RAMP_STOPS - 1);
  // Push constants may only be indexed alike by every pixel, so each passes all of the stops.
  vec3 colour = rampStop(0);
  for (int stop = 1; stop < RAMP_STOPS; stop++) {
    colour = mix(colour, rampStop(stop), clamp(place - float(stop - 1), 0.0, 1.0));
  }
  return colour;
}

void main() {
  uint owner = imageLoad(owners, ivec3(gl_FragCoord.xy, gl_ViewIndex)).x;
  Point point = pointAt(max(owner, 1) - 1);
  if (owner == 0 || !point.isOnPage) discard;
  Camera camera = cameras[gl_ViewIndex];
  Disc disc = discOf(camera, point);

  vec4 stored = unpackUnorm4x8(point.colour);
  vec3 colour = colouring == BY_INTENSITY ? stored.aaa : max(grade * stored.rgb, 0.0);
  if (colouring == BY_HEIGHT) colour = heightColour(point.position);
  if (HAS_STATES) colour = tinted(colour, stateOf(point), selection);
  // Darker edges set near points off from those behind them. A draft darkens as much as it does.
  vec2 offset = (gl_FragCoord.xy - disc.centre) / disc.radius;
  float squared = dot(offset, offset);
  float exactRadius = radius * camera.focal.y / (disc.z * draftScale);
  colour *= 1.0 - EDGE_DARKENING * clamp(exactRadius - 1.0, 0.0, 1.0) * squared * squared;

  shaded = vec4(colouring == BY_DEPTH ? vec3(1.0 / disc.z) : colour, 1.0);
  gl_FragDepth = camera.near / disc.z;
}
