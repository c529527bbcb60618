#version 450
// A workgroup counts how often each digit occurs in one block.
#include "radix.glsl"

layout(binding = 0) readonly buffer Draw { DrawCommand draw; };
layout(binding = 1) writeonly buffer Counts { uint counts[]; };
layout(binding = 3) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Values { uint values[]; };

shared uint tally[DIGITS];

void main() {
  uint keyCount = isFirst ? splatCount : draw.visibleSplats;
  uint block = groupIndex(), blocks = blocksFor(keyCount);
  if (block >= blocks) return;

  uint me = gl_LocalInvocationIndex;
  for (uint digit = me; digit < DIGITS; digit += gl_WorkGroupSize.x) tally[digit] = 0;
  barrier();

  uint end = min((block + 1) * KEYS_A_BLOCK, keyCount);
  for (uint i = block * KEYS_A_BLOCK + me; i < end; i += gl_WorkGroupSize.x) {
    uint key = keys[looksUp ? values[i] : i];
    if (key != CULLED) atomicAdd(tally[digitOf(key)], 1);
  }
  barrier();

  for (uint digit = me; digit < DIGITS; digit += gl_WorkGroupSize.x) {
    counts[digit * blocks + block] = tally[digit];
  }
}
