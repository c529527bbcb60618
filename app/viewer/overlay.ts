// Shows a display list over one rectangle of the window, painting it only when it has changed.
import { isEmpty, type Rectangle } from '../core/geometry.ts';
import { Slot } from '../core/slot.ts';
import type { Scope } from '../core/scope.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Blend } from '../gpu/pipeline.ts';
import { WINDOW_PASS } from '../gpu/presenter.ts';
import { Sheet, sheetPipeline } from '../render/overlay/sheet.ts';
import type { Shape } from '../ui/shapes.ts';
import { paintShapes } from './paint.ts';
import type { WindowOutput } from './window-output.ts';

export class Overlay {
  private readonly sheet: Slot<Sheet>;
  private readonly gpu: Gpu;
  private readonly pipeline;
  private shapes: readonly Shape[] = [];
  private area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  private scale = 1;
  private signature = '';
  private isPainted = false;

  constructor({ gpu, swapchain }: WindowOutput, scope: Scope, blend: Blend) {
    this.gpu = gpu;
    this.pipeline = sheetPipeline(gpu, { colour: swapchain.format, viewMask: 0 }, blend);
    this.sheet = new Slot(scope, 'overlay');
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
    const { area, scale, shapes, gpu, pipeline } = this;
    const size = { width: area.width, height: area.height };
    const sheet = this.sheet.sized(size, (scope) => new Sheet(gpu, scope, pipeline, size));
    frame.pass(WINDOW_PASS);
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
