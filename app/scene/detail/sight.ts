// Where a node of a tree may show in the picture. It never leaves out one that does.
import { asKind, type Camera } from '../../core/camera.ts';
import type { Rectangle, Size, Vec3 } from '../../core/geometry.ts';
import { Bound } from './tree.ts';

/** What earlier slices have left of the picture. */
export interface Cover {
  /** The share of the tiles under this box of pixels that light still passes. */
  shareOpen(view: number, left: number, top: number, right: number, bottom: number): number;
}

/** A view's right, down and forward, its eye, and then for x and for y its lens. */
const AT = { axes: 0, eye: 9, focal: 12, centre: 14, mostSlope: 16, near: 18, end: 19 } as const;
/** A shader works out depths in floats. */
const ROUNDING = 1e-6;

/** The model lets a splat's slope go 15% past each edge. */
const mostSlope = (low: number, high: number): number => Math.max(-low, high) + 0.15 * (high - low);

export class Sight {
  /** After `sees`: the range of the node's keys for sorting, over all views. */
  near = 0;
  far = 0;
  /** After `sees`: left, top, right and bottom in the last view that saw it. */
  readonly box = new Float64Array(4);
  /** After `sees`: how much of that box is in the area, and not yet covered. */
  shareOpen = 0;
  /** How far past its bounds anything may reach: in the object's units, and in pixels. */
  extraReach = 0;
  extraPixels = 0;
  /** The share of the picture's height that one of the object's units takes, at a depth of 1. */
  zoom = 1;
  readonly whole: Rectangle = { x: 0, y: 0, width: 0, height: 0 };

  /** The length, in the project, of one of the object's units. */
  private unit = 1;
  private readonly lenses: Float64Array;
  private readonly middle = new Float64Array(3);
  private readonly half = new Float64Array(3);

  constructor(
    private readonly views: number,
    private readonly sortsByDistance = false,
  ) {
    this.lenses = new Float64Array(views * AT.end);
  }

  aim(cameras: readonly Camera[], origin: Vec3, { width, height }: Size): void {
    const { lenses, whole } = this;
    whole.width = width;
    whole.height = height;
    for (let view = 0, at = 0; view < this.views; view++, at += AT.end) {
      const camera = asKind('perspective', cameras[view]);
      const { eye, right, down, forward, slopes, near, whole: limits = slopes } = camera;
      for (let k = 0; k < 3; k++) {
        lenses[at + AT.axes + k] = right[k];
        lenses[at + AT.axes + 3 + k] = down[k];
        lenses[at + AT.axes + 6 + k] = forward[k];
        lenses[at + AT.eye + k] = eye[k] - origin[k];
      }
      this.setLens(at, slopes.left, slopes.right, width);
      this.setLens(at + 1, slopes.top, slopes.bottom, height);
      lenses[at + AT.mostSlope] = mostSlope(limits.left, limits.right);
      lenses[at + AT.mostSlope + 1] = mostSlope(limits.top, limits.bottom);
      lenses[at + AT.near] = near;
      this.unit = Math.sqrt(forward[0] ** 2 + forward[1] ** 2 + forward[2] ** 2);
      this.zoom = this.unit / (slopes.bottom - slopes.top);
    }
  }

  copy(other: Sight): void {
    for (let i = 0; i < this.lenses.length; i++) this.lenses[i] = other.lenses[i];
    Object.assign(this.whole, other.whole);
    this.unit = other.unit;
  }

  /** `reachShare` is below 1 for a box round only the bulk of it. */
  sees(bounds: Float32Array, node: number, area = this.whole, cover?: Cover, reachShare = 1) {
    const { lenses, middle, half, box, unit } = this;
    const first = Bound.end * node;
    const reach = reachShare * unit * (bounds[first + Bound.reach] + this.extraReach);
    let isSeen = false;
    let nearest = Infinity;
    let farthest = 0;
    for (let view = 0, at = 0; view < this.views; view++, at += AT.end) {
      this.toView(bounds, first, at);
      const slack = ROUNDING * (Math.abs(middle[2]) + half[2]);
      const near = Math.max(middle[2] - half[2] - slack, lenses[at + AT.near]);
      const far = middle[2] + half[2] + slack;
      if (far < near) continue;
      nearest = Math.min(nearest, this.sortsByDistance ? this.distance(-1, near) : near);
      farthest = Math.max(farthest, this.sortsByDistance ? this.distance(1, far) : far);
      if (isSeen) continue;

      for (let k = 0; k < 2; k++) {
        const low = middle[k] - half[k];
        const high = middle[k] + half[k];
        // A splat's spread on the picture grows with its slope, which the model holds to a limit.
        const slope = Math.min(Math.max(-low, high) / near, lenses[at + AT.mostSlope + k]);
        const spread = reach * Math.sqrt(1 + slope * slope);
        const least = (low - spread) / (low < spread ? near : far);
        const most = (high + spread) / (high > -spread ? near : far);
        const focal = lenses[at + AT.focal + k];
        box[k] = lenses[at + AT.centre + k] + focal * least - this.extraPixels;
        box[k + 2] = lenses[at + AT.centre + k] + focal * most + this.extraPixels;
      }
      const left = Math.max(box[0], area.x);
      const top = Math.max(box[1], area.y);
      const right = Math.min(box[2], area.x + area.width - 0.5);
      const bottom = Math.min(box[3], area.y + area.height - 0.5);
      if (!(left <= right && top <= bottom)) continue;
      const open = cover?.shareOpen(view, left | 0, top | 0, right | 0, bottom | 0) ?? 1;
      isSeen = open > 0;
      this.shareOpen =
        (open * (right - left) * (bottom - top)) / (box[2] - box[0]) / (box[3] - box[1]);
    }
    this.near = nearest;
    this.far = farthest;
    return isSeen;
  }

  private setLens(at: number, low: number, high: number, pixels: number): void {
    const focal = (this.lenses[at + AT.focal] = pixels / (high - low));
    this.lenses[at + AT.centre] = -low * focal;
  }

  /** The box in view space that holds the node's. */
  private toView(bounds: Float32Array, first: number, at: number): void {
    const { lenses, middle, half } = this;
    const halfX = (bounds[first + Bound.max] - bounds[first]) / 2;
    const halfY = (bounds[first + Bound.max + 1] - bounds[first + 1]) / 2;
    const halfZ = (bounds[first + Bound.max + 2] - bounds[first + 2]) / 2;
    const x = bounds[first] + halfX - lenses[at + AT.eye];
    const y = bounds[first + 1] + halfY - lenses[at + AT.eye + 1];
    const z = bounds[first + 2] + halfZ - lenses[at + AT.eye + 2];
    for (let k = 0, axis = at + AT.axes; k < 3; k++, axis += 3) {
      const a = lenses[axis];
      const b = lenses[axis + 1];
      const c = lenses[axis + 2];
      middle[k] = a * x + b * y + c * z;
      half[k] = Math.abs(a) * halfX + Math.abs(b) * halfY + Math.abs(c) * halfZ;
    }
  }

  /** To the box's nearest point, or with a `sign` of 1 its farthest. */
  private distance(sign: number, depth: number): number {
    const { middle, half } = this;
    const x = Math.max(Math.abs(middle[0]) + sign * half[0], 0);
    const y = Math.max(Math.abs(middle[1]) + sign * half[1], 0);
    return Math.sqrt(x * x + y * y + depth * depth) * (1 + sign * ROUNDING);
  }
}
