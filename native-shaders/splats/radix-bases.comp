#version 450
// One workgroup finds where each digit's keys start, and writes the draw from their sum.
#include "radix.glsl"

layout(binding = 0) writeonly buffer Draw { DrawCommand draw; };
layout(binding = 2) buffer Totals { uint totals[DIGITS]; };

shared uint copy[DIGITS];

void main() {
  uint me = gl_LocalInvocationIndex;
  for (uint digit = me; digit < DIGITS; digit += gl_WorkGroupSize.x) copy[digit] = totals[digit];
  barrier();

  for (uint digit = me; digit < DIGITS; digit += gl_WorkGroupSize.x) {
    uint before = 0;
    for (uint lower = 0; lower < digit; lower++) before += copy[lower];
    totals[digit] = before;
    if (digit == DIGITS - 1) {
      uint visible = before + copy[digit];
      uint instances = (visible + QUADS_AN_INSTANCE - 1) / QUADS_AN_INSTANCE + 1;
      draw = DrawCommand(QUADS_AN_INSTANCE * 6, instances, 0, 0, 0, visible);
    }
  }
}
