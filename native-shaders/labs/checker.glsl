layout(binding = 2) uniform Checker {
  vec4 firstColour;
  vec4 secondColour;
  // How many squares there are along u and along v. With none, u is shown as a grey.
  vec2 squares;
};

vec4 checker(sampler2D twoByTwo, vec2 uv) {
  vec4 squareColour = mix(firstColour, secondColour, texture(twoByTwo, 0.5 * squares * uv).r);
  return squares.x > 0.0 ? squareColour : vec4(uv.xxx, 1.0);
}
