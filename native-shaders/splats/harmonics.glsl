// A splat's colour changes with the direction that it is seen from, as real spherical harmonics.
// The includer declares DEGREE and `harmonics`: RGB for each coefficient, as half floats.
#include "../common/half.glsl"

const uint HARMONIC_WORDS = (3 * (DEGREE + 1) * (DEGREE + 1) + 1) / 2;

// Two coefficients fill three words.
vec3 weighPair(uint word, float first, float second) {
  vec2 a = unpackHalves(harmonics[word]);
  vec2 b = unpackHalves(harmonics[word + 1]);
  vec2 c = unpackHalves(harmonics[word + 2]);
  return first * vec3(a, b.x) + second * vec3(b.y, c);
}

vec3 weighLast(uint word, float weight) {
  return weight * vec3(unpackHalves(harmonics[word]), unpackHalves(harmonics[word + 1]).x);
}

// `direction` is a unit vector from the eye to the splat.
vec3 colourSeen(uint splat, vec3 direction) {
  uint word = splat * HARMONIC_WORDS;
  float x = direction.x, y = direction.y, z = direction.z;
  float xx = x * x, yy = y * y, zz = z * z;
  vec3 colour = vec3(0.5);

  if (DEGREE == 0) colour += weighLast(word, 0.2820947918);
  if (DEGREE >= 1) {
    colour += weighPair(word, 0.2820947918, -0.4886025119 * y);
    colour += weighPair(word + 3, 0.4886025119 * z, -0.4886025119 * x);
  }
  if (DEGREE >= 2) {
    colour += weighPair(word + 6, 1.0925484306 * x * y, -1.0925484306 * y * z);
    colour += weighPair(word + 9, 0.3153915653 * (2.0 * zz - xx - yy), -1.0925484306 * x * z);
  }
  if (DEGREE == 2) colour += weighLast(word + 12, 0.5462742153 * (xx - yy));
  if (DEGREE >= 3) {
    float rim = 4.0 * zz - xx - yy;
    colour += weighPair(word + 12, 0.5462742153 * (xx - yy), -0.5900435899 * y * (3.0 * xx - yy));
    colour += weighPair(word + 15, 2.8906114426 * x * y * z, -0.4570457995 * y * rim);
    colour += weighPair(
      word + 18, 0.3731763326 * z * (2.0 * zz - 3.0 * xx - 3.0 * yy), -0.4570457995 * x * rim);
    colour += weighPair(
      word + 21, 1.4453057213 * z * (xx - yy), -0.5900435899 * x * (xx - 3.0 * yy));
  }
  // The model has no upper limit. This one is the largest half float.
  return clamp(colour, 0.0, 65504.0);
}
