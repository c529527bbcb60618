#version 450

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 2, r32ui) writeonly uniform uimage2DArray nearness;
layout(binding = 3, r32ui) writeonly uniform uimage2DArray owners;

void main() {
  ivec3 pixel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(pixel, imageSize(owners)))) return;
  imageStore(nearness, pixel, uvec4(0));
  imageStore(owners, pixel, uvec4(0));
}
