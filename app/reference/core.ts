// Merging splats keeps their mass, so an opacity may pass 1. Such a splat has a solid core, and
// the Gaussian's falloff is squeezed between that and the rim.
import { MOST_OPACITY } from '../scene/splats.ts';

/** In standard deviations. Mass is counted inside the rim, and above the Gaussian's level there. */
const RIM = 3;

/** The share of a normal distribution within RIM of its mean. */
const SHARE_INSIDE = 0.9973002039367398;
const FLOOR = Math.exp(-0.5 * RIM * RIM);
// The falloff above that floor, integrated over x = r / RIM: by itself, and times x.
const AREA = (Math.sqrt(Math.PI / 2) * SHARE_INSIDE) / RIM - FLOOR;
const MASS = (1 - FLOOR) / (RIM * RIM) - FLOOR / 2;
// A core out to x = u has the mass (1 - FLOOR) u² / 2, and the falloff around it has
// (1 - u) (u AREA + (1 - u) MASS). Together they are MASS + LINEAR u + SQUARE u².
const LINEAR = AREA - 2 * MASS;
const SQUARE = (1 - FLOOR) / 2 - AREA + MASS;

/** The radius, in standard deviations, of the core that gives `opacity` times a plain splat's mass. */
export function coreOf(opacity: number): number {
  if (opacity <= 1) return 0;
  const excess = (Math.min(opacity, MOST_OPACITY) - 1) * MASS;
  return (RIM * (Math.sqrt(LINEAR * LINEAR + 4 * SQUARE * excess) - LINEAR)) / (2 * SQUARE);
}

/** How many standard deviations out a plain splat has the alpha that this one has at `deviations`. */
export const pastCore = (deviations: number, core: number): number =>
  Math.max(deviations - core, 0) / (1 - core / RIM);
