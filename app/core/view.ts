import type { Camera } from './camera.ts';
import { BLACK, type Rgba } from './colour.ts';
import type { Box, Transform } from './geometry.ts';

export const VIEW_MODES = ['colour', 'depth', 'centres', 'ellipsoids', 'overdraw'] as const;
export const POINT_COLOURS = ['rgb', 'height', 'intensity'] as const;

/** Which splats or points to keep. The window previews it, and `convert` applies it. */
export interface Cut {
  /** Holds the centres to keep, in the scene's coordinates: those of its first file. */
  readonly crop?: Box;
  readonly minOpacity?: number;
  /** The largest standard deviation to keep. */
  readonly maxSize?: number;
}

/** The bits of a splat's or a point's state. */
export const State = { DELETED: 1, HIDDEN: 2, SELECTED: 4 } as const;

/** What is selected is drawn half way to this colour. */
export const SELECTION_COLOUR = [1, 0.78, 0.1] as const;

/** How one file lies in a scene. */
export interface SceneObject {
  /** From its own coordinates to the scene's. */
  readonly transform: Transform;
  readonly isHidden?: boolean;
  /** A byte for each splat or point. Left out, all are 0. */
  readonly states?: Uint8Array;
  /** A column-major 3x3 matrix on stored colours. For splats, it comes before the clamp at zero. */
  readonly grade?: readonly number[];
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
  /** One for each part of the scene. A part with none lies as it is stored. */
  objects: readonly SceneObject[];
  cut: Cut;
  /** Tints what is selected. Only the window asks for that. */
  showsSelection?: boolean;
  /** Lets a renderer draw merged splats, to hold this time a frame. Left out, the picture is exact. */
  draftMs?: number;
  /** A slow device may take this long instead, rather than draw too few for a good picture. */
  patienceMs?: number;
  /** For a draft with fewer pixels: its width as a share of the exact picture's. */
  draftScale?: number;
  /** Lets a renderer stop after about this long, and go on with the picture in a later frame. */
  stepMs?: number;
  /** Splats: obey the file, use the classic filter, or the compensated one of this variance. */
  antialias: 'auto' | 'off' | number;
  /** Splats: the highest band of harmonics to use. */
  shDegree: number;
  /** Points: `rgb` falls back to `height` for a cloud that has no colours. */
  pointColour: (typeof POINT_COLOURS)[number];
  /** Points: a factor on the size that suits the cloud's spacing. */
  pointSize: number;
  /** Meshes: the names of the animation and the material variant. Left out, the file's defaults. */
  animation: string | undefined;
  variant: string | undefined;
  /** Meshes: the samples in a pixel. */
  samples: 1 | 4;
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
  objects: [],
  cut: {},
  antialias: 'auto',
  shDegree: 4,
  pointColour: 'rgb',
  pointSize: 1,
  animation: undefined,
  variant: undefined,
  samples: 4,
  hiddenLayers: new Set(),
  revealedLayers: new Set(),
  showGrid: false,
});
