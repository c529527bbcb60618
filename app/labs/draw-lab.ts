import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import { defaultView } from '../core/view.ts';
import { withLoaded, type DeviceOptions } from '../headless/session.ts';
import type { Values } from './controls.ts';
import { labLoader } from './frame/renderer.ts';
import type { Lab } from './lab.ts';

export interface LabPictureOptions extends DeviceOptions {
  readonly size: Size;
  readonly seconds?: number;
}

/** Draws a lab with no window. */
export function drawLab(lab: Lab, values: Values, options: LabPictureOptions): Promise<Bitmap> {
  const { size, seconds = 0 } = options;
  return withLoaded(
    labLoader(lab, () => values),
    { size },
    options,
    (renderer) => {
      renderer.render({ ...defaultView([]), seconds });
      return renderer.capture()[0];
    },
  );
}
