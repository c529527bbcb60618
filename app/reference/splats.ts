// Blends splats front to back. Each takes its alpha's share of the light that is still left.
import type { SplatScene } from '../scene/splats.ts';
import { blend, OVER } from './blend.ts';
import type { Contribution } from './contribution.ts';
import { pastCore } from './core.ts';
import { AT, Footprints, LEAST_ALPHA, project, type SplatPart } from './footprints.ts';
import { tripleAt } from './lens.ts';
import { pixelsWithin, type Surface } from './surface.ts';

const MOST_ALPHA = 0.99;
/** A pixel ends at the first splat that would leave it less light than this, without that splat. */
const LEAST_LIGHT = 1e-4;

function describe(footprint: Float64Array, alpha: number, light: number): Contribution {
  return {
    kind: 'splat',
    part: footprint[AT.part],
    index: footprint[AT.index],
    depth: footprint[AT.depth],
    centre: [footprint[AT.x], footprint[AT.y]],
    colour: tripleAt(footprint.subarray(AT.colour), 0),
    opacity: footprint[AT.opacity],
    ...(footprint[AT.core] > 0 && { core: footprint[AT.core] }),
    alpha,
    weight: alpha * light,
    lightLeft: light * (1 - alpha),
  };
}

/** All the scenes' splats go through one sort, by the rules of `leader`. */
export function drawSplats(surface: Surface, leader: SplatScene, parts: Iterable<SplatPart>): void {
  const footprints = new Footprints();
  for (const part of parts) project(part, leader, surface, footprints);

  const { depths, log } = surface;
  const sums = new Float64Array(3 * depths.length);
  const lightLeft = new Float64Array(depths.length).fill(1);
  const hasEnded = new Uint8Array(depths.length);
  const behindSplats = log?.length ?? 0;
  const footprint = new Float64Array(AT.end);

  for (const start of footprints.nearestFirst()) {
    for (let k = 0; k < AT.end; k++) footprint[k] = footprints.numbers[start + k];
    const { left, top, right, bottom } = pixelsWithin(surface.window, {
      left: footprint[AT.x] - footprint[AT.reachX],
      top: footprint[AT.y] - footprint[AT.reachY],
      right: footprint[AT.x] + footprint[AT.reachX],
      bottom: footprint[AT.y] + footprint[AT.reachY],
    });
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const pixel = surface.pixelAt(x, y);
        if (hasEnded[pixel] || footprint[AT.depth] > depths[pixel]) continue;
        const alpha = alphaAt(footprint, x + 0.5, y + 0.5);
        if (alpha < LEAST_ALPHA) continue;
        const light = lightLeft[pixel];
        if (light * (1 - alpha) < LEAST_LIGHT) {
          hasEnded[pixel] = 1;
          continue;
        }
        for (let k = 0; k < 3; k++) sums[3 * pixel + k] += footprint[AT.colour + k] * alpha * light;
        lightLeft[pixel] = light * (1 - alpha);
        log?.splice(behindSplats, 0, describe(footprint, alpha, light));
      }
    }
  }

  surface.blendIn(leader.isLinear ? 'linear' : 'encoded');
  for (let pixel = 0; pixel < depths.length; pixel++) {
    const splats = [...tripleAt(sums, pixel), 1 - lightLeft[pixel]] as const;
    surface.write(pixel, blend(OVER, splats, surface.read(pixel)));
  }
}

function alphaAt(footprint: Float64Array, x: number, y: number): number {
  const dx = x - footprint[AT.x];
  const dy = y - footprint[AT.y];
  const squaredDeviations =
    footprint[AT.xx] * dx * dx + 2 * footprint[AT.xy] * dx * dy + footprint[AT.yy] * dy * dy;
  const core = footprint[AT.core];
  const alpha =
    core > 0
      ? Math.exp(-0.5 * pastCore(Math.sqrt(Math.max(squaredDeviations, 0)), core) ** 2)
      : footprint[AT.opacity] * Math.exp(-0.5 * squaredDeviations);
  return Math.min(alpha, MOST_ALPHA);
}
