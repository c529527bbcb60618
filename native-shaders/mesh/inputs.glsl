// What the host tells both mesh shaders. Written by app/render/mesh/shader-inputs.ts.

// A pipeline is made for the features that a part has, so that no part pays for the others'.
// app/render/mesh/pipelines.ts sets them.
layout(constant_id = 0) const bool SMOOTH = false;
layout(constant_id = 1) const bool FLAT = false;
layout(constant_id = 2) const bool PAINTED = false;
layout(constant_id = 3) const bool GLASS = false;
layout(constant_id = 4) const bool POINTS = false;
// For each texture: the set of coordinates that it uses, from 1, or 0 if there is no such texture.
layout(constant_id = 5) const int BASE_UV = 0;
layout(constant_id = 6) const int EMISSIVE_UV = 0;
layout(constant_id = 7) const int ROUGH_METAL_UV = 0;
layout(constant_id = 8) const int NORMAL_UV = 0;
layout(constant_id = 9) const int OCCLUSION_UV = 0;
layout(constant_id = 10) const int TRANSMISSION_UV = 0;
layout(constant_id = 11) const int THICKNESS_UV = 0;
layout(constant_id = 12) const int UV_SETS = 0;

layout(binding = 1) uniform Frame {
  // From the scene's axes to the studio's: right, up and front.
  mat3 toStudio;
  // Where this frame's copies start, in the buffers of joints and of morph weights.
  int firstJoint;
  int firstWeight;
  float pointPixels;
} frame;

layout(push_constant) uniform Part {
  mat4 matrix;
  int firstJoint;
  int firstVertex;
  int firstWeight;
  int firstMorph;
  int morphTargets;
} part;

vec3 unitOrZero(vec3 way) {
  return way * inversesqrt(max(dot(way, way), 1e-36));
}
