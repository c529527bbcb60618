// A splat as one view sees it: an ellipse on the screen.
//
// Footprints are stored in an image, two texels each and a layer a view. A buffer would be
// simpler, but a device may bind as little as 128 MiB of one, and a draw reads them in any order.
#include "../common/half.glsl"

struct Footprint {
  vec2 centre;
  // One standard deviation along the long axis, in pixels, and the short axis as a share of it.
  vec2 major;
  float aspect;
  float depth;
  vec3 colour;
  float opacity;
};

// The reference model ignores a splat wherever its alpha is lower, and caps it at the higher.
const float LEAST_ALPHA = 1.0 / 255.0;
const float MOST_ALPHA = 0.99;

// How many standard deviations out the alpha falls to LEAST_ALPHA.
float reachOf(float opacity) {
  return sqrt(2.0 * max(log(opacity / LEAST_ALPHA), 0.0));
}

vec2 minorAxis(Footprint footprint) {
  return footprint.aspect * vec2(-footprint.major.y, footprint.major.x);
}

const uint FOOTPRINTS_A_ROW = 2048;

ivec3 footprintTexel(uint splat, uint view) {
  return ivec3(splat % FOOTPRINTS_A_ROW * 2, splat / FOOTPRINTS_A_ROW, view);
}

void packFootprint(Footprint footprint, out uvec4 first, out uvec4 second) {
  first = floatBitsToUint(vec4(footprint.centre, footprint.major));
  second = uvec4(
    floatBitsToUint(vec2(footprint.aspect, footprint.depth)),
    packHalves(footprint.colour.rg),
    packHalves(vec2(footprint.colour.b, footprint.opacity)));
}

Footprint unpackFootprint(uvec4 first, uvec4 second) {
  vec4 shape = uintBitsToFloat(first);
  vec4 paint = vec4(unpackHalves(second.z), unpackHalves(second.w));
  vec2 rest = uintBitsToFloat(second.xy);
  return Footprint(shape.xy, shape.zw, rest.x, rest.y, paint.rgb, paint.a);
}
