#version 450
// A workgroup moves one block's keys and splat numbers to their places, a row at a time, keeping
// ties in order. Ballots would need fewer barriers, but some drivers run subgroups of another size
// than they state, and then sort wrongly with no error.
#include "radix.glsl"

layout(binding = 0) readonly buffer Draw { DrawCommand draw; };
layout(binding = 1) readonly buffer Counts { uint inEarlierBlocks[]; };
layout(binding = 2) readonly buffer Totals { uint digitStarts[DIGITS]; };
layout(binding = 3) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Values { uint values[]; };
layout(binding = 5) writeonly buffer SortedKeys { uint sortedKeys[]; };
layout(binding = 6) writeonly buffer SortedValues { uint sortedValues[]; };

const uint WORDS = GROUP_SIZE / 32;

// For each digit: where its next key goes, and a bit for each invocation that holds it in this row.
shared uint places[DIGITS];
shared uint holders[WORDS * DIGITS];

void main() {
  uint keyCount = isFirst ? splatCount : draw.visibleSplats;
  uint block = groupIndex(), blocks = blocksFor(keyCount);
  if (block >= blocks) return;

  uint me = gl_LocalInvocationIndex, myWord = me / 32, myBit = 1u << (me % 32);
  for (uint digit = me; digit < DIGITS; digit += GROUP_SIZE)
    places[digit] = digitStarts[digit] + inEarlierBlocks[digit * blocks + block];
  for (uint i = me; i < WORDS * DIGITS; i += GROUP_SIZE) holders[i] = 0;
  barrier();

  for (uint row = 0; row < KEYS_AN_INVOCATION; row++) {
    uint i = block * KEYS_A_BLOCK + row * GROUP_SIZE + me;
    uint key = i < keyCount ? keys[looksUp ? values[i] : i] : CULLED, digit = digitOf(key);
    if (key != CULLED) atomicOr(holders[myWord * DIGITS + digit], myBit);
    barrier();

    uint ahead = 0, together = 0, start = places[digit];
    for (uint word = 0; word < WORDS; word++) {
      uint bits = holders[word * DIGITS + digit];
      together += bitCount(bits);
      ahead += bitCount(word < myWord ? bits : word == myWord ? bits & (myBit - 1) : 0);
    }
    barrier();

    if (key != CULLED) {
      // Each clears only its own bit, so the next row can start with no third barrier.
      atomicAnd(holders[myWord * DIGITS + digit], ~myBit);
      if (ahead == 0) places[digit] = start + together;
      sortedKeys[start + ahead] = key;
      sortedValues[start + ahead] = isFirst ? i : values[i];
    }
  }
}
