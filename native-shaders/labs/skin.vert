#version 450
// Two bones that meet at the origin. The first stays still. `vertexExtra` is the normal, and the
// second bone's weight.
#include "side-view.glsl"
#include "vertex.glsl"

layout(binding = 0) uniform Skin {
  // The second bone's turn, as a quaternion.
  vec4 turn;
  vec2 halfView;
  float blendsRotations;
};

mat3 matrixOf(vec4 q) {
  mat3 crossWith = mat3(0.0, q.z, -q.y, -q.z, 0.0, q.x, q.y, -q.x, 0.0);
  return mat3(1.0) + 2.0 * q.w * crossWith + 2.0 * crossWith * crossWith;
}

void main() {
  float weight = vertexExtra.w;
  // A mean of two rotations' matrices is no rotation. A mean of their quaternions is, once it has
  // been normalised.
  mat3 ofMatrices = (1.0 - weight) * mat3(1.0) + weight * matrixOf(turn);
  mat3 ofRotations = matrixOf(normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), turn, weight)));
  mat3 skin = blendsRotations > 0.0 ? ofRotations : ofMatrices;

  // The cofactors are the inverse transpose times the determinant, and exist where that is 0.
  mat3 cofactors = mat3(cross(skin[1], skin[2]), cross(skin[2], skin[0]), cross(skin[0], skin[1]));
  colour = vertexColour;
  extra = vec4(cofactors * vertexExtra.xyz, 0.0);
  gl_Position = sideView(skin * position.xyz, halfView);
}
