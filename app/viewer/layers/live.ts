import type { View } from '../../core/view.ts';
import type { Target } from '../../gpu/target.ts';
import type { Widgets } from '../../ui/widgets.ts';

/** Something else that draws the open scene for two eyes, such as a headset, for the tab to mirror. */
export interface LiveLayers {
  /** While it is on, the tab shows its layers in place of its own, and keeps turning. */
  readonly isOn: boolean;
  /**
   * The newest frame: a new object for each. The target is on the window's device, and finished.
   * The view is what it was drawn with, in the scene's coordinates.
   */
  readonly latest?: { readonly target: Target; readonly view: View };
  /** Once a turn of the loop, while it is on. */
  update(elapsed: number): void | Promise<void>;
  /** Shown whether it is on or off: the button that starts or stops it, and its state. */
  widgets(): Widgets;
  /** The user has left the tab. */
  leave(): void | Promise<void>;
}
