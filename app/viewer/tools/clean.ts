// Takes out what a rule finds: floaters, faint or huge splats, and what lies outside a box.
import { hasTool } from '../../project/kinds/kinds.ts';
import { CUT } from '../../project/settings.ts';
import { numberText } from '../../ui/field.ts';
import type { Shape } from '../../ui/shapes.ts';
import { gap, slider, type Widgets } from '../../ui/widgets.ts';
import { controlFor } from '../view/controls.ts';
import { cropHandles, cropOutline, cropWidgets } from './crop.ts';
import { Floaters } from './floaters.ts';
import type { Handle } from './handles/handle.ts';
import { Tool } from './tool.ts';
import { isPositive } from './vectors.ts';

export class Clean extends Tool {
  readonly name = 'Clean';
  readonly icon = 'sparkle';
  private readonly floaters = new Floaters(this.workspace, this.document);

  override get isOffered(): boolean {
    return hasTool(this.document.current, 'crop');
  }

  get hint(): string {
    if (this.floaters.isPreviewing) return 'Nothing has gone yet. Look around first.';
    return this.document.project.cut.crop
      ? 'Drag a face of the box by its handle.'
      : 'Take out floaters and haze, or crop to a box.';
  }

  override update(): void {
    this.floaters.update();
  }

  override leave(): void {
    this.floaters.stop();
  }

  override decorations(): Shape[] {
    return cropOutline(this.document, this.screen);
  }

  override handles(): Handle[] {
    return cropHandles(this.document, this.screen, this.orbit.subject);
  }

  widgets(): Widgets {
    const { document } = this;
    return [
      document.hasStates && [this.floaters.widgets(), gap(6)],
      hasTool(document.current, 'filter') && this.filters(),
      cropWidgets(document, this.orbit.subject),
    ];
  }

  private filters(): Widgets {
    const { document } = this;
    const { minOpacity = 0, maxSize } = document.project.cut;
    const { radius } = this.orbit.subject;
    const sizeAt = (power: number): number => Number((radius * 10 ** power).toPrecision(3));
    return [
      controlFor('minOpacity', minOpacity, (value, isFirst) =>
        document.changeCut({ minOpacity: value }, isFirst),
      ),
      slider({
        label: CUT.maxSize.control!.label,
        value: maxSize === undefined ? 0 : Math.log10(maxSize / radius),
        text: maxSize === undefined ? 'any' : numberText(maxSize),
        range: [-4, 0],
        step: 0.02,
        typed: {
          value: maxSize ?? sizeAt(0),
          allows: isPositive,
          onChange: (to) => document.changeCut({ maxSize: to }),
        },
        onChange: (power, isFirst) =>
          document.changeCut({ maxSize: power < 0 ? sizeAt(power) : undefined }, isFirst),
      }),
    ];
  }
}
