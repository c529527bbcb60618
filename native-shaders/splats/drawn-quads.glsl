// The sorted footprints, as the blend path draws them: farthest first.
#include "../common/arrays.glsl"
#include "draw-command.glsl"
#include "footprint.glsl"

layout(binding = 1) readonly buffer Draw { DrawCommand draw; };
layout(binding = 2) readonly buffer Order { uint nearestFirst[]; };
QUADS(3, readonly, footprints);

// The starts are those of one view's order and slots. A quad past the last reads something harmless.
Footprint footprintOf(uint quad, uint orderStart, uint slotStart) {
  uint visible = draw.visibleSplats;
  int at = int(slotStart + (quad < visible ? nearestFirst[orderStart + visible - 1 - quad] : 0));
  return unpackFootprint(loadQuad(footprints, 2 * at), loadQuad(footprints, 2 * at + 1));
}
