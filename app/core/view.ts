import type { Camera } from './camera.ts';
import { BLACK, type Rgba } from './colour.ts';
import type { Box } from './geometry.ts';

export const VIEW_MODES = ['colour', 'depth', 'centres', 'ellipsoids', 'overdraw'] as const;
export const POINT_COLOURS = ['rgb', 'height', 'intensity'] as const;

/** Which splats or points to keep. The window previews it, and `convert` applies it. */
export interface Cut {
  /** Holds the centres to keep, in the file's coordinates. */
  readonly crop?: Box;
  readonly minOpacity?: number;
  /** The largest standard deviation to keep. */
  readonly maxSize?: number;
}

/** Everything that may change from one frame to the next. */
export interface View {
  /** One for each layer of the target. */
  cameras: readonly Camera[];
  /** sRGB-encoded. */
  background: Rgba;
  seconds: number;
  /**
   * For `depth`, a renderer draws 1 / z in every colour channel, blended by coverage as a colour
   * would be. The output pass turns that into shades.
   */
  mode: (typeof VIEW_MODES)[number];
  /** The depths that the `depth` mode shows brightest and darkest. */
  depthRange: [near: number, far: number];
  cut: Cut;
  /** Splats: obey the file, use the classic filter, or the compensated one of this variance. */
  antialias: 'auto' | 'off' | number;
  /** Splats: the highest band of harmonics to use. */
  shDegree: number;
  /** Points: `rgb` falls back to `height` for a cloud that has no colours. */
  pointColour: (typeof POINT_COLOURS)[number];
  /** Points: a factor on the size that suits the cloud's spacing. */
  pointSize: number;
  /** Maps: the paths of layers and groups to leave out. */
  hiddenLayers: ReadonlySet<string>;
  /** Maps: the paths of layers to draw although the file hides them. */
  revealedLayers: ReadonlySet<string>;
  /** Maps: outlines the cells. */
  showGrid: boolean;
}

export const defaultView = (cameras: readonly Camera[]): View => ({
  cameras,
  background: BLACK,
  seconds: 0,
  mode: 'colour',
  depthRange: [0, 1],
  cut: {},
  antialias: 'auto',
  shDegree: 4,
  pointColour: 'rgb',
  pointSize: 1,
  hiddenLayers: new Set(),
  revealedLayers: new Set(),
  showGrid: false,
});
