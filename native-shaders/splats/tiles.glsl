// The tile rasterizer. An invocation keeps one tile's 16 pixels in registers, and blends the
// splats that reach it, nearest first, until no light is left.
//
// The main loop tests at its end because lavapipe runs a loop's body once more after a test at its
// start has failed, with every invocation masked off. The small one tests at its start, because
// SwiftShader loses the invocations that leave a loop of one block early.
#include "bin-lists.glsl"
#include "paint.glsl"

layout(local_size_x = 32) in;
layout(constant_id = 1) const bool TESTS_DEPTH = false;
// Set, `picture` holds the nearer slices, and these splats go under it. Otherwise they go over it.
layout(constant_id = 2) const bool GOES_UNDER = false;

WORDS(4, readonly, touches);
layout(binding = 5, PICTURE_FORMAT) uniform image2DArray picture;
layout(binding = 6) uniform sampler2DArray depths;
// For each tile: near / z at which it was finished, or 0.
WORDS(7, writeonly, finished);

// exp() would be most of the cost. A parabola that fits the 64th root of alpha, squared six
// times, is within 0.03% for every level from 0 to log(255).
const float ROOT_SCALE = 0.010812594, ROOT_SHIFT = 0.66212938, ROOT_FLOOR = 0.47864801;

vec4 gaussianFrom(vec4 scaledLevel) {
  vec4 root = scaledLevel * scaledLevel + ROOT_FLOOR;
  for (int i = 0; i < 6; i++) root *= root;
  return mix(root, vec4(MOST_ALPHA), greaterThan(root, vec4(MOST_ALPHA)));
}

// Four pixels side by side.
struct Row {
  vec4 red, green, blue, light;
};

bool isDark(Row rows[TILE]) {
  vec4 squares = rows[0].light * rows[0].light;
  for (int y = 1; y < TILE; y++) squares += rows[y].light * rows[y].light;
  return dot(squares, vec4(1.0)) <= leastLight * leastLight;
}

// A splat as one tile sees it. Its u and v are scaled so that the level needs no more work.
struct Stroke {
  vec4 u;
  float uStep, v, vStep, peak, core, depth;
  vec3 colour;
};

// An index below 0 gives a stroke that paints nothing.
Stroke strokeFor(int index, vec2 firstPixel) {
  Footprint footprint = footprintAt(max(index, 0));
  vec2 offset = firstPixel - footprint.centre;
  vec2 per = sqrt(ROOT_SCALE) * vec2(footprint.perWidth, footprint.perHeight);
  return Stroke(
    (offset.x - footprint.shear * offset.y + vec4(0, 1, 2, 3)) * per.x, -footprint.shear * per.x,
    offset.y * per.y, per.y,
    index < 0 ? 0.0 : footprint.peak * ROOT_SCALE + ROOT_SHIFT, footprint.core,
    near / footprint.depth, index < 0 ? vec3(0.0) : colourOf(footprint));
}

void blend(inout Row row, Stroke stroke, float y, vec4 depthBehind) {
  vec4 u = stroke.u + y * stroke.uStep;
  float v = stroke.v + y * stroke.vStep;
  vec4 level = (stroke.peak - v * v) - u * u;
  if (HAS_CORES) level = stroke.peak - pastCore(u * u + v * v, stroke.core, sqrt(ROOT_SCALE) * CORE_RIM);
  vec4 alpha = mix(vec4(0.0), alphaInside(gaussianFrom(level)), greaterThan(level, vec4(ROOT_SHIFT)));
  if (TESTS_DEPTH) alpha = mix(alpha, vec4(0.0), lessThan(vec4(stroke.depth), depthBehind));
  vec4 weight = alpha * row.light;
  if (HIDES) row.light -= weight;
  weight *= brightnessAt(level - ROOT_SHIFT, stroke.peak - ROOT_SHIFT);
  row.red += weight * stroke.colour.r;
  row.green += weight * stroke.colour.g;
  row.blue += weight * stroke.colour.b;
}

// Walks a bin's list, stopping at the splats that reach one tile.
struct Cursor {
  int tile, run, lastRun;
  uint splats;
};

bool isDry(Cursor cursor) {
  return cursor.splats == 0 && cursor.run < cursor.lastRun;
}

// Moves on by one run, if this one is used up.
void refill(inout Cursor cursor) {
  bool movesOn = isDry(cursor);
  cursor.run += movesOn ? RUN : 0;
  uint word = loadWord(touches, cursor.run + cursor.tile);
  cursor.splats = movesOn ? word : cursor.splats;
}

// The index of the run's next footprint, or -1 if it has no more.
int take(inout Cursor cursor) {
  int index = cursor.splats == 0 ? -1 : listed(cursor.run + max(findLSB(cursor.splats), 0));
  cursor.splats &= cursor.splats - 1;
  return index;
}

void main() {
  if (groupIndex() >= binCount) return;
  Bin bin = myBin();
  // Neighbouring invocations run in step, so they take a square of tiles, whose lists are alike.
  int me = int(gl_LocalInvocationIndex);
  ivec2 tile = ivec2((me & 1) | ((me >> 1) & 2) | ((me >> 2) & 4), ((me >> 1) & 1) | ((me >> 2) & 2));
  ivec2 corner = bin.corner + tile * TILE, lastPixel = imageSize(picture).xy - 1;

  Row rows[TILE];
  vec4 depthsBehind[TILE];
  for (int y = 0; y < TILE; y++) {
    rows[y] = Row(vec4(0.0), vec4(0.0), vec4(0.0), vec4(1.0));
    for (int x = 0; x < TILE; x++) {
      ivec3 pixel = ivec3(min(corner + ivec2(x, y), lastPixel), bin.view);
      depthsBehind[y][x] = TESTS_DEPTH ? texelFetch(depths, pixel, 0).x : 0.0;
      if (GOES_UNDER) {
        vec4 nearer = imageLoad(picture, pixel);
        rows[y].red[x] = nearer.r;
        rows[y].green[x] = nearer.g;
        rows[y].blue[x] = nearer.b;
        rows[y].light[x] = 1.0 - nearer.a;
      }
    }
  }

  Cursor cursor = Cursor(TILES_A_BIN.x * tile.y + tile.x, bin.first, (bin.end - 1) & -RUN, 0);
  cursor.splats = loadWord(touches, cursor.run + cursor.tile);
  bool goesOn;
  float reached = 1.0;
  do {
    while (isDry(cursor)) refill(cursor);
    // Two splats a turn halve the cost of keeping 64 sums from one turn to the next.
    int next = take(cursor);
    Stroke nearer = strokeFor(next, vec2(corner) + 0.5);
    refill(cursor);
    Stroke farther = strokeFor(take(cursor), vec2(corner) + 0.5);
    for (int y = 0; y < TILE; y++) {
      blend(rows[y], nearer, y, depthsBehind[y]);
      blend(rows[y], farther, y, depthsBehind[y]);
    }
    reached = next >= 0 ? nearer.depth : reached;
    // It ends on a turn that painted nothing, since lavapipe may give it one turn more.
    goesOn = !isDark(rows) && next >= 0;
  } while (goesOn);

  ivec2 tiles = lastPixel / TILE + 1, place = corner / TILE;
  bool isFinished = isDark(rows);
  if (all(lessThan(place, tiles))) {
    uint depth = isFinished ? floatBitsToUint(max(reached, 1e-30)) : 0;
    storeWord(finished, (bin.view * tiles.y + place.y) * tiles.x + place.x, depth);
  }
  for (int y = 0; y < TILE; y++) {
    for (int x = 0; x < TILE; x++) {
      ivec3 pixel = ivec3(corner + ivec2(x, y), bin.view);
      vec4 splats = vec4(rows[y].red[x], rows[y].green[x], rows[y].blue[x], 1.0 - rows[y].light[x]);
      // The last of the light goes to the colour so far, which is the best guess at what is behind.
      if (isFinished) splats = vec4(splats.rgb / splats.a, 1.0);
      if (all(lessThanEqual(pixel.xy, lastPixel))) {
        imageStore(picture, pixel, GOES_UNDER ? splats : splats + (1.0 - splats.a) * imageLoad(picture, pixel));
      }
    }
  }
}
