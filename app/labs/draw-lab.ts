import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import { defaultView } from '../core/view.ts';
import { withVulkan, type DeviceOptions } from '../headless/session.ts';
import { Engine } from '../stages/engine.ts';
import type { Values } from './controls.ts';
import { labRenderer } from './frame/renderer.ts';
import type { Lab } from './lab.ts';

export interface LabPictureOptions extends DeviceOptions {
  readonly size: Size;
  readonly seconds?: number;
}

/** Draws a lab with no window. */
export function drawLab(lab: Lab, values: Values, options: LabPictureOptions): Promise<Bitmap> {
  const { size, seconds = 0 } = options;
  const renderer = labRenderer(lab, () => values);
  return withVulkan(options, async (scope, request) => {
    const engine = await Engine.start(scope, { ...request, size, layers: 1, renderer, job: {} });
    engine.render({ ...defaultView([]), seconds });
    return engine.capture()[0];
  });
}
