#version 450
#extension GL_EXT_multiview : require
#include "../common/cameras.glsl"
#include "pose.glsl"

layout(constant_id = 21) const bool LINES = false;
// As in app/scene/mesh-passes.ts.
const float STROKE_LIFT = 1.002;

layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec4 vertexColour;
layout(location = 2) in vec3 vertexNormal;
layout(location = 3) in vec4 vertexTangent;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec2 uv0;
layout(location = 7) in vec2 uv1;
layout(location = 8) in vec2 uv2;
layout(location = 9) in vec2 uv3;

layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 firstUvs;
layout(location = 2) out vec4 lastUvs;
layout(location = 3) out vec3 normal;
layout(location = 4) out vec4 tangent;
layout(location = 5) out vec4 toEyeAndScale;

void main() {
  // Only lavapipe is ever asked for a second instance; instancesFor in pipeline.ts says why.
  if (gl_InstanceIndex > 0) {
    gl_Position = vec4(0.0, 0.0, 0.5, 1.0);
    return;
  }

  vec3 ownPosition = vertexPosition;
  vec3 ownNormal = vertexNormal;
  if (MORPHS) morph(ownPosition, ownNormal);
  mat4 matrix = vertexMatrix(joints, weights);
  vec3 position = (matrix * vec4(ownPosition, 1.0)).xyz;

  // The rasterizer divides the outputs by this w before it interpolates, and multiplies after.
  // That is all that perspective-correct means.
  Camera camera = cameras[gl_ViewIndex];
  gl_Position = toClip(camera, position);
  if (POINTS || LINES) gl_Position.z *= STROKE_LIFT;
  if (POINTS) {
    // Larger points of Vulkan's own are optional, so each is four vertices, spread into a square.
    int corner = gl_VertexIndex - part.firstVertex;
    vec2 outwards = vec2(corner & 1, corner >> 1 & 1) * 2.0 - 1.0;
    gl_Position.xy += outwards * frame.pointPixels / camera.size * gl_Position.w;
  }

  // Light is worked out in the studio's axes.
  mat3 turn = frame.toStudio * mat3(matrix);
  float volume = determinant(turn);
  if (PAINTED) colour = vertexColour;
  if (UV_SETS > 0) firstUvs = vec4(uv0, UV_SETS > 1 ? uv1 : vec2(0.0));
  if (UV_SETS > 2) lastUvs = vec4(uv2, uv3);
  if (SMOOTH) normal = turnNormal(turn, ownNormal);
  if (NORMAL_UV > 0) {
    tangent = vec4(unitOrZero(turn * vertexTangent.xyz), vertexTangent.w * sign(volume));
  }
  vec3 toEye = frame.toStudio * -fromEye(camera, position);
  toEyeAndScale = vec4(toEye, GLASS ? pow(abs(volume), 1.0 / 3.0) : 1.0);
}
