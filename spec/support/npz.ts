import { zipSync } from 'fflate';
import { toHalf } from '../../app/core/half.ts';
import { bytesOf } from './formats.ts';

const STORE = {
  '<f2': (values) => Uint16Array.from(values, toHalf),
  '<f4': (values) => Float32Array.from(values),
  '>f8': (values) => bytesOf(Float64Array.from(values)).swap64(),
};

/** `nested` is arrays within arrays, as NumPy prints them. */
export function npy(nested, { type = '<f4', isFortran = false } = {}) {
  const shape = [];
  for (let level = nested; Array.isArray(level); level = level[0]) shape.push(level.length);
  const inFortranOrder = (_, i) =>
    shape.reduce(
      ([level, rest], size) => [level[rest % size], Math.floor(rest / size)],
      [nested, i],
    )[0];
  const values = isFortran ? nested.flat(2).map(inFortranOrder) : nested.flat(2);
  const text = `{'descr': '${type}', 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')}), }\n`;
  return bytesOf('\x93NUMPY\x01\0', Uint16Array.of(text.length), text, STORE[type](values));
}

export const npyFiles = (arrays, settings = {}) =>
  Object.fromEntries(
    Object.entries(arrays).map(([name, nested]) => [`${name}.npy`, npy(nested, settings)]),
  );

export const npz = (arrays, { level = 0, ...settings } = {}) =>
  zipSync(npyFiles(arrays, settings), { level });

/** The first splat moves one unit along X a frame, and turns about Z. The second is background. */
export function movingParams(frames) {
  const each = (valuesAt) => Array.from({ length: frames }, (_, frame) => valuesAt(frame));
  return {
    means3D: each((frame) => [
      [frame, 1, 2],
      [0, 5, 0],
    ]),
    rgb_colors: each((frame) => [
      [frame / 4, 0.5, 1.5],
      [0, 0, 0],
    ]),
    unnorm_rotations: each((frame) => [frame % 2 ? [-3, 0, 0, -3] : [2, 0, 0, 0], [1, 0, 0, 0]]),
    log_scales: [
      [-1, -2, -3],
      [-1, -1, -1],
    ],
    logit_opacities: [[0], [2]],
    seg_colors: [
      [1, 0, 0],
      [0, 0, 1],
    ],
  };
}
