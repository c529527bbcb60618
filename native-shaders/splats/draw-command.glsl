// A VkDrawIndexedIndirectCommand, and after it the number of splats that it covers.
struct DrawCommand {
  uint indexCount;
  uint instanceCount;
  uint firstIndex;
  int vertexOffset;
  uint firstInstance;
  uint visibleSplats;
};

// An instance is a batch of quads: with only four vertices to an instance, most devices idle.
// The last is all padding, for the reason that instancesFor in app/gpu/pipeline.ts gives.
const uint QUADS_AN_INSTANCE = 256;
