// How much of each blob is in sight. Nothing says where the cameras will be, so small regions are
// each drawn by themselves, coarsely, from all round. Light comes back with distance behind a
// surface, since a camera may stand in any gap.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import { LAYOUT, type Blobs } from './blobs.ts';

const { CENTRE, EXPOSURE, OPACITY, PRODUCTS, SQUARES, STRIDE } = LAYOUT;

const SIDE = 96;
const DEPTH_STEPS = 2048;
/** In pixels squared. It lets no footprint fall between pixels. */
const FILTER = 0.2;
/** (1 - r² / REACH)² stands in for the Gaussian. With this reach it has the same mass. */
const REACH = 6;
const CUT_OFF = 4.5;
/** In pixels. */
const MOST_REACH = 8;
const FADING_DEPTH = 15;
/** For the cameras that these few views miss. */
const LEAST_EXPOSURE = 0.03;

/** Right, down and forward for each view. Each is also looked at from behind. */
const VIEWS = (
  [
    [1, 1, 1],
    [1, 1, -1],
    [1, -1, 1],
    [-1, 1, 1],
  ] as Vec3[]
).map((direction) => {
  const forward = vec3.normalize(vector(), direction);
  const right = vec3.normalize(vector(), vec3.cross(vector(), forward, [1, 2, 4]));
  return [right, vec3.cross(vector(), forward, right), forward].map((axis) =>
    Float64Array.from(axis),
  );
});

function covarianceAlong(blobs: Blobs, at: number, u: Float64Array, v: Float64Array): number {
  return (
    blobs[at + SQUARES] * u[0] * v[0] +
    blobs[at + SQUARES + 1] * u[1] * v[1] +
    blobs[at + SQUARES + 2] * u[2] * v[2] +
    blobs[at + PRODUCTS] * (u[1] * v[2] + u[2] * v[1]) +
    blobs[at + PRODUCTS + 1] * (u[0] * v[2] + u[2] * v[0]) +
    blobs[at + PRODUCTS + 2] * (u[0] * v[1] + u[1] * v[0])
  );
}

/** The middle of a region's blobs, and a pixel at which nearly all fit and few cover many. */
function frameOf(blobs: Blobs) {
  const sample = Array.from(
    { length: 64 },
    (_, i) => STRIDE * Math.floor((i * blobs.length) / STRIDE / 64),
  );
  const sorted = [0, 1, 2].map((k) =>
    Float32Array.from(sample, (at) => blobs[at + CENTRE + k]).sort(),
  );
  const middle = Float64Array.from(sorted, (values) => (values[2] + values[61]) / 2);
  const width = Math.hypot(...sorted.map((values) => values[61] - values[2]));
  const sizes = Float32Array.from(
    sample,
    (at) => blobs[at + SQUARES] + blobs[at + SQUARES + 1] + blobs[at + SQUARES + 2],
  ).sort();
  return { middle, pixel: Math.max((1.2 * width) / SIDE, Math.sqrt(sizes[48])) };
}

export class Exposer {
  private readonly order: Uint32Array;
  private readonly depths: Uint16Array;
  private readonly peaks: Float32Array;
  private readonly totals: Float32Array;
  /** The pixels that each blob covers, and by how much, from the nearest blob to the farthest. */
  private readonly ends: Uint32Array;
  private readonly pixels: Uint16Array;
  private readonly covers: Float32Array;
  private readonly starts = new Uint32Array(DEPTH_STEPS + 1);
  private readonly shade = new Float32Array(SIDE * SIDE);
  private readonly shadedAt = new Uint16Array(SIDE * SIDE);
  private readonly fading: Float32Array;
  private middle = new Float64Array(3);
  private scale = 1;

  constructor(mostBlobs: number) {
    this.order = new Uint32Array(mostBlobs);
    this.depths = new Uint16Array(mostBlobs);
    this.peaks = new Float32Array(mostBlobs);
    this.totals = new Float32Array(mostBlobs);
    this.ends = new Uint32Array(mostBlobs + 1);
    this.pixels = new Uint16Array(mostBlobs * (2 * MOST_REACH + 1) ** 2);
    this.covers = new Float32Array(this.pixels.length);
    this.fading = new Float32Array(DEPTH_STEPS).map((_, steps) =>
      Math.exp(-(steps * SIDE) / DEPTH_STEPS / FADING_DEPTH),
    );
  }

  /** Sets the exposure of all of a region's blobs. */
  expose(blobs: Blobs): void {
    const count = blobs.length / STRIDE;
    const { middle, pixel } = frameOf(blobs);
    [this.middle, this.scale] = [middle, 1 / pixel];
    this.totals.fill(0);
    for (const [right, down, forward] of VIEWS) {
      this.sort(blobs, forward);
      for (let i = 0; i < count; i++) this.cover(blobs, i, right, down);
      this.shine(0, count, 1);
      this.shine(count - 1, -1, -1);
    }
    for (let blob = 0; blob < count; blob++)
      blobs[blob * STRIDE + EXPOSURE] =
        LEAST_EXPOSURE + Math.sqrt(this.totals[blob] / (2 * VIEWS.length));
  }

  private pixelAlong(blobs: Blobs, at: number, axis: Float64Array): number {
    let distance = 0;
    for (let k = 0; k < 3; k++) distance += (blobs[at + CENTRE + k] - this.middle[k]) * axis[k];
    return distance * this.scale + SIDE / 2;
  }

  private sort(blobs: Blobs, forward: Float64Array): void {
    const { depths, starts, order } = this;
    const count = blobs.length / STRIDE;
    starts.fill(0);
    for (let blob = 0; blob < count; blob++) {
      const depth = (this.pixelAlong(blobs, blob * STRIDE, forward) * DEPTH_STEPS) / SIDE;
      depths[blob] = depth > 0 ? Math.min(depth, DEPTH_STEPS - 1) : 0;
      starts[depths[blob] + 1]++;
    }
    for (let depth = 1; depth < DEPTH_STEPS; depth++) starts[depth] += starts[depth - 1];
    for (let blob = 0; blob < count; blob++) order[starts[depths[blob]]++] = blob;
  }

  private cover(blobs: Blobs, place: number, right: Float64Array, down: Float64Array): void {
    const { pixels, covers } = this;
    const at = this.order[place] * STRIDE;
    const squaredScale = this.scale * this.scale;
    const xx = covarianceAlong(blobs, at, right, right) * squaredScale + FILTER;
    const xy = covarianceAlong(blobs, at, right, down) * squaredScale;
    const yy = covarianceAlong(blobs, at, down, down) * squaredScale + FILTER;
    const inverse = 1 / (xx * yy - xy * xy);
    const dimming = Math.sqrt(Math.abs(((xx - FILTER) * (yy - FILTER) - xy * xy) * inverse));
    this.peaks[place] = Math.min(blobs[at + OPACITY] * dimming, 1);

    const x = this.pixelAlong(blobs, at, right);
    const y = this.pixelAlong(blobs, at, down);
    const reachX = Math.min(Math.sqrt(CUT_OFF * xx), MOST_REACH);
    const reachY = Math.min(Math.sqrt(CUT_OFF * yy), MOST_REACH);
    let end = this.ends[place];
    if (x > 0 && x < SIDE && y > 0 && y < SIDE) {
      const left = Math.max((x - reachX + 1) | 0, 0);
      const last = Math.min((x + reachX) | 0, SIDE - 1);
      const bottom = Math.min((y + reachY) | 0, SIDE - 1);
      for (let row = Math.max((y - reachY + 1) | 0, 0); row <= bottom; row++) {
        const dy = row - y;
        for (let column = left; column <= last; column++) {
          const dx = column - x;
          const inside = 1 - (inverse / REACH) * (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy);
          pixels[end] = row * SIDE + column;
          covers[end] = inside * inside;
          end += +(inside > 1 - CUT_OFF / REACH);
        }
      }
    }
    this.ends[place + 1] = end;
  }

  private shine(first: number, end: number, step: number): void {
    const { pixels, covers, ends, shade, shadedAt, fading } = this;
    shade.fill(0);
    for (let place = first; place !== end; place += step) {
      const blob = this.order[place];
      const depth = this.depths[blob];
      const peak = this.peaks[place];
      let covered = 1e-9;
      let hidden = 0;
      for (let i = ends[place], last = ends[place + 1]; i < last; i++) {
        const pixel = pixels[i];
        const dark = shade[pixel] * fading[Math.abs(depth - shadedAt[pixel])];
        covered += covers[i];
        hidden += covers[i] * dark;
        shade[pixel] = dark + (1 - dark) * peak * covers[i];
        shadedAt[pixel] = depth;
      }
      // The views in which it shows count for most: people look at the front of a wall.
      const seen = 1 - hidden / covered;
      this.totals[blob] += seen * seen;
    }
  }
}
