layout(push_constant) uniform Layer {
  // Premultiplied: the layer's tint and opacity.
  vec4 tint;
  // How far the layer shifts between eyes. Negative is behind the screen.
  float nearness;
  int blendMode;
  // Set when the picture is to show each layer's nearness in place of its colours.
  bool showsDepth;
  // For a cell table: how far odd lines are shifted, and a tile's size, in steps of the table.
  float lineShift;
  vec2 tileSteps;
};
