// A sprite's premultiplied colour at this pixel.
#include "../common/arrays.glsl"
#include "layer.glsl"
#include "box-filter.glsl"

// In the order of SOURCES in app/render/tiles/sprite-list.ts.
const int ART = 0, CELL_TABLE = 1, OVERVIEW = 2;
layout(constant_id = 0) const int SOURCE = ART;

// An overview has hardware mipmaps. An atlas has none, since they would mix neighbouring tiles.
layout(binding = 3) uniform sampler2D overview;
WORDS(4, readonly, cellTables);

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 art;
layout(location = 2) flat in vec3 repeatsAndOpacity;
layout(location = 3) flat in vec2 radii;

vec4 artColour() {
  vec2 copy = clamp(floor(uv), vec2(0.0), repeatsAndOpacity.xy - 1.0);
  return boxFilter(art, uv - copy, radii) * repeatsAndOpacity.z;
}

// An entry of a cell table, as app/render/tiles/cell-table.ts packs it.
const uint FLIP_X = 1u << 31, FLIP_Y = 1u << 30, FLIP_DIAGONAL = 1u << 29, PLACE_MASK = 0x3fffu;

// Here `uv` counts the table's columns and lines, and `art.x` is where the table starts. Tall tiles
// reach over several lines, and are laid over each other as sprites would be.
vec4 tableColour() {
  vec2 size = repeatsAndOpacity.xy;
  // A pixel centre that is on an edge, to within rounding, belongs to the cell right of or below it.
  vec2 place = uv + radii / 256.0;
  vec4 sum = vec4(0.0);
  for (float back = ceil(tileSteps.y) - 1.0; back >= 0.0; back--) {
    float line = floor(place.y) - back;
    float along = place.x - lineShift * mod(line, 2.0);
    vec2 cell = vec2(floor(along), line);
    vec2 inTile = (vec2(along, place.y) - cell) / tileSteps;
    ivec2 at = ivec2(clamp(cell, vec2(0.0), size - 1.0));
    uint entry = loadWord(cellTables, int(art.x) + at.y * int(size.x) + at.x);
    bool isCovered = entry != 0u && vec2(at) == cell && max(inTile.x, inTile.y) <= 1.0;

    vec4 box = vec4(inTile - radii / 256.0 / tileSteps, radii / tileSteps);
    box.xy = mix(box.xy, 1.0 - box.xy, notEqual(entry & uvec2(FLIP_X, FLIP_Y), uvec2(0u)));
    box = mix(box, box.yxwz, bvec4((entry & FLIP_DIAGONAL) != 0u));
    vec2 corner = vec2(uvec2(entry, entry >> 14) & PLACE_MASK);
    vec4 colour = boxFilter(vec4(corner, art.zw), box.xy, box.zw) * float(isCovered);
    sum = colour + sum * (1.0 - colour.a * tint.a);
  }
  return sum;
}

vec4 spriteColour() {
  vec4 colour;
  if (SOURCE == ART) colour = artColour();
  else if (SOURCE == CELL_TABLE) colour = tableColour();
  else colour = texture(overview, uv);
  colour *= tint;
  // Nearness may be negative; the encoder's depths are not.
  return showsDepth ? vec4(vec3(nearness + 2.0), 1.0) * colour.a : colour;
}
