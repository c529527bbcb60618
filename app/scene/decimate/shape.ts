import { setCovariance } from '../covariance.ts';
import type { SplatScene } from '../splats.ts';
import { LAYOUT, type Blobs } from './blobs.ts';

const { BLUR, PRODUCTS, SQUARES } = LAYOUT;

const squares = new Float64Array(3);
const products = new Float64Array(3);

/** Gives the splat the blob's shape, without its blur. */
export function setShape(scene: SplatScene, splat: number, blobs: Blobs, at: number): void {
  for (let k = 0; k < 3; k++) {
    squares[k] = blobs[at + SQUARES + k] - blobs[at + BLUR];
    products[k] = blobs[at + PRODUCTS + k];
  }
  setCovariance(scene, splat, squares, products);
}
