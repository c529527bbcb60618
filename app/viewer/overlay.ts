// Shows a display list over one rectangle of the window, painting it only when it has changed.
import { isEmpty, sameSize, type Rectangle } from '../core/geometry.ts';
import { Kept } from '../core/kept.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Blend } from '../gpu/pipeline.ts';
import { createSheetPipeline, Sheet } from '../render/overlay/sheet.ts';
import type { Engine } from '../stages/engine.ts';
import type { Shape } from '../ui/shapes.ts';
import { paintShapes } from './paint.ts';

export class Overlay {
  private readonly sheet: Kept<Sheet>;
  private readonly pipeline;
  private shapes: readonly Shape[] = [];
  private area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  private scale = 1;
  private signature = '';
  private isPainted = false;

  constructor(
    private readonly engine: Engine,
    blend: Blend,
  ) {
    const { gpu, swapchain } = engine.context;
    this.pipeline = createSheetPipeline(
      gpu,
      engine.scope,
      {
        colour: swapchain.format,
        viewMask: 0,
      },
      blend,
    );
    this.sheet = new Kept(engine.scope, 'overlay');
  }

  /** `area` is in pixels, and the shapes in points. Returns whether anything differs from before. */
  show(shapes: readonly Shape[], area: Rectangle, scale: number): boolean {
    const signature = JSON.stringify([shapes, area, scale]);
    if (signature === this.signature) return false;
    Object.assign(this, { shapes, area, scale, signature, isPainted: false });
    return true;
  }

  private get isBlank(): boolean {
    return this.shapes.length === 0 || isEmpty(this.area);
  }

  prepare(frame: Frame): void {
    if (this.isPainted || this.isBlank) return;
    const { area, scale, shapes, engine, pipeline } = this;
    let sheet = this.sheet.value;
    if (!sheet || !sameSize(sheet.size, area)) {
      const size = { width: area.width, height: area.height };
      sheet = this.sheet.replace((scope) => new Sheet(engine.context.gpu, scope, pipeline, size));
    }
    sheet.paint(frame, (context) => {
      context.setTransform(scale, 0, 0, scale, -area.x, -area.y);
      paintShapes(context, shapes);
    });
    this.isPainted = true;
  }

  draw(frame: Frame): void {
    if (!this.isBlank) this.sheet.value?.draw(frame, this.area.x, this.area.y);
  }
}
