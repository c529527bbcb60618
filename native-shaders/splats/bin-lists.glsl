// What the tile rasterizer's two shaders share. In both, a workgroup takes one bin.
#include "../common/arrays.glsl"
#include "../common/dispatch.glsl"
#include "bins.glsl"
#include "footprint.glsl"

// For each bin with work: its column and row, its view, and where its list starts and ends.
QUADS(0, readonly, bins);
// Indices of footprints, nearest first. Each bin's list starts at a multiple of RUN.
WORDS(1, readonly, lists);
QUADS(2, readonly, footprints);

layout(push_constant) uniform Round {
  uint binCount;
  // The part of each list to draw. A long list takes several rounds.
  int skipped;
  int mostTaken;
  float near;
  // A tile is finished once the root of the sum of the squares of its light is no more than this.
  float leastLight;
};

// A run of 32 splats has a word for each of its bin's 32 tiles, with a bit for each splat that
// reaches the tile. So the buffer of those words lines up with the lists.
const int RUN = 32;

struct Bin {
  ivec2 corner;
  int view, first, end;
};

Bin myBin() {
  ivec4 texel = ivec4(loadQuad(bins, min(groupIndex(), binCount - 1)));
  int first = texel.z + skipped;
  return Bin(ivec2(texel.x & 0xffff, texel.x >> 16) * BIN, texel.y, first, min(texel.w, first + mostTaken));
}

int listed(int place) {
  return int(loadWord(lists, place));
}

Footprint footprintAt(int index) {
  return unpackFootprint(loadQuad(footprints, 2 * index), loadQuad(footprints, 2 * index + 1));
}
