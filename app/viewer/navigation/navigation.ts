import type { Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { ShotOptions } from '../../project/shot.ts';

/** Moves a camera about a scene. Distances on the screen are in pixels of a picture of `size`. */
export interface Navigation {
  /** The picture's size at the last framing, until the user moves the camera. */
  readonly framedFor?: Size;
  /** `kind` is what the buttons and modifiers ask for. A map pans for all of them. */
  drag(dx: number, dy: number, kind: 'orbit' | 'pan' | 'look', size: Size): void;
  /** Towards the scene for positive steps. `x` and `y` are the cursor's place. */
  zoom(steps: number, x: number, y: number, size: Size): void;
  /** For held keys: seconds of travel rightwards, upwards and forwards. */
  fly(right: number, up: number, forward: number, size: Size): void;
  frame(size: Size): void;
  /** Keeps the last framing for a picture of another shape. */
  refit(size: Size): void;
  /** Eases towards the goal. Returns whether the camera moved. */
  advance(seconds: number): boolean;
  /** Puts its camera in the view. */
  aim(view: View, size: Size): void;
  /** What gives `composeShot` the same camera. */
  options(size: Size): ShotOptions;
}
