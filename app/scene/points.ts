import type { Placed } from './placed.ts';

export interface PointScene extends Placed {
  readonly kind: 'points';
  readonly count: number;
}
