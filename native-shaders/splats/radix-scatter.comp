#version 450
// A workgroup moves one block's keys and splat numbers to their places, keeping ties in order.
// Each subgroup takes a run of the block, a row of keys at a time, whatever its size may be.
#extension GL_KHR_shader_subgroup_ballot : require
#include "radix.glsl"

layout(constant_id = 1) const uint SUBGROUPS = 1;

layout(binding = 0) readonly buffer Draw { DrawCommand draw; };
layout(binding = 1) readonly buffer Counts { uint inEarlierBlocks[]; };
layout(binding = 2) readonly buffer Totals { uint digitStarts[DIGITS]; };
layout(binding = 3) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Values { uint values[]; };
layout(binding = 5) writeonly buffer SortedKeys { uint sortedKeys[]; };
layout(binding = 6) writeonly buffer SortedValues { uint sortedValues[]; };

// For each subgroup and digit: first how many it has seen, and then where they start.
shared uint places[SUBGROUPS * DIGITS];

// The invocations of this subgroup that hold a key with the same digit as ours.
uvec4 peersOf(uint key) {
  uvec4 peers = subgroupBallot(key != CULLED);
  for (uint bit = 1; bit < DIGITS; bit <<= 1) {
    bool isSet = (digitOf(key) & bit) != 0;
    uvec4 setIn = subgroupBallot(isSet);
    peers &= isSet ? setIn : ~setIn;
  }
  return peers;
}

void main() {
  uint keyCount = shift == 0 ? splatCount : draw.visibleSplats;
  uint block = groupIndex(), blocks = blocksFor(keyCount);
  if (block >= blocks) return;

  uint me = gl_LocalInvocationIndex;
  for (uint i = me; i < SUBGROUPS * DIGITS; i += gl_WorkGroupSize.x) places[i] = 0;
  barrier();

  uint first = block * KEYS_A_BLOCK + gl_SubgroupID * gl_SubgroupSize * KEYS_AN_INVOCATION +
    gl_SubgroupInvocationID;
  uint myKeys[KEYS_AN_INVOCATION], ranks[KEYS_AN_INVOCATION];
  for (uint row = 0; row < KEYS_AN_INVOCATION; row++) {
    uint i = first + row * gl_SubgroupSize;
    uint key = i < keyCount ? keys[i] : CULLED;
    uvec4 peers = peersOf(key);
    uint ahead = subgroupBallotExclusiveBitCount(peers), together = subgroupBallotBitCount(peers);
    uint counter = gl_SubgroupID * DIGITS + digitOf(key);
    uint seen = places[counter];
    myKeys[row] = key;
    ranks[row] = seen + ahead;
    subgroupBarrier();
    if (key != CULLED && ahead == 0) places[counter] = seen + together;
    subgroupBarrier();
  }
  barrier();

  for (uint digit = me; digit < DIGITS; digit += gl_WorkGroupSize.x) {
    uint place = digitStarts[digit] + inEarlierBlocks[digit * blocks + block];
    for (uint subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
      uint seen = places[subgroup * DIGITS + digit];
      places[subgroup * DIGITS + digit] = place;
      place += seen;
    }
  }
  barrier();

  for (uint row = 0; row < KEYS_AN_INVOCATION; row++) {
    uint i = first + row * gl_SubgroupSize, key = myKeys[row];
    if (key == CULLED) continue;
    uint place = places[gl_SubgroupID * DIGITS + digitOf(key)] + ranks[row];
    sortedKeys[place] = key;
    sortedValues[place] = shift == 0 ? i : values[i];
  }
}
