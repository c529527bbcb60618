import { FileError } from '../../core/errors.ts';
import type { Renderer } from '../../gpu/renderer.ts';
import type { PointScene } from '../../scene/points.ts';

export function pointRenderer(scene: PointScene): Renderer {
  throw new FileError(`${scene.kind} cannot be drawn`);
}
