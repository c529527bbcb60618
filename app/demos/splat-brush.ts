import { quat, vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { allocateSplats, firstSplats, SH_C0, type SplatScene } from '../scene/splats.ts';

const X: Vec3 = [1, 0, 0];

/** Paints a scene a splat at a time. Its axes are right, up, back. */
export class SplatBrush {
  private readonly all: SplatScene;
  private count = 0;
  private readonly rotation: quat = [0, 0, 0, 1];
  private readonly unit = vector();

  constructor(capacity: number) {
    this.all = allocateSplats(capacity, 0);
  }

  /** A splat that is `length` along `axis` and `width` across it: a disc, a ball or a needle. */
  dab(at: Vec3, axis: Vec3, length: number, width: number, colour: Vec3, opacity: number): void {
    const { positions, rotations, scales, opacities, harmonics } = this.all;
    const i = this.count++;
    positions.set(at, 3 * i);
    quat.rotationTo(this.rotation, X, vec3.normalize(this.unit, axis));
    rotations.set(this.rotation, 4 * i);
    scales.fill(width, 3 * i, 3 * i + 3)[3 * i] = length;
    opacities[i] = opacity;
    for (let k = 0; k < 3; k++) harmonics[3 * i + k] = (colour[k] - 0.5) / SH_C0;
  }

  get scene(): SplatScene {
    return { ...firstSplats(this.all, this.count), axes: 'RUB', up: [0, 1, 0] };
  }
}
