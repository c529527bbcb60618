// Shapes, text and the grid are painted on the host, once for each view, and laid over the map.
import { asKind } from '../../core/camera.ts';
import { Slot } from '../../core/slot.ts';
import type { View } from '../../core/view.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Pipeline } from '../../gpu/pipeline.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Target } from '../../gpu/target.ts';
import { hasOutlines } from '../../scene/tiles/layer-choice.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { Sheet } from '../overlay/sheet.ts';
import { paintOutlines } from './outlines.ts';

export class OutlineSheet {
  private readonly sheet: Slot<Sheet>;

  constructor(
    private readonly context: LoadContext,
    private readonly scene: TileMapScene,
    private readonly pipeline: Pipeline<'sheet'>,
  ) {
    this.sheet = new Slot(context.scope, 'outlines');
  }

  /** Outside a pass. Returns the sheet to draw, if the view has anything on it. */
  prepare(frame: Frame, view: View, target: Target): Sheet | undefined {
    return hasOutlines(this.scene, view) ? this.paint(frame, view, target) : undefined;
  }

  /** The views lie one below the other, as tiles/outlines.frag reads them. */
  private paint(frame: Frame, view: View, { size, layers }: Target): Sheet {
    const { width, height } = size;
    const whole = { width, height: height * layers };
    const sheet = this.sheet.sized(
      whole,
      (scope) => new Sheet(this.context.gpu, scope, this.pipeline, whole),
    );
    sheet.paint(frame, (canvas) =>
      view.cameras.forEach((camera, index) => {
        const part = { x: 0, y: index * height, width, height };
        paintOutlines(canvas, part, this.scene, view, asKind('flat', camera));
      }),
    );
    return sheet;
  }
}
