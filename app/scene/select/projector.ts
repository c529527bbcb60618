// Puts one splat or point at a time on the picture, making no objects.
import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../../core/camera.ts';
import { clamp, type Rectangle, type Size } from '../../core/geometry.ts';
import { pixelRadius } from '../points.ts';
import { CLASSIC_VARIANCE, largestScale } from '../splats.ts';
import { ownRow, type Row, type Shown } from './runs.ts';

export interface Sight {
  readonly camera: PerspectiveCamera;
  readonly size: Size;
}

/** Discs of twice the size close the gaps of a random cloud, and not only of a grid. */
const GAP_CLOSING = 2;
/** Past this share of the picture outside it, a footprint's slant is held, as renderers do. */
const MARGIN = 0.15;

/** `a` plus `factor` times `b`. */
const added = (a: Row, b: Row, factor: number): Row =>
  a.map((each, k) => each + factor * b[k]) as unknown as Row;
const negated = (row: Row): Row => added(row, row, -2);

export class Projector {
  /** The centre in pixels, and its depth. */
  x = 0;
  y = 0;
  z = 0;
  /** After `spread`: the footprint's reach in pixels, across and down. */
  across = 0;
  down = 0;
  /** The three rows that give x z, y z and z. */
  readonly matrix: Float64Array;
  /** Pixels for one of the cloud's own units, at a depth of 1. */
  private readonly focal: number;
  private readonly rows: Row[];
  private readonly style;
  private opacity = 0;
  /** The inverse of the footprint's covariance. */
  private xx = 0;
  private xy = 0;
  private yy = 0;
  /** How the depth at which the splat is densest changes across the footprint. */
  private slantX = 0;
  private slantY = 0;

  constructor(
    readonly shown: Shown,
    readonly sight: Sight,
  ) {
    const { eye, right, down, forward, slopes } = sight.camera;
    const [x, y, z] = [right, down, forward].map((way) =>
      ownRow([...way, -vec3.dot(way, eye)], shown),
    );
    const inPixels = (row: Row, low: number, high: number, pixels: number): Row =>
      added([0, 0, 0, 0], added(row, z, -low), pixels / (high - low));
    const { width, height } = sight.size;
    this.rows = [
      inPixels(x, slopes.left, slopes.right, width),
      inPixels(y, slopes.top, slopes.bottom, height),
      z,
    ];
    this.matrix = Float64Array.from(this.rows.flat());
    this.focal = (shown.transform.scale * height) / (slopes.bottom - slopes.top);
    this.style = { radius: shown.discRadius, heights: [0, 1], intensities: [0, 1] } as const;
  }

  /** Those of the pyramid behind a part of the picture. */
  sidesOf({ x, y, width, height }: Rectangle): Row[] {
    const [across, down, depth] = this.rows;
    return [
      added(depth, [0, 0, 0, 1], -this.sight.camera.near),
      added(across, depth, -x),
      added(negated(across), depth, x + width),
      added(down, depth, -y),
      added(negated(down), depth, y + height),
    ];
  }

  /** Returns whether it is past the near plane. */
  centre(index: number): boolean {
    const m = this.matrix;
    const { positions } = this.shown.cloud;
    const x = positions[3 * index];
    const y = positions[3 * index + 1];
    const z = positions[3 * index + 2];
    this.z = m[8] * x + m[9] * y + m[10] * z + m[11];
    const inverse = 1 / this.z;
    this.x = (m[0] * x + m[1] * y + m[2] * z + m[3]) * inverse;
    this.y = (m[4] * x + m[5] * y + m[6] * z + m[7]) * inverse;
    return this.z >= this.sight.camera.near;
  }

  /** In the project's units: a splat's largest standard deviation, or a disc's diameter. */
  sizeOf(index: number): number {
    const { splats, discRadius, transform } = this.shown;
    return transform.scale * (splats ? largestScale(splats, index) : GAP_CLOSING * discRadius);
  }

  /** After `centre`: about how many pixels it reaches, for far less work than `spread`. */
  reachOf(index: number): number {
    const { splats } = this.shown;
    return splats
      ? (3 * this.focal * largestScale(splats, index)) / this.z + 1
      : GAP_CLOSING * pixelRadius(this.style, 1, this.focal, this.z);
  }

  /** After `centre`. It is blurred by this variance, and keeps its mass. */
  spread(index: number, blur: number): void {
    const { splats } = this.shown;
    if (!splats) return this.spreadDisc(this.reachOf(index), blur);
    const { rotations, scales, opacities } = splats;
    const { matrix: m } = this;
    const { width, height } = this.sight.size;
    const atX = clamp(this.x, -MARGIN * width, (1 + MARGIN) * width);
    const atY = clamp(this.y, -MARGIN * height, (1 + MARGIN) * height);
    const w = rotations[4 * index + 3];
    let uu = CLASSIC_VARIANCE;
    let vv = CLASSIC_VARIANCE;
    let uv = 0;
    let zu = 0;
    let zv = 0;
    for (let k = 0; k < 3; k++) {
      // The splat's axis k, in components counted round from k.
      const k1 = (k + 1) % 3;
      const k2 = (k + 2) % 3;
      const p = rotations[4 * index + k];
      const q = rotations[4 * index + k1];
      const r = rotations[4 * index + k2];
      const length = scales[3 * index + k];
      const a = length * (1 - 2 * (q * q + r * r));
      const b = length * 2 * (p * q + w * r);
      const c = length * 2 * (p * r - w * q);
      const z = m[8 + k] * a + m[8 + k1] * b + m[8 + k2] * c;
      const u = (m[k] * a + m[k1] * b + m[k2] * c - atX * z) / this.z;
      const v = (m[4 + k] * a + m[4 + k1] * b + m[4 + k2] * c - atY * z) / this.z;
      uu += u * u;
      uv += u * v;
      vv += v * v;
      zu += z * u;
      zv += z * v;
    }
    const sharp = uu * vv - uv * uv;
    uu += blur;
    vv += blur;
    const determinant = uu * vv - uv * uv;
    this.opacity = opacities[index] * Math.sqrt(sharp / determinant);
    this.xx = vv / determinant;
    this.xy = -uv / determinant;
    this.yy = uu / determinant;
    this.slantX = zu * this.xx + zv * this.xy;
    this.slantY = zu * this.xy + zv * this.yy;
    const deviations = Math.sqrt(2 * Math.log(Math.max(1, 255 * this.opacity)));
    this.across = deviations * Math.sqrt(uu);
    this.down = deviations * Math.sqrt(vv);
  }

  /** After `spread`. */
  alphaAt(x: number, y: number): number {
    const dx = x - this.x;
    const dy = y - this.y;
    const squared = this.xx * dx * dx + 2 * this.xy * dx * dy + this.yy * dy * dy;
    if (!this.shown.splats) return squared <= 1 ? this.opacity : 0;
    return squared > 11 ? 0 : Math.min(0.99, this.opacity * Math.exp(-squared / 2));
  }

  depthAt(x: number, y: number): number {
    return this.z + this.slantX * (x - this.x) + this.slantY * (y - this.y);
  }

  private spreadDisc(radius: number, blur: number): void {
    const squared = Math.max(radius * radius, 2 * blur);
    this.opacity = (radius * radius) / squared;
    this.xx = this.yy = 1 / squared;
    this.xy = this.slantX = this.slantY = 0;
    this.across = this.down = Math.sqrt(squared);
  }
}
