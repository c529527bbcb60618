// The sphere or the box that selects, with its handles and numbers.
import { mat3 } from 'gl-matrix';
import { IDENTITY, type Transform, type Vec3 } from '../../core/geometry.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { Volume } from '../../scene/select/volume.ts';
import { anglesOf, transformOf, transformPoint } from '../../scene/transform.ts';
import { numbers, type Widgets } from '../../ui/widgets.ts';
import { gizmo } from './handles/gizmo.ts';
import { roundStep, snapped, type Handle } from './handles/handle.ts';
import { axisOf, faceHandles } from './handles/outline.ts';
import type { Screen } from './handles/screen.ts';
import { isPositive, vectorFields } from './vectors.ts';

/** In points, so that a box's faces start clear of the arrows. */
const FIRST_RADIUS = 130;

const movedVolume = (volume: Volume, move: Transform): Volume => ({
  ...volume,
  centre: transformPoint(move, volume.centre),
  turn: mat3.multiply([], move.turn, [...volume.turn]) as number[],
  radii: mapAxes((k) => move.scale * volume.radii[k]),
});

export class VolumeEditor {
  volume: Volume;

  /** It starts round what the camera looks at. */
  constructor(shape: Volume['shape'], screen: Screen, target: Vec3) {
    const unit = screen.unitAt(target);
    const step = roundStep(10 * unit);
    const radius = snapped(FIRST_RADIUS * unit, step);
    const centre = mapAxes((k) => snapped(target[k], step));
    this.volume = { shape, centre, turn: IDENTITY.turn, radii: [radius, radius, radius] };
  }

  change(changes: Partial<Volume>): void {
    this.volume = { ...this.volume, ...changes };
  }

  follow(move: Transform): void {
    this.volume = movedVolume(this.volume, move);
  }

  handles(screen: Screen, up: Vec3): Handle[] {
    const { volume } = this;
    const { centre, radii } = volume;
    const isBox = volume.shape === 'box';
    const faces = faceHandles(screen, volume, (axis, side, by) => {
      const growth = Math.max(side * by, -1.99 * radii[axis]) / 2;
      const way = axisOf(volume, axis);
      this.change({
        centre: mapAxes((k) => centre[k] + side * growth * way[k]),
        radii: radii.with(axis, radii[axis] + growth) as Vec3,
      });
    });
    const onMove = (move: Transform): void => this.change(movedVolume(volume, move));
    return [...gizmo(screen, centre, up, onMove, isBox), ...(isBox ? faces : [])];
  }

  widgets(): Widgets {
    const { shape, centre, turn, radii } = this.volume;
    return [
      vectorFields('Centre', centre, (to) => this.change({ centre: to })),
      shape === 'sphere'
        ? numbers('Radius', {
            value: radii[0],
            allows: isPositive,
            onChange: (to) => this.change({ radii: [to, to, to] }),
          })
        : [
            vectorFields(
              'Size',
              mapAxes((k) => 2 * radii[k]),
              (to) => this.change({ radii: mapAxes((k) => to[k] / 2) }),
              isPositive,
            ),
            vectorFields('Rotation', anglesOf([...turn]), (rotate) =>
              this.change({ turn: transformOf({ rotate }).turn }),
            ),
          ],
    ];
  }
}
