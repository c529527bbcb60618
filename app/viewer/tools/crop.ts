// The crop box, which cuts the picture as its faces are dragged.
import { IDENTITY, type Box, type Vec3 } from '../../core/geometry.ts';
import { mapAxes, quantilePoint } from '../../scene/positions.ts';
import type { Volume } from '../../scene/select/volume.ts';
import type { Subject } from '../../scene/subject.ts';
import type { Shape } from '../../ui/shapes.ts';
import type { Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { controlFor } from '../view/controls.ts';
import { roundStep, snapped, type Handle } from './handles/handle.ts';
import { faceHandles, outline } from './handles/outline.ts';
import type { Screen } from './handles/screen.ts';
import { vectorFields } from './vectors.ts';

/** In round numbers, so that a copied command stays short. */
function boxAround({ points, centre, radius }: Subject): Box {
  const corner = (share: number, outwards: number): Vec3 => {
    const offset = quantilePoint(points, share);
    return mapAxes((k) =>
      snapped(centre[k] + offset[k] + (outwards * radius) / 50, roundStep(radius / 100)),
    );
  };
  return { min: corner(0, -1), max: corner(1, 1) };
}

const volumeOf = ({ min, max }: Box): Volume => ({
  shape: 'box',
  centre: mapAxes((k) => (min[k] + max[k]) / 2),
  turn: IDENTITY.turn,
  radii: mapAxes((k) => (max[k] - min[k]) / 2),
});

/** A corner stops at the other one. */
const withCorner = (box: Box, side: keyof Box, corner: Vec3): Box =>
  side === 'min'
    ? { ...box, min: mapAxes((k) => Math.min(corner[k], box.max[k])) }
    : { ...box, max: mapAxes((k) => Math.max(corner[k], box.min[k])) };

export function cropOutline({ project }: Document, screen: Screen): Shape[] {
  return project.cut.crop ? outline(screen, volumeOf(project.cut.crop)) : [];
}

export function cropHandles(document: Document, screen: Screen, { radius }: Subject): Handle[] {
  const { crop } = document.project.cut;
  if (!crop) return [];
  return faceHandles(screen, volumeOf(crop), (axis, sign, by, isFirst) => {
    const side = sign < 0 ? 'min' : 'max';
    const corner = crop[side].with(axis, snapped(crop[side][axis] + by, roundStep(radius / 1e4)));
    document.changeCut({ crop: withCorner(crop, side, corner as Vec3) }, isFirst);
  });
}

export function cropWidgets(document: Document, subject: Subject): Widgets {
  const { crop } = document.project.cut;
  return [
    controlFor<'crop', boolean>('crop', crop !== undefined, (isOn) =>
      document.changeCut({ crop: isOn ? (document.lastCrop ?? boxAround(subject)) : undefined }),
    ),
    crop &&
      (['min', 'max'] as const).map((side) =>
        vectorFields(side === 'min' ? 'From' : 'To', crop[side], (corner) =>
          document.changeCut({ crop: withCorner(crop, side, corner) }),
        ),
      ),
  ];
}
