// A splat's shape, in the two texels that app/render/splats/pages.ts packs it in.
struct Splat {
  vec3 position;
  float opacity;
  vec3 scale;
  // Its three axes, one standard deviation long, as columns.
  mat3 axes;
};

Splat unpackSplat(uvec4 first, uvec4 second) {
  // Each scale keeps the top 21 bits of its float, less the sign. The third is split in two.
  uvec3 bits = uvec3(second.xy >> 11, ((second.x & 0x7ffu) << 10) | (second.y & 0x3ffu));
  vec3 scale = uintBitsToFloat(bits << 10);

  vec4 q = vec4(ivec4(second.z << 16, second.z, second.w << 16, second.w) >> 16);
  vec4 twice = q * (2.0 / dot(q, q));
  float xx = q.x * twice.x, yy = q.y * twice.y, zz = q.z * twice.z;
  float xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
  vec3 w = q.w * twice.xyz;
  mat3 axes = mat3(
    scale.x * vec3(1.0 - yy - zz, xy + w.z, xz - w.y),
    scale.y * vec3(xy - w.z, 1.0 - xx - zz, yz + w.x),
    scale.z * vec3(xz + w.y, yz - w.x, 1.0 - xx - yy));
  return Splat(uintBitsToFloat(first.xyz), uintBitsToFloat(first.w), scale, axes);
}
