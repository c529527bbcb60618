// The scene's axes as the camera sees them, in the corner of the picture.
import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../../core/camera.ts';
import { vector, type Rectangle, type Vec3 } from '../../core/geometry.ts';
import { around, box, COLOURS, line, type Point, type Shape } from '../../ui/shapes.ts';

/** In points. */
const SIDE = 104;
const ARM = 33;
const KNOB = 9;
const AXIS_COLOURS = [COLOURS.wrong, COLOURS.right, COLOURS.accent];

export const gizmoArea = ({ x, width }: Rectangle): Rectangle => ({
  x: x + width - SIDE,
  y: 0,
  width: SIDE,
  height: SIDE,
});

const middleOf = ({ x, y, width, height }: Rectangle): Point => [x + width / 2, y + height / 2];

/** The ends of the axes, the farthest first. */
function knobsOf({ right, down, forward }: PerspectiveCamera, area: Rectangle) {
  const [x, y] = middleOf(area);
  return [0, 1, 2]
    .flatMap((axis) =>
      [1, -1].map((sign) => {
        const way = vector().with(axis, sign) as Vec3;
        const at: Point = [x + ARM * vec3.dot(way, right), y + ARM * vec3.dot(way, down)];
        return { axis, sign, way, at, depth: vec3.dot(way, forward) };
      }),
    )
    .sort((a, b) => b.depth - a.depth);
}

/** The axis whose end is at this point. */
export const axisAt = (camera: PerspectiveCamera, area: Rectangle, [x, y]: Point) =>
  knobsOf(camera, area).findLast(({ at }) => Math.hypot(at[0] - x, at[1] - y) <= KNOB + 2)?.way;

export function gizmoShapes(camera: PerspectiveCamera, area: Rectangle): Shape[] {
  const middle = middleOf(area);
  const plate = ARM + KNOB + 3;
  return [
    box(around(middle, plate), `${COLOURS.page}80`, plate),
    ...knobsOf(camera, area).flatMap(({ axis, sign, at }): Shape[] => {
      const colour = AXIS_COLOURS[axis];
      if (sign < 0) return [box(around(at, KNOB - 2), `${colour}40`, KNOB - 2, colour)];
      const [x, y] = [at[0] - 4, at[1]];
      return [
        line([middle, at], colour, 2),
        box(around(at, KNOB), colour, KNOB),
        { kind: 'text', text: 'XYZ'[axis], x, y, font: 'strong', colour: COLOURS.onAccent },
      ];
    }),
  ];
}
