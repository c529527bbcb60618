// The tile rasterizer. A workgroup takes one bin's list of splats, nearest first, a batch at a
// time. Each invocation first tests 32 splats against all 32 tiles of the bin, and then blends
// those that reach its own tile, whose 16 pixels it keeps in registers.
#include "../common/dispatch.glsl"
#include "paint.glsl"
#include "tile-touches.glsl"

layout(local_size_x = 32) in;
layout(constant_id = 1) const bool TESTS_DEPTH = false;

// For each bin with work: its column and row, its view, and where its list starts and ends.
layout(binding = 0, rgba32ui) readonly uniform uimageBuffer bins;
layout(binding = 1, r32ui) readonly uniform uimageBuffer lists;
layout(binding = 2, rgba32ui) readonly uniform uimageBuffer footprints;
layout(binding = 3, PICTURE_FORMAT) uniform image2DArray picture;
layout(binding = 4) uniform sampler2DArray depths;

layout(push_constant) uniform Round {
  uint binCount;
  // The part of each list to draw. A long list takes several rounds, its farthest part first.
  uint skipped;
  uint mostTaken;
  float near;
};

const uint TILES = 32, BATCH = 32 * 32;
// The model stops once so little light is left.
const float LEAST_LIGHT = 1e-4;

// For each run of 32 splats and each tile: a bit for each splat that reaches the tile.
shared uint touches[32 * TILES];
shared uint lastBatchWithLight;

Footprint footprintAt(uint place) {
  int at = int(imageLoad(lists, int(place)).x);
  return unpackFootprint(imageLoad(footprints, 2 * at), imageLoad(footprints, 2 * at + 1));
}

// Turns a word of tiles for each splat into a word of splats for each tile, eight splats at a time.
void findTouches(uint first, uint end, vec2 corner) {
  uvec4 left[4] = uvec4[](uvec4(0), uvec4(0), uvec4(0), uvec4(0)), right[4] = left;
  uint splat = 0;
  do {
    uvec4 leftBytes = uvec4(0), rightBytes = uvec4(0);
    uint shift = splat;
    do {
      uint place = first + splat;
      uint tiles = place < end ? tilesTouched(footprintAt(min(place, end - 1)), corner) : 0;
      leftBytes |= ((uvec4(tiles) >> uvec4(0, 1, 2, 3)) & 0x01010101u) << (splat & 7);
      rightBytes |= ((uvec4(tiles) >> uvec4(4, 5, 6, 7)) & 0x01010101u) << (splat & 7);
      splat++;
    } while ((splat & 7) != 0 && first + splat < end);
    for (int row = 0; row < 4; row++) {
      left[row] |= ((leftBytes >> (8 * row)) & 0xffu) << shift;
      right[row] |= ((rightBytes >> (8 * row)) & 0xffu) << shift;
    }
  } while (splat < 32 && first + splat < end);

  uint at = gl_LocalInvocationIndex * TILES;
  for (int row = 0; row < 4; row++) {
    for (int column = 0; column < 4; column++) {
      touches[at + 8 * row + column] = left[row][column];
      touches[at + 8 * row + column + 4] = right[row][column];
    }
  }
}

// Four pixels side by side.
struct Row {
  vec4 red, green, blue, light, farthest;
};

// exp() would be most of the cost. A parabola that fits its 32nd root, squared five times, is
// within 0.1% for levels from 0 to log(255).
const float ROOT_SCALE = 0.02116585, ROOT_SHIFT = 0.61898166, ROOT_FLOOR = 0.45788525;

vec4 gaussianAt(vec4 level) {
  vec4 root = level * ROOT_SCALE + ROOT_SHIFT;
  root = root * root + ROOT_FLOOR;
  root *= root;
  root *= root;
  root *= root;
  root *= root;
  return root * root;
}

void blendRow(inout Row row, Footprint footprint, vec3 colour, vec4 across, float down) {
  vec4 u = across - down * footprint.shear * footprint.perWidth;
  float v = down * footprint.perHeight;
  vec4 level = (footprint.peak - v * v) - u * u;
  vec4 alpha = gaussianAt(level);
  alpha = mix(alpha, vec4(MOST_ALPHA), greaterThan(alpha, vec4(MOST_ALPHA)));
  alpha = mix(vec4(0.0), alpha, greaterThan(level, vec4(0.0)));
  if (TESTS_DEPTH) alpha = mix(alpha, vec4(0.0), greaterThan(vec4(footprint.depth), row.farthest));
  vec4 weight = alpha * row.light;
  row.light -= weight;
  row.red += weight * colour.r;
  row.green += weight * colour.g;
  row.blue += weight * colour.b;
}

void main() {
  if (groupIndex() >= binCount) return;
  uvec4 bin = imageLoad(bins, int(groupIndex()));
  ivec2 binCorner = ivec2(bin.x & 0xffffu, bin.x >> 16) * BIN;
  uint first = bin.z + skipped, end = min(bin.w, first + mostTaken);

  // Neighbouring invocations run in step, so they take a square of tiles, whose lists are alike.
  uint me = gl_LocalInvocationIndex;
  ivec2 tile = ivec2((me & 1) | ((me >> 1) & 2) | ((me >> 2) & 4), ((me >> 1) & 1) | ((me >> 2) & 2));
  ivec2 corner = binCorner + tile * TILE;
  Row rows[TILE];
  for (int y = 0; y < TILE; y++) rows[y] = Row(vec4(0.0), vec4(0.0), vec4(0.0), vec4(1.0), vec4(0.0));

  bool hasLight = true;
  if (me == 0) lastBatchWithLight = ~0u;
  do {
    findTouches(first + 32 * me, end, vec2(binCorner) + 0.5);
    barrier();

    uint runs = hasLight ? min((end - first + 31) / 32, 32) : 0, run = 0, splats = 0;
    do {
      do {
        if (splats == 0 && run < runs) splats = touches[run++ * TILES + 8 * tile.y + tile.x];
      } while (splats == 0 && run < runs);
      Footprint footprint = footprintAt(splats == 0 ? first : first + 32 * (run - 1) + findLSB(splats));
      if (splats == 0) footprint.peak = 0.0;
      splats &= splats - 1;

      vec2 offset = vec2(corner) + 0.5 - footprint.centre;
      vec4 across = (offset.x + vec4(0, 1, 2, 3)) * footprint.perWidth;
      vec3 colour = colourOf(footprint);
      blendRow(rows[0], footprint, colour, across, offset.y);
      blendRow(rows[1], footprint, colour, across, offset.y + 1.0);
      blendRow(rows[2], footprint, colour, across, offset.y + 2.0);
      blendRow(rows[3], footprint, colour, across, offset.y + 3.0);
      hasLight = dot(rows[0].light + rows[1].light + rows[2].light + rows[3].light, vec4(1.0)) > 16 * LEAST_LIGHT;
    } while (hasLight && (splats != 0 || run < runs));

    if (hasLight) lastBatchWithLight = first;
    barrier();
    first += BATCH;
  } while (first < end && lastBatchWithLight == first - BATCH);

  ivec2 size = imageSize(picture).xy;
  for (int y = 0; y < TILE; y++) {
    for (int x = 0; x < TILE; x++) {
      ivec3 pixel = ivec3(corner + ivec2(x, y), bin.y);
      if (any(greaterThanEqual(pixel.xy, size))) continue;
      vec4 splats = vec4(rows[y].red[x], rows[y].green[x], rows[y].blue[x], 1.0 - rows[y].light[x]);
      imageStore(picture, pixel, splats + rows[y].light[x] * imageLoad(picture, pixel));
    }
  }
}
