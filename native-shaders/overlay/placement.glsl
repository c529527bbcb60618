// In pixels.
layout(push_constant) uniform Placement {
  ivec2 topLeft;
  ivec2 size;
  ivec2 pictureSize;
};
