// In pixels.
layout(push_constant) uniform Panel {
  ivec2 topLeft;
  ivec2 size;
  ivec2 pictureSize;
  bool isSrgb;
};
