// Runs of neighbouring splats in the file. One that no eye can see is skipped whole, which pays
// where the file is in spatial order, as most compressed formats and many exports are.
import { vec3 } from 'gl-matrix';
import { asKind, type Camera } from '../../core/camera.ts';
import type { Size } from '../../core/geometry.ts';
import { workgroup } from '../../gpu/generated/splats/project.comp.ts';
import type { SplatScene } from '../../scene/splats.ts';

/** A workgroup projects one. */
export const CLUSTER: number = workgroup[0];

export const clustersIn = (splats: number): number => Math.ceil(splats / CLUSTER);

/** How many standard deviations out a fully opaque splat fades from view, with a little to spare. */
const REACH = Math.sqrt(2 * Math.log(255)) * 1.01;
/** A box's centre and half-sizes, and the largest standard deviation in it. */
const BOUND = 7;
/** A normal, an offset, and how far a unit of standard deviation may reach past the plane. */
const PLANE = 5;
const PLANES_A_VIEW = 5;

function measure({ count, positions, scales }: SplatScene): Float64Array {
  const bounds = new Float64Array(clustersIn(count) * BOUND);
  for (let first = 0, at = 0; first < count; first += CLUSTER, at += BOUND) {
    const end = 3 * Math.min(first + CLUSTER, count);
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      let largest = bounds[at + 6];
      for (let i = 3 * first + axis; i < end; i += 3) {
        low = Math.min(low, positions[i]);
        high = Math.max(high, positions[i]);
        largest = Math.max(largest, scales[i]);
      }
      bounds[at + axis] = (low + high) / 2;
      bounds[at + 3 + axis] = (high - low) / 2;
      bounds[at + 6] = largest;
    }
  }
  return bounds;
}

export class Clusters {
  private readonly bounds: Float64Array;
  private readonly planes: Float64Array;

  constructor(
    private readonly scene: SplatScene,
    views: number,
  ) {
    this.bounds = measure(scene);
    this.planes = new Float64Array(views * PLANES_A_VIEW * PLANE);
  }

  /** `variance` is the filter's, which widens every footprint. */
  aim(cameras: readonly Camera[], { width, height }: Size, variance: number): void {
    const spare = REACH * Math.sqrt(variance) + 1;
    for (let view = 0; view < cameras.length; view++) {
      const camera = asKind('perspective', cameras[view]);
      const { left, right, top, bottom } = camera.slopes;
      const [spareX, spareY] = [
        (spare * (right - left)) / width,
        (spare * (bottom - top)) / height,
      ];
      // The model lets a splat's slope, and with it its spread, go 15% past each edge.
      const reachX = REACH * Math.hypot(1, Math.max(-left, right) + 0.15 * (right - left));
      const reachY = REACH * Math.hypot(1, Math.max(-top, bottom) + 0.15 * (bottom - top));
      const first = view * PLANES_A_VIEW;
      this.setPlane(first, camera, 0, 0, -1, 0);
      this.setPlane(first + 1, camera, 1, 0, -right - spareX, reachX);
      this.setPlane(first + 2, camera, -1, 0, left - spareX, reachX);
      this.setPlane(first + 3, camera, 0, 1, -bottom - spareY, reachY);
      this.setPlane(first + 4, camera, 0, -1, top - spareY, reachY);
    }
  }

  /** Whether any splat of the cluster may show in any view. */
  isInView(cluster: number): boolean {
    const { bounds: b, planes: p } = this;
    const at = cluster * BOUND;
    for (let first = 0; first < p.length; first += PLANES_A_VIEW * PLANE) {
      let isOutside = false;
      for (let i = first; i < first + PLANES_A_VIEW * PLANE && !isOutside; i += PLANE) {
        let beyond = p[i + 3] - p[i + 4] * b[at + 6];
        for (let k = 0; k < 3; k++)
          beyond += p[i + k] * b[at + k] - Math.abs(p[i + k]) * b[at + 3 + k];
        isOutside = beyond > 0;
      }
      if (!isOutside) return true;
    }
    return false;
  }

  /** A plane through the eye, whose outward normal is x, y, z in view space. */
  private setPlane(
    index: number,
    camera: Camera,
    x: number,
    y: number,
    z: number,
    reach: number,
  ): void {
    const { eye, right, down, forward } = asKind('perspective', camera);
    const { planes, scene } = this;
    const at = index * PLANE;
    planes[at + 3] = 0;
    // The camera's axes are as long as the object's scale.
    planes[at + 4] = reach * vec3.length(forward);
    for (let k = 0; k < 3; k++) {
      planes[at + k] = x * right[k] + y * down[k] + z * forward[k];
      planes[at + 3] -= planes[at + k] * (eye[k] - scene.origin[k]);
    }
  }
}
