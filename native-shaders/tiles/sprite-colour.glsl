// A sprite's premultiplied colour at this pixel.
#include "layer.glsl"

// An overview has hardware mipmaps. An atlas has none, since they would mix neighbouring tiles.
layout(constant_id = 0) const bool IS_OVERVIEW = false;

layout(binding = 2) uniform sampler2D atlas;
layout(binding = 3) uniform sampler2D overview;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 art;
layout(location = 2) flat in vec3 repeatsAndOpacity;

// The mean of the texels under this pixel, each by the area that it covers. Magnified, that is
// crisp pixel art with even edges; minified, it does not shimmer. The box is cut to the art, so
// nothing bleeds in from beside it.
vec4 boxFilter() {
  vec2 centre = (uv - clamp(floor(uv), vec2(0.0), repeatsAndOpacity.xy - 1.0)) * art.zw;
  vec2 alongX = dFdx(uv) * art.zw, alongY = dFdy(uv) * art.zw;
  vec2 radius = clamp(0.5 * sqrt(alongX * alongX + alongY * alongY), 1.0 / 256.0, 1.0);
  // A sliver of a texel is rounding error; taking it would only cost another fetch.
  const float SLIVER = 1.0 / 1024.0;
  vec2 low = clamp(centre - radius + SLIVER, vec2(0.0), art.zw - SLIVER);
  vec2 high = clamp(centre + radius - SLIVER, low + SLIVER, art.zw);

  // One bilinear fetch weighs two texels each way, if it is placed between them by their shares.
  vec4 sum = vec4(0.0);
  for (float y = floor(low.y); y < high.y; y += 2.0) {
    for (float x = floor(low.x); x < high.x; x += 2.0) {
      vec2 first = vec2(x, y);
      vec2 both = min(first + 2.0, high) - max(first, low);
      vec2 second = max(min(first + 2.0, high) - (first + 1.0), 0.0);
      sum += both.x * both.y * textureLod(atlas, art.xy + first + 0.5 + second / both, 0.0);
    }
  }
  return sum / ((high.x - low.x) * (high.y - low.y));
}

vec4 spriteColour() {
  vec4 colour = (IS_OVERVIEW ? texture(overview, uv) : boxFilter()) * tint * repeatsAndOpacity.z;
  // Nearness may be negative; the encoder's depths are not.
  return showsDepth ? vec4(vec3(nearness + 2.0), 1.0) * colour.a : colour;
}
