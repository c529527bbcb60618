#version 450
// A workgroup takes one digit, and turns each block's count into the sum of the blocks before it.
#include "radix.glsl"

layout(binding = 0) readonly buffer Draw { DrawCommand draw; };
layout(binding = 1) buffer Counts { uint counts[]; };
layout(binding = 2) writeonly buffer Totals { uint totals[DIGITS]; };

shared uint runTotals[GROUP_SIZE];

void main() {
  uint blocks = blocksFor(isFirst ? splatCount : draw.visibleSplats);
  uint digit = groupIndex(), me = gl_LocalInvocationIndex;
  if (digit >= DIGITS) return;

  // Each invocation takes a run of neighbouring blocks.
  uint run = (blocks + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
  uint start = digit * blocks + min(me * run, blocks);
  uint end = digit * blocks + min((me + 1) * run, blocks);
  uint sum = 0;
  for (uint i = start; i < end; i++) sum += counts[i];
  runTotals[me] = sum;
  barrier();

  uint before = 0;
  for (uint other = 0; other < me; other++) before += runTotals[other];
  for (uint i = start; i < end; i++) {
    uint count = counts[i];
    counts[i] = before;
    before += count;
  }
  if (me == gl_WorkGroupSize.x - 1) totals[digit] = before;
}
