// The stages' triangle at 360x240, by mathematics.
import { linearToSrgb, srgbToLinear } from '../../app/core/colour.ts';

export const BACKGROUND = [61, 71, 92, 255];

/** Pixels well inside the checker's squares, both dark and light. */
export const INSIDE = [
  [184, 70],
  [130, 180],
  [240, 190],
  [172, 130],
  [190, 130],
];

/** The camera is 2.4 away, and sees half as far up as ahead. `dark` is a dark square's light. */
export function expectedAt(column, row, dark = srgbToLinear(170 / 255)) {
  const [x, y] = [(column + 0.5 - 180) / 100, (120 - row - 0.5) / 100];
  const red = (y + 0.866) / 1.732;
  const [green, blue] = [(1 - red - x) / 2, (1 - red + x) / 2];
  const [u, v] = [0.5 * red - 0.25 * green + 1.25 * blue, -0.05 * red + 1.25 * (green + blue)];
  const shade = (Math.floor(8 * u) + Math.floor(8 * v)) & 1 ? dark : 1;
  return [...[red, green, blue].map((share) => 255 * linearToSrgb(share * shade)), 255];
}
