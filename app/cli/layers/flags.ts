import type { Size } from '../../core/geometry.ts';
import type { Split } from '../../formats/eye-images.ts';
import type { LayerOptions } from '../../headless/layer-check.ts';
import type { PairLimits } from '../../headless/stereo/faults.ts';

export interface Flags extends LayerOptions, PairLimits {
  readonly eyeSize?: Size;
  readonly output?: string;
  readonly overwrite?: boolean;
  readonly json?: boolean;
  /** For a scene. */
  readonly frames: number;
  readonly maxDifference?: number;
  readonly pixel?: [number, number];
  readonly depth?: boolean;
  readonly cameras?: string;
  readonly turntable?: number;
  /** For images. */
  readonly split?: Split;
  readonly check?: boolean;
}
