import { fitInside, type Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { recordScene } from '../gpu/renderer.ts';
import type { Engine } from '../stages/engine.ts';

/** Makes a view for a target of this size and number of layers. */
export type ViewFor = (size: Size, layers: number) => View;

/** Shows the scene in the stepper's own window, with its layers in a grid. False if it must be tried again. */
export function showSpecimen(engine: Engine, viewFor: ViewFor): boolean {
  const { target, drawable, encoder } = engine.context;
  const { size, layers } = target;
  const columns = Math.ceil(Math.sqrt(layers));
  const [width, height] = [size.width / columns, size.height / Math.ceil(layers / columns)];
  return engine.present({
    prepare: (frame) => recordScene(frame, drawable, viewFor(size, layers), target),
    draw(frame) {
      for (let layer = 0; layer < layers; layer++) {
        const cell = {
          x: (layer % columns) * width,
          y: Math.floor(layer / columns) * height,
          width,
          height,
        };
        encoder.draw(frame, target, layer, fitInside(size, cell));
      }
    },
  });
}
