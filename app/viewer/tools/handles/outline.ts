// A box or a sphere over the picture, and a handle on each face of a box.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../../core/geometry.ts';
import { mapAxes } from '../../../scene/positions.ts';
import type { Volume } from '../../../scene/select/volume.ts';
import { around, AXIS_COLOURS, box, COLOURS, type Shape } from '../../../ui/shapes.ts';
import { slide, type Handle } from './handle.ts';
import type { Screen } from './screen.ts';

const HANDLE = 7;
const COLOUR = COLOURS.text;

export const axisOf = ({ turn }: Volume, axis: number): Vec3 => mapAxes((k) => turn[3 * axis + k]);

/** `shares` run from -1 to 1 across the volume. */
const placeIn = ({ centre, turn, radii }: Volume, shares: Vec3): Vec3 =>
  mapAxes((k) =>
    shares.reduce((sum, share, i) => sum + share * radii[i] * turn[3 * i + k], centre[k]),
  );

const circle = (at: (cos: number, sin: number) => Vec3): Vec3[] =>
  Array.from({ length: 65 }, (_, i) =>
    at(Math.cos((i * Math.PI) / 32), Math.sin((i * Math.PI) / 32)),
  );

/** Where the eye's rays touch a sphere. */
function rimOf({ centre, radii: [radius] }: Volume, { camera }: Screen): Vec3[] {
  const toEye = vec3.subtract(vector(), camera.eye, centre);
  const share = (radius / vec3.length(toEye)) ** 2;
  if (share >= 1) return [];
  const u = vec3.normalize(vector(), vec3.cross(vector(), toEye, camera.down));
  const v = vec3.normalize(vector(), vec3.cross(vector(), toEye, u));
  const reach = radius * Math.sqrt(1 - share);
  return circle((cos, sin) =>
    mapAxes((k) => centre[k] + share * toEye[k] + reach * (cos * u[k] + sin * v[k])),
  );
}

export function outline(screen: Screen, volume: Volume): Shape[] {
  const turned = (axis: number, along: number, a: number, b: number): Vec3 =>
    placeIn(
      volume,
      mapAxes((k) => [along, a, b][(k - axis + 3) % 3]),
    );
  if (volume.shape === 'sphere')
    return [
      ...[0, 1, 2].flatMap((axis) =>
        screen.lines(
          circle((cos, sin) => turned(axis, 0, cos, sin)),
          COLOUR,
          1,
        ),
      ),
      ...screen.lines(rimOf(volume, screen), COLOUR),
    ];
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((a) =>
      [-1, 1].flatMap((b) => screen.lines([turned(axis, -1, a, b), turned(axis, 1, a, b)], COLOUR)),
    ),
  );
}

/** `side` is -1 or 1, and `by` is how far that face has gone along its axis since the drag began. */
export type OnSlide = (axis: number, side: number, by: number, isFirst: boolean) => void;

export const faceHandles = (screen: Screen, volume: Volume, onSlide: OnSlide): Handle[] =>
  [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side): Handle[] => {
      const place = placeIn(
        volume,
        mapAxes((k) => (k === axis ? side : 0)),
      );
      const at = screen.at(place);
      if (!at) return [];
      const handle: Handle = {
        id: `${'XYZ'[axis]} ${side < 0 ? 'from' : 'to'}`,
        points: [at],
        shapes: (isLit) => [
          box(
            around(at, HANDLE),
            isLit ? COLOURS.highlight : AXIS_COLOURS[axis],
            HANDLE,
            COLOURS.text,
          ),
        ],
        grab: (from) => (to, isFirst) =>
          onSlide(axis, side, slide(screen, place, axisOf(volume, axis), from, to), isFirst),
      };
      return [handle];
    }),
  );
