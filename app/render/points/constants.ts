import { POINT_COLOURS, type View } from '../../core/view.ts';
import { colouringOf, HEIGHT_RAMP, type PointScene, type PointStyle } from '../../scene/points.ts';
import type { Page } from './pages.ts';

/** Offsets in words into the Constants block of points/disc.glsl. */
const AT = {
  cropMin: 0,
  radius: 3,
  cropMax: 4,
  colouring: 7,
  heightPlane: 8,
  firstNumber: 12,
  count: 13,
  findsOwners: 14,
  layer: 15,
  ramp: 16,
  end: 31,
};
const BY_DEPTH = POINT_COLOURS.length;

/** Within the 128 bytes of push constants that every device allows. */
export const CONSTANT_BYTES = AT.end * 4;

/** The push constants of all passes, rewritten in the same memory. */
export class Constants {
  private readonly floats = new Float32Array(AT.end);
  private readonly integers = new Int32Array(this.floats.buffer);

  constructor(
    private readonly scene: PointScene,
    private readonly style: PointStyle,
  ) {
    const [low, high] = style.heights;
    const heightPlane = [...scene.up, -low].map((value) => value / (high - low));
    this.floats.set(heightPlane, AT.heightPlane);
    this.floats.set(HEIGHT_RAMP.flat(), AT.ramp);
  }

  setView({ cut: { crop }, pointSize, pointColour, mode }: View): void {
    const { floats, integers, scene } = this;
    for (let axis = 0; axis < 3; axis++) {
      floats[AT.cropMin + axis] = crop ? crop.min[axis] - scene.origin[axis] : -Infinity;
      floats[AT.cropMax + axis] = crop ? crop.max[axis] - scene.origin[axis] : Infinity;
    }
    floats[AT.radius] = this.style.radius * pointSize;
    integers[AT.colouring] =
      mode === 'depth' ? BY_DEPTH : POINT_COLOURS.indexOf(colouringOf(scene, pointColour));
  }

  forPage({ first, count }: Page, layer = 0, findsOwners = false): Int32Array {
    const { integers } = this;
    integers[AT.firstNumber] = first + 1;
    integers[AT.count] = count;
    integers[AT.findsOwners] = Number(findsOwners);
    integers[AT.layer] = layer;
    return integers;
  }
}
