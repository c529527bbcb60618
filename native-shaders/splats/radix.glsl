// A stable radix sort, eight bits at a time from the lowest. Each round counts the digits in each
// block of keys, scans those counts over the blocks and then over the digits, and scatters.
// The first round also drops the culled keys, and so finds how many splats are visible.
#include "../common/dispatch.glsl"
#include "draw-command.glsl"
#include "sort-keys.glsl"

// The most that every device allows.
const uint GROUP_SIZE = 128;
layout(local_size_x = GROUP_SIZE) in;

const uint DIGITS = 256;
const uint KEYS_AN_INVOCATION = 32;
const uint KEYS_A_BLOCK = GROUP_SIZE * KEYS_AN_INVOCATION;

layout(push_constant) uniform Round {
  uint shift;
  uint splatCount;
  bool isFirst;
  // Set in the round that turns to another key: those are still in the order of the slots.
  bool looksUp;
};

uint digitOf(uint key) {
  return (key >> shift) & (DIGITS - 1);
}

uint blocksFor(uint keyCount) {
  return (keyCount + KEYS_A_BLOCK - 1) / KEYS_A_BLOCK;
}
