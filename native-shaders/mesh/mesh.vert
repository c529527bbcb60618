#version 450
#extension GL_EXT_multiview : require
#include "../common/cameras.glsl"
#include "pose.glsl"

layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec4 vertexColour;
layout(location = 2) in vec2 vertexUv;
layout(location = 3) in vec2 vertexEmissiveUv;
layout(location = 4) in vec3 vertexNormal;
layout(location = 5) in uvec4 joints;
layout(location = 6) in vec4 weights;

layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec2 emissiveUv;
layout(location = 3) out vec3 normal;
layout(location = 4) out vec3 toEye;

void main() {
  // Only lavapipe is ever asked for a second instance; instancesFor in pipeline.ts says why.
  if (gl_InstanceIndex > 0) {
    gl_Position = vec4(0.0, 0.0, 0.5, 1.0);
    return;
  }

  vec3 ownPosition = vertexPosition;
  vec3 ownNormal = vertexNormal;
  morph(ownPosition, ownNormal);
  mat4 matrix = vertexMatrix(joints, weights);
  vec3 position = (matrix * vec4(ownPosition, 1.0)).xyz;

  // The rasterizer divides the outputs by this w before it interpolates, and multiplies after.
  // That is all that perspective-correct means.
  Camera camera = cameras[gl_ViewIndex];
  gl_Position = toClip(camera, position);
  colour = vertexColour;
  uv = vertexUv;
  emissiveUv = vertexEmissiveUv;
  normal = turnNormal(mat3(matrix), ownNormal);
  toEye = -fromEye(camera, position);
}
