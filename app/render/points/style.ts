import { POINT_COLOURS, type View } from '../../core/view.ts';
import { colouringOf, HEIGHT_RAMP, type PointScene, type PointStyle } from '../../scene/points.ts';

/** Offsets in floats into the Style block of points/style.glsl. */
const AT = { cropMin: 0, radius: 3, cropMax: 4, colouring: 7, heightPlane: 8, ramp: 12, end: 32 };
const BY_DEPTH = POINT_COLOURS.length;

/** 128 bytes, the most push constants that every device allows. */
export const STYLE_BYTES = AT.end * 4;

/** A function that gives the push constants for a view, in the same memory each time. */
export function styleWriter(scene: PointScene, style: PointStyle): (view: View) => Float32Array {
  const floats = new Float32Array(AT.end);
  const integers = new Int32Array(floats.buffer);
  const [low, high] = style.heights;
  floats.set(
    [...scene.up, -low].map((value) => value / (high - low)),
    AT.heightPlane,
  );
  HEIGHT_RAMP.forEach((colour, stop) => floats.set(colour, AT.ramp + 4 * stop));

  return ({ cut: { crop }, pointSize, pointColour, mode }) => {
    for (let axis = 0; axis < 3; axis++) {
      floats[AT.cropMin + axis] = crop ? crop.min[axis] - scene.origin[axis] : -Infinity;
      floats[AT.cropMax + axis] = crop ? crop.max[axis] - scene.origin[axis] : Infinity;
    }
    floats[AT.radius] = style.radius * pointSize;
    integers[AT.colouring] =
      mode === 'depth' ? BY_DEPTH : POINT_COLOURS.indexOf(colouringOf(scene, pointColour));
    return floats;
  };
}
