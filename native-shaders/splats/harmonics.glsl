// A splat's colour changes with the direction that it is seen from, as real spherical harmonics.
// The includer declares both degrees and `harmonics`: RGB for each coefficient, eight halves a texel.
#include "../common/half.glsl"

const int HARMONIC_TEXELS = int(3 * (DEGREE + 1) * (DEGREE + 1) + 7) / 8;

struct Harmonics {
  uvec4 texels[10];
};

Harmonics loadHarmonics(int splat) {
  Harmonics loaded;
  for (int i = 0; i < HARMONIC_TEXELS; i++) {
    loaded.texels[i] = loadQuad(harmonics, splat * HARMONIC_TEXELS + i);
  }
  return loaded;
}

// A macro, so that every index is a constant and the texels can stay in registers.
#define HALF(n) unpackHalves(stored.texels[(n) / 8][(n) / 2 % 4])[(n) % 2]
#define RGB(k) vec3(HALF(3 * k), HALF(3 * k + 1), HALF(3 * k + 2))

// `direction` is a unit vector from the eye to the splat. Bands above SHOWN_DEGREE are left out.
vec3 colourSeen(Harmonics stored, vec3 direction) {
  float x = direction.x, y = direction.y, z = direction.z;
  float xx = x * x, yy = y * y, zz = z * z;
  vec3 colour = 0.5 + 0.2820947918 * RGB(0);
  if (SHOWN_DEGREE >= 1) {
    colour += 0.4886025119 * (z * RGB(2) - y * RGB(1) - x * RGB(3));
  }
  if (SHOWN_DEGREE >= 2) {
    colour += 1.0925484306 * (x * y * RGB(4) - y * z * RGB(5) - x * z * RGB(7)) +
      0.3153915653 * (2.0 * zz - xx - yy) * RGB(6) + 0.5462742153 * (xx - yy) * RGB(8);
  }
  if (SHOWN_DEGREE >= 3) {
    colour += 2.8906114426 * x * y * z * RGB(10) + 1.4453057213 * z * (xx - yy) * RGB(14) +
      0.3731763326 * z * (2.0 * zz - 3.0 * xx - 3.0 * yy) * RGB(12) -
      0.4570457995 * (4.0 * zz - xx - yy) * (y * RGB(11) + x * RGB(13)) -
      0.5900435899 * (y * (3.0 * xx - yy) * RGB(9) + x * (xx - 3.0 * yy) * RGB(15));
  }
  if (SHOWN_DEGREE >= 4) {
    colour += 2.5033429418 * x * y * (xx - yy) * RGB(16) +
      0.6258357354 * (xx * (xx - 6.0 * yy) + yy * yy) * RGB(24) -
      1.7701307698 * z * (y * (3.0 * xx - yy) * RGB(17) + x * (xx - 3.0 * yy) * RGB(23)) +
      0.4730873479 * (7.0 * zz - 1.0) * (2.0 * x * y * RGB(18) + (xx - yy) * RGB(22)) -
      0.6690465436 * z * (7.0 * zz - 3.0) * (y * RGB(19) + x * RGB(21)) +
      0.1057855469 * (zz * (35.0 * zz - 30.0) + 3.0) * RGB(20);
  }
  return colour;
}
