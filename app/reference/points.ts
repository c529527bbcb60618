// Draws each point as an opaque disc, by the rules that scene/points.ts states.
import { asKind } from '../core/camera.ts';
import { vector } from '../core/geometry.ts';
import {
  colouringOf,
  edgeShade,
  pixelRadius,
  pointColour,
  pointStyleOf,
  type PointScene,
} from '../scene/points.ts';
import { applyGrade, isShown, tintIfSelected } from './cut.ts';
import { Lens, tripleAt } from './lens.ts';
import { pixelsWithin, type NumberedPart, type Surface } from './surface.ts';

export function drawPoints(
  surface: Surface,
  { scene, view, part }: NumberedPart<PointScene>,
): void {
  const lens = new Lens(asKind('perspective', view.cameras[0]), surface.size, scene.origin);
  const style = pointStyleOf(scene);
  const [position, inView, colour] = [vector(), vector(), vector()];
  const pointSize = view.pointSize * view.object.transform.scale;
  surface.blendIn('encoded');

  for (let index = 0; index < scene.count; index++) {
    const depth = lens.toView(tripleAt(scene.positions, index, position), inView)[2];
    if (!(depth >= lens.camera.near && isShown(view, index, scene.origin, position))) continue;
    const centreX = lens.pixelX(inView);
    const centreY = lens.pixelY(inView);
    const radius = pixelRadius(style, pointSize, lens.focal[1], depth);
    const { left, top, right, bottom } = pixelsWithin(surface.window, {
      left: centreX - radius,
      top: centreY - radius,
      right: centreX + radius,
      bottom: centreY + radius,
    });
    if (left > right || top > bottom) continue;
    pointColour(scene, style, view.pointColour, index, colour);
    if (colouringOf(scene, view.pointColour) === 'rgb') applyGrade(view, colour);
    tintIfSelected(view, index, colour);

    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const pixel = surface.pixelAt(x, y);
        const distance = Math.hypot(x + 0.5 - centreX, y + 0.5 - centreY);
        if (distance > radius || depth > surface.depths[pixel]) continue;
        const shade = edgeShade(distance, radius);
        surface.write(pixel, [shade * colour[0], shade * colour[1], shade * colour[2], 1]);
        surface.hideAllBehind(pixel, depth);
        surface.log?.push({
          kind: 'point',
          part,
          index,
          depth,
          centre: [centreX, centreY],
          radius,
          colour: [...colour],
          shade,
        });
      }
    }
  }
}
