// What the host tells both mesh shaders. Written by app/render/mesh/shader-inputs.ts.

layout(binding = 1) uniform Frame {
  vec3 up;
  // Where this frame's copies start, in the buffers of matrices and of morph weights.
  int firstMatrix;
  vec3 keyDirection;
  int firstWeight;
  vec3 sky;
  bool showsDepth;
  vec3 ground;
  float reflectance;
  vec3 key;
  vec3 lamp;
} frame;

layout(push_constant) uniform Part {
  vec4 colour;
  vec3 emissive;
  float shininess;
  float alphaCutoff;
  bool isUnlit;
  bool isSkinned;
  // Its node's matrix, or the first of its skin's.
  int matrix;
  int firstVertex;
  int firstWeight;
  int firstMorph;
  int morphTargets;
} part;
