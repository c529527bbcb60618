// Where the Layers tab's layers come from: a scene, or images. The tab compares any of them alike.
import type { Rectangle, Size, Vec3 } from '../../core/geometry.ts';
import type { LayerOptions } from '../../headless/layer-check.ts';
import type { PairLimits } from '../../headless/stereo/faults.ts';
import type { EyeFrames } from '../../formats/eye-images.ts';
import type { Sources } from '../../render/layers/comparer.ts';
import type { Comparison } from '../../render/layers/comparison.ts';
import type { Homography } from '../../scene/homography.ts';
import type { Point, Shape } from '../../ui/shapes.ts';
import type { Fact, Widgets } from '../../ui/widgets.ts';

export interface LayerSettings extends LayerOptions, PairLimits {
  /** Left out, each layer is as large as the window has room for. */
  readonly eyeSize?: Size;
  /** To show at first, in place of the scene. */
  readonly images?: EyeFrames;
}

export type Change = (changes: LayerSettings) => void;

/** Layers that are ready to compare. */
export interface Shown {
  readonly comparison: Comparison;
  readonly sources: Sources;
  /** From one layer's pixels to another's, at infinity. Left out where the two cover the same. */
  between?(from: number, to: number): Homography;
}

/** A pixel of a layer. */
export interface Spot {
  readonly layer: number;
  readonly at: Point;
  /** What it shows, in the scene. With this, a spot follows its feature as the eyes move. */
  readonly point?: Vec3;
}

export interface Reading {
  readonly spot: Spot;
  /** Where the other layer shows the same. */
  readonly partner?: Spot;
  readonly rows: readonly Fact[];
}

/** Where one layer's picture lies on the screen, in points. */
export interface Pane {
  readonly layer: number;
  readonly area: Rectangle;
  readonly place: (x: number, y: number) => Point;
}

export interface LayerSource {
  /** How many layers the open scene must be loaded for. Left out, this does not draw it. */
  readonly sceneLayers?: number;
  readonly isBusy: boolean;
  /** Whether a reading may be taken unasked. One would slow a moving camera, or a headset. */
  readonly isSteady: boolean;
  readonly shown?: Shown;
  /** Once a turn of the loop. `isStale` says that the settings changed. Returns whether `shown` did. */
  update(elapsed: number, settings: LayerSettings, isStale: boolean): boolean;
  /** The layers are about to be compared again, though `shown` has not changed. */
  restore?(): void;
  read(spot: Spot, otherLayer: number): Reading | Promise<Reading>;
  nameOf(layer: number, side: number): string;
  marks?(pane: Pane): Shape[];
  /** `comparing` are the tab's own, for it to place among its. */
  widgets(settings: LayerSettings, comparing: Widgets): Widgets;
  command(comparison: Comparison): string | undefined;
  /** Frees what it has on the device. It may be updated again afterwards. */
  leave(): Promise<void>;
}
