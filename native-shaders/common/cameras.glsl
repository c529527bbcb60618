// Written by app/render/cameras.ts. View space is x right, y down, z forward.
struct Camera {
  mat3 toView;
  // The eye as the sum of two floats. Subtracting them in turn loses nothing far from the origin.
  vec3 eyeHigh;
  float near;
  vec3 eyeLow;
  // A point lands on pixel focal * xy / z + centre.
  vec2 focal;
  vec2 centre;
  vec2 size;
  // Left, top, right and bottom, in pixels from the axis. A tile has those of its whole picture.
  vec4 edges;
};

const int MOST_VIEWS = 32;

layout(binding = 0) uniform Cameras {
  Camera cameras[MOST_VIEWS];
};

vec3 fromEye(Camera camera, vec3 position) {
  precise vec3 offset = (position - camera.eyeHigh) - camera.eyeLow;
  return offset;
}

// Depth is near / z: 1 at the near plane and 0 at infinity, where floats are densest.
vec4 toClip(Camera camera, vec3 position) {
  vec3 view = camera.toView * fromEye(camera, position);
  vec2 pixelTimesZ = camera.focal * view.xy + camera.centre * view.z;
  return vec4(2.0 * pixelTimesZ / camera.size - view.z, camera.near, view.z);
}
