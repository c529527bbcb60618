#version 450
// Corners arrive in the picture's own pixels. They were made relative to the camera in doubles, so
// nothing here grows with the distance from the map's origin.
#extension GL_EXT_multiview : require
#include "../common/arrays.glsl"
#include "layer.glsl"

const int MOST_VIEWS = 32;

// In pixels.
struct View {
  vec2 size;
  float eyeOffset;
};

layout(binding = 0) uniform Views {
  View views[MOST_VIEWS];
};
// Four quads a sprite, as AT in app/render/tiles/sprite-list.ts lays them out.
QUADS(1, readonly, sprites);

vec4 floatsAt(int index) {
  return uintBitsToFloat(loadQuad(sprites, index));
}

// In widths and heights of the art.
layout(location = 0) out vec2 uv;
// Its rectangle in the atlas, in texels.
layout(location = 1) flat out vec4 art;
layout(location = 2) flat out vec3 repeatsAndOpacity;
// Half of what a pixel spans of `uv`.
layout(location = 3) flat out vec2 radii;

void main() {
  int first = gl_VertexIndex & ~3;
  bvec2 isFar = bvec2(gl_VertexIndex & 1, gl_VertexIndex & 2);
  vec4 top = floatsAt(first), bottom = floatsAt(first + 1);
  art = floatsAt(first + 2);
  repeatsAndOpacity = floatsAt(first + 3).xyz;

  View view = views[gl_ViewIndex];
  vec4 side = isFar.y ? bottom : top;
  vec2 corner = (isFar.x ? side.zw : side.xy) - vec2(view.eyeOffset * nearness, 0.0);
  // An upright sprite is moved out or in to the edges of the pixels whose centres it holds. Which
  // pixels those are is then the same on every device, and the host can tell what it hides.
  vec2 across = top.zw - top.xy, down = bottom.xy - top.xy;
  bool isUpright = (across.y == 0.0 && down.x == 0.0) || (across.x == 0.0 && down.y == 0.0);
  vec2 pixel = isUpright ? clamp(ceil(corner - 0.5), vec2(0.0), view.size) : corner;

  mat2 toShares = inverse(mat2(across, down));
  uv = (vec2(isFar) + toShares * (pixel - corner)) * repeatsAndOpacity.xy;
  radii = 0.5 * sqrt(toShares[0] * toShares[0] + toShares[1] * toShares[1]) * repeatsAndOpacity.xy;
  gl_Position = vec4(2.0 * pixel / view.size - 1.0, 0.0, 1.0);
  // Only lavapipe is ever asked for a second instance; instancesFor in pipeline.ts says why.
  if (gl_InstanceIndex > 0) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
