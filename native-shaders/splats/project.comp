#version 450
// Culls each splat of the listed clusters, and gives it a footprint and a sort key for each eye.
// Results go in slots: those clusters, packed together in the order of the list.
#include "../common/arrays.glsl"
#include "../common/cameras.glsl"
#include "../common/colour.glsl"
#include "../common/cut.glsl"
#include "../common/dispatch.glsl"
#include "bins.glsl"
#include "footprint.glsl"
#include "modes.glsl"
#include "sort-keys.glsl"
#include "splat.glsl"

const uint CLUSTER = 128, LANES_IN_TURNS = 4, EVERY_TURN = 0xffffffffu;
layout(local_size_x = CLUSTER) in;
layout(constant_id = 0) const uint DEGREE = 0;
layout(constant_id = 1) const uint VIEWS = 1;
layout(constant_id = 2) const bool SORTS_BY_DISTANCE = false;
// Were these uniforms, lavapipe 22.3 would compile the shader again for each dispatch, and leak it.
layout(constant_id = 3) const uint MODE = 0;
layout(constant_id = 4) const uint SHOWN_DEGREE = 0;
layout(constant_id = 5) const bool HAS_STATES = false;
// For an object whose colours are not in the space in which the picture is blended.
layout(constant_id = 6) const bool TO_LINEAR = false;
layout(constant_id = 7) const bool TO_ENCODED = false;
// For one of several slices on the tile path, where half of the splats turn out to be hidden.
layout(constant_id = 8) const bool SIFTS = false;
// For the tile path: a few invocations take a whole cluster, in turns.
layout(constant_id = 10) const bool IN_TURNS = false;

struct Look {
  // A point inside the scene, from which depth keys are measured.
  vec3 pivot;
  // Added to every footprint's variance, in pixels squared, so that none falls between pixels.
  float filterVariance;
  Crop crop;
  mat3 grade;
  vec4 selection;
  float minOpacity;
  float maxSize;
  // The length, in the project, of one of the object's units.
  float unit;
  // A splat is dimmed by as much as the rest of the filter spreads it.
  float uncompensatedVariance;
  bool isDraft;
  // Added to a splat's index in its file, to order it among ties with other objects.
  uint firstRank;
  uint lastState;
};

layout(binding = 1) uniform Settings {
  Look look;
  vec4 pivotDepths[MOST_VIEWS];
};
// For each cluster: its place in this page, under a bit that says that sifting it would not pay; its
// place among the slots, under a byte of weight; and the range of keys that this slice takes.
QUADS(2, readonly, listed);
QUADS(3, readonly, splats);
QUADS(4, readonly, harmonics);
WORDS(5, writeonly, keys);
QUADS(6, writeonly, footprints);
// The first column and row of bins that each footprint reaches, and those after its last.
PAIRS(7, writeonly, binRanges);
WORDS(8, readonly, states);
// Each splat's index in its file.
WORDS(9, readonly, sources);
WORDS(10, writeonly, ranks);
// For each view, a summed-area table of the tiles that light still passes.
WORDS(11, readonly, openTiles);

layout(push_constant) uniform Page {
  uint listStart;
  uint clusterCount;
  uint slotsAView;
  bool writesBins;
  // Whether the first view's keys serve them all.
  bool sharesOrder;
};

#include "harmonics.glsl"

// A CPU device reads a uniform again at each turn of a loop. These are read once.
Camera firstCamera;
Look own;
float firstPivotDepth;

Camera cameraOf(uint view) {
  // Not `?:`, for which glslang writes invalid SPIR-V when only one side is a uniform.
  Camera camera = firstCamera;
  if (view != 0) camera = cameras[view];
  return camera;
}

const float CENTRE_VARIANCE = 0.25;
const float ELLIPSOID_SIGMAS = 2.0;
const float ELLIPSOID_LEAST_OPACITY = 0.15;

// The core that gives a splat `opacity` times a plain one's mass. app/reference/core.ts derives
// the quadratic of which this is the root.
float coreOf(float opacity) {
  const float MOST_OPACITY = 1.5625, HALF_LINEAR = 0.5094617, PER_SQUARE = 0.5398773;
  float excess = min(opacity, MOST_OPACITY) - 1.0;
  return excess > 0.0 ? sqrt(HALF_LINEAR * HALF_LINEAR + PER_SQUARE * excess) - HALF_LINEAR : 0.0;
}

// Perspective is taken as linear around a centre. That blows up far outside the picture, so the
// model holds the slope within 1.3 times the picture's own. This is in pixels.
vec2 leanAt(Camera camera, vec2 slope) {
  vec2 spare = 0.15 * (camera.edges.zw - camera.edges.xy);
  return clamp(camera.focal * slope, camera.edges.xy - spare, camera.edges.zw + spare);
}

// `extent` is how far the footprint reaches from its centre, in pixels.
bool project(Camera camera, Splat splat, out Footprint footprint, out vec2 extent) {
  vec3 view = camera.toView * fromEye(camera, splat.position);
  float perDepth = 1.0 / view.z;
  vec2 slope = view.xy * perDepth;
  footprint.centre = camera.focal * slope + camera.centre;
  footprint.depth = view.z;

  vec2 lean = leanAt(camera, slope);
  mat3 axes = transpose(camera.toView);
  float stretch = MODE == CENTRES ? 0.0 : perDepth;
  vec3 alongX = (camera.focal.x * axes[0] - lean.x * axes[2]) * splat.axes * stretch;
  vec3 alongY = (camera.focal.y * axes[1] - lean.y * axes[2]) * splat.axes * stretch;

  // The covariance is [xx xy; xy yy]. Its determinant is taken from a cross product, because
  // xx * yy - xy * xy cancels to noise for a long, thin splat.
  float variance = MODE == CENTRES ? CENTRE_VARIANCE : own.filterVariance;
  float xx = dot(alongX, alongX), xy = dot(alongX, alongY), yy = dot(alongY, alongY);
  vec3 normal = cross(alongX, alongY);
  float unfiltered = dot(normal, normal);
  float determinant = unfiltered + variance * (xx + yy + variance);
  float undimmed = unfiltered + own.uncompensatedVariance * (xx + yy + own.uncompensatedVariance);
  xx += variance;
  yy += variance;
  float opacity = splat.opacity * (own.uncompensatedVariance < variance ? sqrt(undimmed / determinant) : 1.0);
  if (MODE == CENTRES) opacity = 1.0;

  // A core brings the rim no farther out than that of a splat of opacity 1.
  footprint.peak = min(log(opacity / LEAST_ALPHA), own.isDraft ? MOST_DRAFT_PEAK : MOST_PEAK);
  footprint.core = MODE == ELLIPSOIDS || own.isDraft ? 0.0 : coreOf(opacity);
  if (MODE == ELLIPSOIDS) footprint.peak = 0.5 * ELLIPSOID_SIGMAS * ELLIPSOID_SIGMAS;
  footprint.perWidth = sqrt(0.5 * yy / determinant);
  footprint.perHeight = sqrt(0.5 / yy);
  footprint.shear = xy / yy;
  extent = sqrt(2.0 * footprint.peak * vec2(xx, yy));

  // Each test is one that a NaN fails.
  vec2 offCentre = abs(footprint.centre - 0.5 * camera.size);
  float leastOpacity = MODE == ELLIPSOIDS ? ELLIPSOID_LEAST_OPACITY : LEAST_ALPHA;
  return view.z > camera.near && opacity >= leastOpacity && determinant < 1e37 &&
    all(lessThan(offCentre, 0.5 * camera.size + extent));
}

bool survivesCut(Splat splat) {
  return splat.opacity > 0.0 && splat.opacity >= own.minOpacity &&
    all(lessThanEqual(splat.scale, vec3(own.maxSize))) && isInCrop(own.crop, splat.position);
}

// Measured from the pivot, so that parallel eyes round alike, and one sort is exact for them all.
uint keyFor(uint view, vec3 position) {
  float depth = (cameraOf(view).toView * (position - own.pivot)).z + (view == 0 ? firstPivotDepth : pivotDepths[view].x);
  if (SORTS_BY_DISTANCE) depth = own.unit * length(fromEye(cameraOf(view), position));
  return depth > 0.0 ? floatBitsToUint(depth) : 0;
}

bool hasOpenTile(uint view, ivec2 first, ivec2 last) {
  ivec2 table = (ivec2(cameraOf(view).size) + TILE - 1) / TILE + 1;
  ivec2 from = min(first >> findLSB(TILE), table - 1), to = clamp((last >> findLSB(TILE)) + 1, from, table - 1);
  int top = (int(view) * table.y + from.y) * table.x, bottom = (int(view) * table.y + to.y) * table.x;
  return loadWord(openTiles, bottom + to.x) + loadWord(openTiles, top + from.x) !=
    loadWord(openTiles, top + to.x) + loadWord(openTiles, bottom + from.x);
}

// Returns whether the view sees the splat.
bool storeFootprint(uint view, uint slot, Splat splat, Harmonics stored, bool isKept, uint state) {
  Footprint footprint;
  vec2 extent;
  bool isVisible = project(cameraOf(view), splat, footprint, extent) && isKept;
  // The pixels of its box. A NaN or an infinity must not become an index.
  vec2 size = cameraOf(view).size;
  ivec2 firstPixel = ivec2(isVisible ? max(ceil(footprint.centre - extent - 0.5), 0.0) : size);
  ivec2 lastPixel = ivec2(isVisible ? floor(min(footprint.centre + extent - 0.5, size - 1.0)) : vec2(0.0));
  isVisible = isVisible && all(lessThanEqual(firstPixel, lastPixel));
  if (SIFTS) isVisible = hasOpenTile(view, firstPixel, lastPixel) && isVisible;
  vec3 colour = own.grade * colourSeen(stored, normalize(fromEye(cameraOf(view), splat.position)));
  // The model has no upper limit. This one is the largest half float.
  footprint.colour = clamp(colour, 0.0, 65504.0);
  if (HAS_STATES) footprint.colour = tinted(footprint.colour, state, own.selection);
  if (TO_LINEAR) footprint.colour = srgbToLinear(footprint.colour);
  if (TO_ENCODED) footprint.colour = linearToSrgb(footprint.colour);
  uvec4 first, second;
  packFootprint(footprint, first, second);
  // A peak of 0 covers nothing: another eye may see this splat, and so have it drawn.
  if (!isVisible) second.w = 0;

  uint at = view * slotsAView + slot;
  storeQuad(footprints, 2 * at, first);
  storeQuad(footprints, 2 * at + 1, second);
  if (writesBins) {
    uvec4 bins = uvec4(firstPixel >> findLSB(BIN), (lastPixel >> findLSB(BIN)) + 1);
    storePair(binRanges, at, isVisible ? bins.xz | (bins.yw << 16) : uvec2(0));
  }
  return isVisible;
}

bool isInSlice(uint key, uvec4 cluster) {
  return key >= cluster.z && key < cluster.w;
}

void projectMember(uvec4 cluster, uint member) {
  uint slot = (cluster.y & 0xffffffu) * CLUSTER + member;
  int index = int(cluster.x * CLUSTER + member);
  Splat splat = unpackSplat(loadQuad(splats, 2 * index), loadQuad(splats, 2 * index + 1));
  uint source = loadWord(sources, index), stateAt = min(source, own.lastState);
  uint state = HAS_STATES ? stateIn(loadWord(states, stateAt >> 2), stateAt) : 0;
  bool isKept = survivesCut(splat) && (state & LEFT_OUT) == 0;
  splat.opacity *= unfaded(state) * (1.0 - float(cluster.y >> 24) / 255.0);
  Harmonics stored = loadHarmonics(index);

  // The first two views are spelt out: with a constant index, a camera is read once, not per splat.
  uint key = keyFor(0, splat.position);
  bool isSeen = storeFootprint(0, slot, splat, stored, isKept && isInSlice(key, cluster), state);
  if (VIEWS > 1) {
    bool isWanted = isKept && isInSlice(sharesOrder ? key : keyFor(1, splat.position), cluster);
    isSeen = storeFootprint(1, slot, splat, stored, isWanted, state) || isSeen;
  }
  for (uint view = 2; view < VIEWS; view++) {
    bool isWanted = isKept && isInSlice(sharesOrder ? key : keyFor(view, splat.position), cluster);
    isSeen = storeFootprint(view, slot, splat, stored, isWanted, state) || isSeen;
  }

  storeWord(keys, slot, isSeen ? key : CULLED);
  storeWord(ranks, slot, isSeen ? own.firstRank + source : CULLED);
  for (uint view = 1; view < VIEWS && !sharesOrder; view++) {
    storeWord(keys, view * slotsAView + slot, isSeen ? keyFor(view, splat.position) : CULLED);
  }
}

// A quick look at the sphere round a splat, which never says no to one that shows.
bool mayShow(uint view, Splat splat, uvec4 cluster) {
  const float DEVIATIONS = 3.34;
  Camera camera = cameraOf(view);
  vec3 place = camera.toView * fromEye(camera, splat.position);
  float perDepth = 1.0 / place.z, largest = max(splat.scale.x, max(splat.scale.y, splat.scale.z));
  vec2 lean = leanAt(camera, place.xy * perDepth);
  vec2 spread = own.unit * largest * perDepth * sqrt(camera.focal * camera.focal + lean * lean);
  vec2 extent = DEVIATIONS * sqrt(spread * spread + max(own.filterVariance, CENTRE_VARIANCE));
  vec2 centre = camera.focal * place.xy * perDepth + camera.centre;
  bool isInView = place.z > camera.near &&
    all(lessThan(abs(centre - 0.5 * camera.size), 0.5 * camera.size + extent));
  ivec2 first = ivec2(isInView ? max(centre - extent, 0.0) : vec2(0.0));
  ivec2 last = ivec2(isInView ? min(centre + extent, camera.size - 1.0) : vec2(0.0));
  uint key = sharesOrder ? keyFor(0, splat.position) : keyFor(view, splat.position);
  return hasOpenTile(view, first, last) && isInView && isInSlice(key, cluster);
}

// A CPU device runs its lanes in step, and saves nothing on one that stops. So it looks at all of a
// cluster quickly, and then turns only for what may show. This gives a bit for each of those turns.
uint sift(uvec4 cluster, uint lane, bool isPlain) {
  uint showing = isPlain ? EVERY_TURN : 0, turn = 0;
  do {
    uint index = cluster.x * CLUSTER + LANES_IN_TURNS * turn + lane;
    Splat splat = unpackSplat(loadQuad(splats, 2 * index), loadQuad(splats, 2 * index + 1));
    bool isSeen = mayShow(0, splat, cluster);
    for (uint view = 1; view < VIEWS; view++) isSeen = mayShow(view, splat, cluster) || isSeen;
    showing |= uint(isSeen) << turn;
  } while (++turn < (isPlain ? 1 : CLUSTER / LANES_IN_TURNS));
  return showing;
}

void main() {
  uint me = gl_LocalInvocationIndex, lane = me % LANES_IN_TURNS;
  uint place = IN_TURNS ? (groupIndex() * CLUSTER + me) / LANES_IN_TURNS : groupIndex();
  if (place >= clusterCount) return;
  firstCamera = cameras[0];
  own = look;
  firstPivotDepth = pivotDepths[0].x;
  uvec4 cluster = loadQuad(listed, listStart + place);
  bool isPlain = cluster.x >> 31 != 0;
  cluster.x &= 0x7fffffffu;
  if (!IN_TURNS) {
    projectMember(cluster, me);
    return;
  }
  uint turns = SIFTS ? sift(cluster, lane, isPlain) : EVERY_TURN;
  do {
    projectMember(cluster, LANES_IN_TURNS * max(findLSB(turns), 0) + lane);
    turns &= turns - 1;
  } while (turns != 0);
}
