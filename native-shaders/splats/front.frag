#version 450
// Lays the slices that the tile rasterizer has gathered over the picture.
#extension GL_EXT_multiview : require

layout(binding = 0) uniform sampler2DArray slices;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 premultiplied;

void main() {
  premultiplied = texelFetch(slices, ivec3(gl_FragCoord.xy, gl_ViewIndex), 0);
}
