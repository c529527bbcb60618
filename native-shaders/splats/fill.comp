#version 450
// An invocation adds up the pixels that one run of quads will cover, in the order of drawing.
#include "../common/dispatch.glsl"
#include "drawn-quads.glsl"

layout(local_size_x = 64) in;

layout(binding = 4) writeonly buffer Fill { float pixelsOfRuns[]; };

layout(push_constant) uniform Runs {
  uint slotsAView;
  uint orderAView;
  uint views;
  uint runs;
  uint quadsARun;
  float pixelsAView;
};

void main() {
  uint run = groupIndex() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (run >= runs) return;
  float pixels = 0.0;
  uint end = min((run + 1) * quadsARun, draw.visibleSplats);
  for (uint quad = run * quadsARun; quad < end; quad++) {
    for (uint view = 0; view < views; view++) {
      Footprint footprint = footprintOf(quad, view * orderAView, view * slotsAView);
      float area = 4.0 * footprint.peak / (footprint.perWidth * footprint.perHeight);
      if (footprint.peak > 0.0) pixels += area < pixelsAView ? area : pixelsAView;
    }
  }
  pixelsOfRuns[run] = pixels;
}
