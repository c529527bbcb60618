// Morphing and skinning, as app/scene/mesh-pose.ts states them.
#include "inputs.glsl"

layout(constant_id = 13) const bool SKINNED = false;
layout(constant_id = 14) const bool MORPHS = false;

layout(binding = 2) readonly buffer JointMatrices {
  mat4 jointMatrices[];
};

layout(binding = 3) readonly buffer MorphWeights {
  float morphWeights[];
};

// For each vertex, for each target: a position's offset and a normal's. An array of vec3 would be
// padded to four floats an item.
layout(binding = 4) readonly buffer Morphs {
  float morphs[];
};

vec3 morphAt(int at) {
  return vec3(morphs[at], morphs[at + 1], morphs[at + 2]);
}

void morph(inout vec3 position, inout vec3 normal) {
  int first = part.firstMorph + (gl_VertexIndex - part.firstVertex) * part.morphTargets;
  for (int target = 0; target < part.morphTargets; target++) {
    float weight = morphWeights[frame.firstWeight + part.firstWeight + target];
    position += weight * morphAt(6 * (first + target));
    normal += weight * morphAt(6 * (first + target) + 3);
  }
}

// Linear-blend skinning is no more than a weighted sum of matrices.
mat4 vertexMatrix(uvec4 joints, vec4 weights) {
  if (!SKINNED) return part.matrix;
  uvec4 at = joints + uint(frame.firstJoint + part.firstJoint);
  return weights.x * jointMatrices[at.x] + weights.y * jointMatrices[at.y] +
         weights.z * jointMatrices[at.z] + weights.w * jointMatrices[at.w];
}

// Only the inverse transpose keeps a normal square to a stretched surface. These cross products
// are that matrix times the determinant, and unlike an inverse they survive a scale of zero.
vec3 turnNormal(mat3 matrix, vec3 normal) {
  mat3 cofactors =
      mat3(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
  vec3 turned = cofactors * normal;
  if (dot(matrix[0], cofactors[0]) < 0.0) turned = -turned;
  return unitOrZero(turned);
}
