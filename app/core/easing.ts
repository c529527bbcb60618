/** Takes the share of the time that has passed, and gives the share of the way. */
export type Easing = (t: number) => number;

function bounceOut(t: number): number {
  const arcs = [
    { until: 1, middle: 0, floor: 0 },
    { until: 2, middle: 1.5, floor: 3 / 4 },
    { until: 2.5, middle: 2.25, floor: 15 / 16 },
    { until: Infinity, middle: 2.625, floor: 63 / 64 },
  ];
  const { middle, floor } = arcs.find(({ until }) => 2.75 * t < until) ?? arcs[3];
  return (2.75 * t - middle) ** 2 + floor;
}

/** Each family by its curve that starts slowly. The other two forms follow from that one. */
export const EASE_IN = {
  linear: (t) => t,
  sine: (t) => 1 - Math.cos((t * Math.PI) / 2),
  quad: (t) => t ** 2,
  cubic: (t) => t ** 3,
  quart: (t) => t ** 4,
  quint: (t) => t ** 5,
  expo: (t) => (t === 0 ? 0 : 2 ** (10 * t - 10)),
  circ: (t) => 1 - Math.sqrt(1 - t * t),
  back: (t) => t * t * (2.70158 * t - 1.70158),
  elastic: (t) => (t === 0 ? 0 : 2 ** (10 * t - 10) * Math.cos(((t - 1) * 20 * Math.PI) / 3)),
  bounce: (t) => 1 - bounceOut(1 - t),
} satisfies Record<string, Easing>;

export const easeOut =
  (easeIn: Easing): Easing =>
  (t) =>
    1 - easeIn(1 - t);

export const easeInOut =
  (easeIn: Easing): Easing =>
  (t) =>
    t < 0.5 ? easeIn(2 * t) / 2 : 1 - easeIn(2 - 2 * t) / 2;

/** The camera follows a drag or a scroll with the first, and travels to a new view with the second. */
export const CAMERA_FOLLOW = easeOut(EASE_IN.cubic);
export const CAMERA_TRAVEL = easeInOut(EASE_IN.cubic);
