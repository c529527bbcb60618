import type { Rgba } from '../core/colour.ts';
import {
  CAMERA_FOLLOW,
  CAMERA_TRAVEL,
  EASE_IN,
  easeInOut,
  easeOut,
  type Easing,
} from '../core/easing.ts';
import type { Vec2 } from '../reference/contribution.ts';
import { saturate } from '../reference/surface.ts';
import { fixed } from '../reference/wording.ts';
import { choice, namesIn, slider, toggle, type ValuesOf } from './controls.ts';
import { faded, PALETTE } from './frame/palette.ts';
import { dot, ink, mix, steps, stroke } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Panel, Room } from './panel.ts';

const FORMS = { in: (easeIn: Easing) => easeIn, out: easeOut, 'in-out': easeInOut };

const controls = {
  family: choice('Family', 'cubic', namesIn(EASE_IN)),
  form: choice('Form', 'in-out', namesIn(FORMS)),
  t: slider('Share of the time', 0.3, [0, 1]),
  plays: toggle('Play on from there; the numbers stay', true),
};
type Values = ValuesOf<typeof controls>;

const MOVE_SECONDS = 2;
/** The rest at the end of a move, as a share of the move's time. */
const REST = 0.3;

const timeOf = ({ t, plays }: Values, seconds: number): number =>
  plays ? saturate((t + seconds / MOVE_SECONDS) % (1 + REST)) : t;

const curveOf = ({ form, family }: Values): Easing => FORMS[form](EASE_IN[family]);

const INSTANT = 1e-6;

/** Against a steady move's. They are taken just inside the ends, where some curves jump. */
const endSpeeds = (curve: Easing): number[] => [
  (curve(2 * INSTANT) - curve(INSTANT)) / INSTANT,
  (curve(1 - INSTANT) - curve(1 - 2 * INSTANT)) / INSTANT,
];

/** A ball, over a dot for where it is at each twentieth of the time. */
function track(name: string, curve: Easing, t: number): Panel<Values> {
  const [first, last] = endSpeeds(curve);
  const isGentle = Math.min(Math.abs(first), Math.abs(last)) < 0.5;
  const verdict = isGentle ? 'right' : 'wrong';
  const placeAt = (time: number): Vec2 => [mix(0.1, 0.9, curve(time)), 0.5];
  return {
    caption: `${name}: ${isGentle ? 'eases' : 'starts and stops with a jolt'}`,
    verdict,
    note: `${fixed(curve(t), 2)} of the way; speed ${fixed(first, 2)} at the start and ${fixed(last, 2)} at the end`,
    picture(room) {
      const trail = steps(20).map((time) => dot(room, placeAt(time), 2.5, PALETTE.muted));
      return { draws: [ink(...trail, dot(room, placeAt(t), 12, PALETTE[verdict]))] };
    },
  };
}

/** Time runs to the right, and the way travelled upwards. There is room for overshoots. */
const onPlot = (time: number, way: number): Vec2 => [mix(0.1, 0.9, time), mix(0.77, 0.23, way)];

function plotted(room: Room, curve: Easing, colour: Rgba, t?: number) {
  const places = steps(100).map((time) => onPlot(time, curve(time)));
  if (t === undefined) return stroke(room, places, 1, colour);
  return [...stroke(room, places, 2, colour), ...dot(room, onPlot(t, curve(t)), 4, PALETTE.text)];
}

const limits = (room: Room) =>
  [0, 1].map((way) => stroke(room, [onPlot(0, way), onPlot(1, way)], 1, PALETTE.line));

function familyPlot(values: Values, family: Values['family'], t: number): Panel<Values> {
  const colour = family === values.family ? PALETTE.right : PALETTE.accent;
  const others = namesIn(FORMS).filter((form) => form !== values.form);
  return {
    caption: family,
    drag: () => ({ family }),
    picture(room) {
      const faint = others.map((form) =>
        plotted(room, curveOf({ ...values, family, form }), faded(PALETTE.muted, 0.45)),
      );
      const chosen = plotted(room, curveOf({ ...values, family }), colour, t);
      return { draws: [ink(...limits(room), ...faint, chosen)] };
    },
  };
}

const cameraPlot = (t: number): Panel<Values> => ({
  caption: "the camera's",
  picture: (room) => ({
    draws: [
      ink(
        ...limits(room),
        plotted(room, CAMERA_FOLLOW, PALETTE.warm, t),
        plotted(room, CAMERA_TRAVEL, PALETTE.accent, t),
      ),
    ],
    annotate(pen) {
      pen.label('follows a drag', [0.1, 0.12], PALETTE.warm, 'left');
      pen.label('travels', [0.9, 0.88], PALETTE.accent, 'right');
    },
  }),
});

export const easingLab = defineLab({
  name: 'easing',
  title: 'Easing',
  lesson: 'A curve turns the share of the time into the share of the way.',
  explanation:
    'A move at a steady speed starts and stops at once, which nothing with weight does. Each ' +
    'family is one curve that starts slowly; "out" is that curve turned half round, and ' +
    '"in-out" is half of each. The camera follows a drag with cubic out, so that it answers at ' +
    'once, and travels to a new view with cubic in-out. Click a plot to try it.',
  controls,
  isAnimated: true,
  rowHeights: [1, 2.4, 2.4],

  numbers: (values) => [
    row('share of the way', curveOf(values)(values.t), 4),
    row('speed at the start and at the end', endSpeeds(curveOf(values)), 2),
    row('the camera, following', CAMERA_FOLLOW(values.t), 4),
    row('the camera, travelling', CAMERA_TRAVEL(values.t), 4),
  ],

  panels(values, seconds) {
    const t = timeOf(values, seconds);
    const plots = [
      ...namesIn(EASE_IN).map((family) => familyPlot(values, family, t)),
      cameraPlot(t),
    ];
    const chosen = track(`${values.family} ${values.form}`, curveOf(values), t);
    const half = Math.ceil(plots.length / 2);
    return [[track('linear', EASE_IN.linear, t), chosen], plots.slice(0, half), plots.slice(half)];
  },
});
