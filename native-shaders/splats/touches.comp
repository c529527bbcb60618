#version 450
// Finds exactly which tiles of its bin each listed splat reaches. An invocation takes a run of
// splats, and turns a word of tiles for each splat into a word of splats for each tile.
#include "bin-lists.glsl"

layout(local_size_x = 8) in;

QUADS(3, writeonly, touchQuads);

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
  vec4 left = centre.x + slant * atLeft - width * sqrt(abs(footprint.peak - atLeft * atLeft));
  vec4 right = centre.x + slant * atRight + width * sqrt(abs(footprint.peak - atRight * atRight));

  // A tile's pixel centres run from its column * TILE to TILE - 1 further on.
  ivec4 first = ivec4(clamp(ceil((left - (TILE - 1)) / TILE), 0.0, 8.0));
  ivec4 afterLast = ivec4(clamp(right / TILE + 1.0, 0.0, 8.0));
  ivec4 columns = (ivec4(0xff) << first) & ((ivec4(1) << afterLast) - 1);
  columns *= ivec4(lessThan(top, vec4(radius))) & ivec4(greaterThan(bottom, vec4(-radius)));
  return uint(columns.x | (columns.y << 8) | (columns.z << 16) | (columns.w << 24));
}

void markRun(Bin bin, int first) {
  // For the four columns on each side: a word for each row of tiles.
  uvec4 left[4] = uvec4[](uvec4(0), uvec4(0), uvec4(0), uvec4(0)), right[4] = left;
  int count = min(RUN, bin.end - first), shift = 0;
  do {
    // Eight splats at a time, so that one word can hold a byte for each row. Always all eight, so
    // that invocations leave the small loop together: both software drivers miscompile it otherwise.
    uvec4 leftBytes = uvec4(0), rightBytes = uvec4(0);
    int bit = 0;
    do {
      Footprint footprint = footprintAt(listed(first + min(shift + bit, count - 1)));
      uint touched = tilesTouched(footprint, vec2(bin.corner) + 0.5);
      uvec4 tiles = uvec4(shift + bit < count ? touched : 0);
      leftBytes |= ((tiles >> uvec4(0, 1, 2, 3)) & 0x01010101u) << bit;
      rightBytes |= ((tiles >> uvec4(4, 5, 6, 7)) & 0x01010101u) << bit;
    } while (++bit < 8);
    for (int row = 0; row < 4; row++) {
      left[row] |= ((leftBytes >> (8 * row)) & 0xffu) << shift;
      right[row] |= ((rightBytes >> (8 * row)) & 0xffu) << shift;
    }
    shift += 8;
  } while (shift < count);

  for (int row = 0; row < 4; row++) {
    storeQuad(touchQuads, first / 4 + 2 * row, left[row]);
    storeQuad(touchQuads, first / 4 + 2 * row + 1, right[row]);
  }
}

void main() {
  Bin bin = myBin();
  int first = bin.first + RUN * int(gl_LocalInvocationIndex);
  if (groupIndex() >= binCount || first >= bin.end) return;
  do {
    markRun(bin, first);
    first += RUN * int(gl_WorkGroupSize.x);
  } while (first < bin.end);
}
