// Finds exactly which tiles of a bin an ellipse reaches.
#include "bins.glsl"
#include "footprint.glsl"

// A byte for each row of tiles, and in it a bit for each column. `corner` is the centre of the
// bin's first pixel.
uint tilesTouched(Footprint footprint, vec2 corner) {
  vec2 centre = footprint.centre - corner;
  float radius = sqrt(footprint.peak);
  vec4 top = (vec4(0, 1, 2, 3) * TILE - centre.y) * footprint.perHeight;
  vec4 bottom = top + (TILE - 1) * footprint.perHeight;

  // At height v the ellipse spans slant * v +- width * sqrt(peak - v * v). That reaches farthest
  // right at `widest`, and left at its opposite, or else at the row's edge nearest to those.
  float slant = footprint.shear / footprint.perHeight, width = 1.0 / footprint.perWidth;
  float widest = radius * slant * inversesqrt(slant * slant + width * width);
  vec4 atLeft = clamp(vec4(-widest), top, bottom), atRight = clamp(vec4(widest), top, bottom);
  vec4 left = centre.x + slant * atLeft - width * sqrt(footprint.peak - atLeft * atLeft);
  vec4 right = centre.x + slant * atRight + width * sqrt(footprint.peak - atRight * atRight);

  // A tile's pixel centres run from its column * TILE to TILE - 1 further on.
  ivec4 first = ivec4(clamp(ceil((left - (TILE - 1)) / TILE), 0.0, 8.0));
  ivec4 afterLast = ivec4(clamp(right / TILE + 1.0, 0.0, 8.0));
  ivec4 columns = (ivec4(0xff) << first) & ((ivec4(1) << afterLast) - 1);
  columns *= ivec4(lessThan(top, vec4(radius))) & ivec4(greaterThan(bottom, vec4(-radius)));
  return uint(columns.x | (columns.y << 8) | (columns.z << 16) | (columns.w << 24));
}
