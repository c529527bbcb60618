import type { Widgets } from '../../ui/widgets.ts';
import { Tool } from './tool.ts';

/** The tool that changes nothing. The View tab's own sections are its options. */
export class Look extends Tool {
  readonly name = 'Look';
  readonly icon = 'eye';

  get hint(): string {
    return this.orbit.isWalking
      ? 'Drag to look, W A S D to walk. A click explains.'
      : 'Drag to orbit. A click explains the pixel.';
  }

  widgets(): Widgets {
    return [];
  }
}
