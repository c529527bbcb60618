import { drawPicture } from '../../app/headless/picture.ts';
import { composeShot } from '../../app/project/shot.ts';

export { maxDifference, pixelAt, psnr } from '../../app/core/difference.ts';

/** Draws on the real driver, and fails on any message from the validation layer. */
export const draw = (scene, options = {}) =>
  drawPicture(scene, composeShot(scene, options), { ...options, validate: true });

export function expectNear(actual, expected, tolerance = 1) {
  const snapped = Array.from(actual, (value, i) =>
    Math.abs(value - expected[i]) <= tolerance ? expected[i] : value,
  );
  expect(snapped).toEqual(Array.from(expected));
}
