// The mean of the texels under a pixel, each by the area that it covers. Magnified, that is crisp
// pixel art with even edges; minified, it does not shimmer. The box is cut to the art, so nothing
// bleeds in from beside it.

// Set when a pixel may span more than one texel. It never spans more than two: the host picks a
// smaller level. A constant, because lavapipe would run both sides of a branch.
layout(constant_id = 1) const bool IS_MINIFIED = true;

layout(binding = 2) uniform sampler2D atlas;

vec4 fetch(float x, float y) {
  return textureLod(atlas, vec2(x, y), 0.0);
}

// `art` is a rectangle of the atlas. `uv` and `radii` are in its widths and heights.
vec4 boxFilter(vec4 art, vec2 uv, vec2 radii) {
  vec2 centre = uv * art.zw;
  vec2 radius = clamp(radii * art.zw, 1.0 / 256.0, 1.0);
  // A sliver of a texel is rounding error.
  const float SLIVER = 1.0 / 1024.0;
  vec2 low = clamp(centre - radius + SLIVER, vec2(0.0), art.zw - SLIVER);
  vec2 high = clamp(centre + radius - SLIVER, low + SLIVER, art.zw);

  // One bilinear fetch weighs two texels each way, if it is placed between them by their shares.
  vec2 first = floor(low);
  vec2 pairEnd = min(first + 2.0, high);
  vec2 pair = art.xy + first + 0.5 + max(pairEnd - first - 1.0, 0.0) / (pairEnd - low);
  if (!IS_MINIFIED) return fetch(pair.x, pair.y);

  // The box may reach a third texel each way.
  vec2 third = art.xy + first + 2.5;
  vec2 share = (high - pairEnd) / (high - low);
  return mix(
    mix(fetch(pair.x, pair.y), fetch(third.x, pair.y), share.x),
    mix(fetch(pair.x, third.y), fetch(third.x, third.y), share.x),
    share.y
  );
}
