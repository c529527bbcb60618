// Arrows that move, arcs that turn, and a square that scales.
import { vec3 } from 'gl-matrix';
import { pointAt } from '../../../core/camera.ts';
import { degrees, IDENTITY, vector, type Transform, type Vec3 } from '../../../core/geometry.ts';
import { mapAxes } from '../../../scene/positions.ts';
import { transformOf, transformPoint } from '../../../scene/transform.ts';
import { around, AXIS_COLOURS, box, COLOURS, line, type Point } from '../../../ui/shapes.ts';
import { roundStep, slide, snapped, type Handle } from './handle.ts';
import { edged, type Screen } from './screen.ts';

/** In points. */
const [ARROW, ARC, CORNER] = [96, 62, 68];
const SNAP_DEGREES = 15;

const axisOf = (axis: number): Vec3 => mapAxes((k) => Number(k === axis));

/** The same turn and scale, leaving `centre` where it is. */
export const about = (centre: Vec3, transform: Transform): Transform => ({
  ...transform,
  shift: vec3.subtract(
    vector(),
    centre,
    transformPoint({ ...transform, shift: vector() }, centre),
  ) as Vec3,
});

/** Given what has been done since the drag began. */
type OnMove = (move: Transform, isFirst: boolean) => void;

interface Gizmo {
  readonly screen: Screen;
  readonly centre: Vec3;
  readonly middle: Point;
  /** The length of a point, there. */
  readonly unit: number;
  readonly onMove: OnMove;
}

const lit = (isLit: boolean, colour: string): string => (isLit ? COLOURS.highlight : colour);

function arrow({ screen, centre, unit, onMove }: Gizmo, axis: number, up: Vec3): Handle[] {
  // The vertical one points up, even where the axis itself points down.
  const way = mapAxes((k) => (k !== axis ? 0 : up[k] < -0.7 ? -1 : 1));
  const along = (points: number): Vec3 => mapAxes((k) => centre[k] + points * unit * way[k]);
  const [points] = screen.trace([along(16), along(ARROW)]);
  if (!points) return [];
  const [[startX, startY], [x, y]] = points;
  const length = Math.hypot(x - startX, y - startY);
  if (length < 12) return [];
  const [dx, dy] = [(x - startX) / length, (y - startY) / length];
  const head: Point[] = [
    [x - 10 * dx - 4 * dy, y - 10 * dy + 4 * dx],
    [x, y],
    [x - 10 * dx + 4 * dy, y - 10 * dy - 4 * dx],
  ];
  const handle: Handle = {
    id: `move ${'XYZ'[axis]}`,
    points,
    shapes(isLit) {
      const colour = lit(isLit, AXIS_COLOURS[axis]);
      return [...edged(points, colour, 2.5), line(head, colour, 2, colour)];
    },
    grab: (from) => (to, isFirst, snaps) => {
      const by = snapped(slide(screen, centre, way, from, to), roundStep(unit * (snaps ? 60 : 1)));
      onMove({ ...IDENTITY, shift: mapAxes((k) => by * way[k]) }, isFirst);
    },
  };
  return [handle];
}

/** The half of a ring that is nearer to the eye, or all of it if it is seen from its axis. */
function arc({ screen, centre, unit, onMove }: Gizmo, axis: number): Handle[] {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const toEye = vec3.normalize(vector(), vec3.subtract(vector(), screen.camera.eye, centre));
  const placeAt = (angle: number): Vec3 =>
    mapAxes(
      (k) => centre[k] + ARC * unit * (k === u ? Math.cos(angle) : k === v ? Math.sin(angle) : 0),
    );
  const nearest = Math.atan2(toEye[v], toEye[u]);
  const span = Math.abs(toEye[axis]) > 0.9 ? 2 * Math.PI : Math.PI;
  const [points] = screen.trace(
    Array.from({ length: 41 }, (_, i) => placeAt(nearest + span * (i / 40 - 0.5))),
  );
  if (!points) return [];
  /** Where the pointer's ray meets the ring's plane, as an angle. */
  const bearing = ([x, y]: Point): number => {
    const { camera, size, left } = screen;
    const ray = vec3.subtract(vector(), pointAt(camera, size, x - left, y, 1), camera.eye);
    const reach = Math.abs((centre[axis] - camera.eye[axis]) / ray[axis]);
    const [a, b] = [u, v].map((k) => camera.eye[k] + reach * ray[k] - centre[k]);
    return Math.atan2(b, a);
  };
  const tangent = vec3.normalize(vector(), vec3.cross(vector(), axisOf(axis), toEye)) as Vec3;
  const handle: Handle = {
    id: `turn ${'XYZ'[axis]}`,
    points,
    shapes: (isLit) => edged(points, lit(isLit, AXIS_COLOURS[axis]), 2),
    grab: (from) => (to, isFirst, snaps) => {
      // Seen from its edge, a ring is rolled like a wheel.
      const angle =
        Math.abs(toEye[axis]) > 0.25
          ? bearing(to) - bearing(from)
          : slide(screen, centre, tangent, from, to) / (ARC * unit);
      const by = snapped(degrees(angle), snaps ? SNAP_DEGREES : 0.1);
      onMove(
        about(centre, transformOf({ rotate: mapAxes((k) => (k === axis ? by : 0)) })),
        isFirst,
      );
    },
  };
  return [handle];
}

function corner({ centre, middle, onMove }: Gizmo): Handle {
  const at: Point = [middle[0] + CORNER, middle[1] - CORNER];
  return {
    id: 'scale',
    points: [at],
    shapes: (isLit) => [box(around(at, 6), lit(isLit, COLOURS.text), 2, COLOURS.page)],
    grab: (from) => (to, isFirst, snaps) => {
      const share = 1 + (to[0] - from[0] - (to[1] - from[1])) / (2 * CORNER);
      const step = snaps ? 0.25 : 0.005;
      const scale = Math.max(step, snapped(share, step));
      onMove(about(centre, transformOf({ scale })), isFirst);
    },
  };
}

function hub({ screen, middle, unit, onMove }: Gizmo): Handle {
  const { right, down } = screen.camera;
  return {
    id: 'move',
    points: [middle],
    shapes: (isLit) => [box(around(middle, 6), lit(isLit, COLOURS.text), 6, COLOURS.page)],
    grab: (from) => (to, isFirst) => {
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const shift = mapAxes((k) => snapped(unit * (dx * right[k] + dy * down[k]), roundStep(unit)));
      onMove({ ...IDENTITY, shift }, isFirst);
    },
  };
}

export function gizmo(
  screen: Screen,
  centre: Vec3,
  up: Vec3,
  onMove: OnMove,
  turns = true,
): Handle[] {
  const middle = screen.at(centre);
  if (!middle) return [];
  const parts = { screen, centre, middle, unit: screen.unitAt(centre), onMove };
  return [
    ...(turns ? [0, 1, 2] : []).flatMap((axis) => arc(parts, axis)),
    ...[0, 1, 2].flatMap((axis) => arrow(parts, axis, up)),
    corner(parts),
    hub(parts),
  ];
}
