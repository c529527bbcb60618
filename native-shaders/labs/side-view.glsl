// Looks down -z with y up and no perspective. Depth is reversed: nearer is greater.
vec4 sideView(vec3 point, vec2 halfView) {
  return vec4(point.x / halfView.x, -point.y / halfView.y, 0.5 + 0.1 * point.z, 1.0);
}
