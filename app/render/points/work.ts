// What a cluster of points costs a device that has a watchdog: each disc is a loop over its square.
import { asKind, type Camera } from '../../core/camera.ts';
import { clamp, type Size } from '../../core/geometry.ts';
import type { Sight } from '../../scene/detail/sight.ts';
import { CLUSTER, sampleOf, type Piece } from '../../scene/detail/tree.ts';
import { MOST_PIXEL_RADIUS, type PointScene } from '../../scene/points.ts';

/** For one round at the usual size, in blended pixels. */
export const WORK_A_POINT = 16;

const workOf = (pixelRadius: number): number =>
  Math.max(WORK_A_POINT, (2 * Math.min(pixelRadius, MOST_PIXEL_RADIUS) + 1) ** 2);

export class DiscWork {
  private cameras: readonly Camera[] = [];
  private size!: Size;
  private radius = 0;
  private readonly members = new Uint32Array(CLUSTER);

  constructor(private readonly sight: Sight) {}

  /** With the sight's cameras. The radius is in the project's units. */
  aim(cameras: readonly Camera[], size: Size, radius: number): void {
    this.cameras = cameras;
    this.size = size;
    this.radius = radius;
  }

  /** For one round, in the view where it is most. It is never too little. */
  of(piece: Piece<PointScene>, node: number, growth: number): number {
    const { sight, cameras, size } = this;
    let most = CLUSTER * WORK_A_POINT;
    if (!sight.sees(piece.tree.bounds, node)) return most;
    for (let view = 0; view < cameras.length; view++) {
      const { slopes } = asKind('perspective', cameras[view]);
      const atOne = (growth * this.radius * size.height) / (slopes.bottom - slopes.top);
      const nearest = workOf(atOne / sight.near);
      // A file's order may spread a cluster all round the eye, and its box then says little.
      const isLoose = nearest > 16 * workOf(atOne / sight.far);
      most = Math.max(most, isLoose ? this.sum(piece, node, view, atOne) : CLUSTER * nearest);
    }
    return most;
  }

  /** `atOne` is a disc's radius in pixels at a depth of 1. */
  private sum({ tree, scene }: Piece<PointScene>, node: number, view: number, atOne: number) {
    const { members, size } = this;
    const { positions, origin } = scene;
    const { eye, right, down, forward, slopes, near } = asKind('perspective', this.cameras[view]);
    const marginX = (MOST_PIXEL_RADIUS * (slopes.right - slopes.left)) / size.width;
    const marginY = (MOST_PIXEL_RADIUS * (slopes.bottom - slopes.top)) / size.height;
    let work = CLUSTER * WORK_A_POINT;
    for (let i = sampleOf(tree, node, members) - 1; i >= 0; i--) {
      const x = positions[3 * members[i]] + origin[0] - eye[0];
      const y = positions[3 * members[i] + 1] + origin[1] - eye[1];
      const z = positions[3 * members[i] + 2] + origin[2] - eye[2];
      const depth = forward[0] * x + forward[1] * y + forward[2] * z;
      const across = (right[0] * x + right[1] * y + right[2] * z) / depth;
      const below = (down[0] * x + down[1] * y + down[2] * z) / depth;
      const isSeen =
        depth >= near &&
        across === clamp(across, slopes.left - marginX, slopes.right + marginX) &&
        below === clamp(below, slopes.top - marginY, slopes.bottom + marginY);
      if (isSeen) work += workOf(atOne / depth) - WORK_A_POINT;
    }
    return work;
  }
}
