#version 450
// Corners arrive in the picture's own pixels. They were made relative to the camera in doubles, so
// nothing here grows with the distance from the map's origin.
#extension GL_EXT_multiview : require
#include "layer.glsl"

struct Sprite {
  vec2 corners[4];
  // Its rectangle in the texture, in texels.
  vec4 art;
  vec2 repeats;
  float opacity;
};

const int MOST_VIEWS = 32;

layout(binding = 0) uniform Views {
  // The picture's width and height, and the eye's offset in pixels.
  vec4 views[MOST_VIEWS];
};
layout(binding = 1) readonly buffer Sprites { Sprite sprites[]; };

// In widths and heights of the art.
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 art;
layout(location = 2) flat out vec3 repeatsAndOpacity;

const uint TWO_TRIANGLES[6] = uint[](0, 1, 2, 2, 1, 3);

void main() {
  uint sprite = gl_VertexIndex / 6, corner = TWO_TRIANGLES[gl_VertexIndex % 6];
  vec4 view = views[gl_ViewIndex];
  vec2 pixel = sprites[sprite].corners[corner] - vec2(view.z * nearness, 0.0);
  gl_Position = vec4(2.0 * pixel / view.xy - 1.0, 0.0, 1.0);
  // Only lavapipe is ever asked for a second instance; instancesFor in pipeline.ts says why.
  if (gl_InstanceIndex > 0) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
  art = sprites[sprite].art;
  repeatsAndOpacity = vec3(sprites[sprite].repeats, sprites[sprite].opacity);
  uv = vec2(corner & 1, corner >> 1) * repeatsAndOpacity.xy;
}
