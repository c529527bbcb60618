// The tile rasterizer's units, in pixels. These mirror app/render/splats/host/bins.ts.
const int TILE = 4;
const ivec2 TILES_A_BIN = ivec2(8, 4);
const ivec2 BIN = TILE * TILES_A_BIN;
