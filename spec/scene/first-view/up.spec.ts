import { vec3 } from 'gl-matrix';
import { degrees } from '../../../app/core/geometry.ts';
import { surfelsOf } from '../../../app/scene/first-view/surfels.ts';
import { findUp } from '../../../app/scene/first-view/up.ts';
import {
  ball,
  block,
  figureOnPatch,
  level,
  randomTurn,
  room,
  scanOf,
  sheet,
  sky,
  statueInSquare,
  street,
  walls,
} from '../../support/scans.ts';
import { randomSplats } from '../../support/splats.ts';

const upOf = (scan) => findUp(surfelsOf(scan), scan.up);
const errorOf = (scan, turn) =>
  degrees(vec3.angle(upOf(scan) ?? scan.up, vec3.transformQuat([], [0, 0, 1], turn)));

const corners = (width, depth) => [
  [0, 0],
  [width, 0],
  [0, depth],
  [width, depth],
];
const hillside = [
  ...sheet([-15, -15, -3.75], [30, 0, 7.5], [0, 30, 0]),
  ...[
    [-8, 3],
    [5, 9],
    [9, -6],
    [-3, -9],
  ].flatMap(([x, y]) => block(x, y, x / 4, 3, 3, 5, 2)),
  ...sky(90),
];

const GROUNDED = {
  'a room': room(),
  'a street': [...street, ...sky(100)],
  'a street under a low sky': [...street, ...sky(30)],
  'a statue in a square': statueInSquare,
  'a figure on a patch of ground': figureOnPatch,
  'houses on a hillside': hillside,
};

test.each(Object.entries(GROUNDED))('%s stands up from any tilt, at any scale', (_, shapes) => {
  for (const [seed, scale] of [1, 0.03, 1, 40].entries()) {
    const turn = randomTurn(seed + 1);
    expect(errorOf(scanOf(shapes, { turn, seed, scale, count: 4000 }), turn)).toBeLessThan(2);
  }
});

test('points, and splats that are round, have their surfaces found from their neighbours', () => {
  const turn = randomTurn(3);
  const splats = scanOf(room(), { turn, count: 12000 });
  const { count, positions, up } = splats;
  expect(errorOf({ kind: 'points', count, positions, up }, turn)).toBeLessThan(2);
  expect(errorOf({ ...splats, scales: splats.scales.map(() => 0.05) }, turn)).toBeLessThan(2);
});

test('a scan that lies along an axis gets that very axis', () => {
  expect(upOf(scanOf(room(), { turn: [0, 0, 0, 1] }))).toEqual([0, 0, 1]);
  expect(upOf(scanOf(hillside, { turn: [0, 0, 0, 1] }))).toEqual([0, 0, 1]);
});

test.each(
  Object.entries({
    ...GROUNDED,
    'a table': [
      ...level(0, 0, 0.75, 1.5, 0.9),
      ...corners(1.2, 0.6).flatMap(([x, y]) => walls(x + 0.1, y + 0.1, 0, 0.08, 0.08, 0.75)),
    ],
    'a table on one leg': [
      ...level(-0.5, -0.5, 0.75, 1, 1),
      ...walls(-0.05, -0.05, 0, 0.1, 0.1, 0.75),
      ...level(-0.25, -0.25, 0, 0.5, 0.5),
    ],
    ...Object.fromEntries(
      [
        [9, 16],
        [14, 10],
      ].map(([side, tallest]) => [
        `a town of flat roofs, ${side} wide`,
        Array.from({ length: 16 }, (_, i) => {
          const [x, y] = [20 * (i % 4), 20 * (i >> 2)];
          return [
            ...block(x, y, 0, side, side, i % 3 ? tallest : 0.7 * tallest),
            ...level(x + side, y, 0, 20 - side, 20),
            ...level(x, y + side, 0, side, 20 - side),
          ];
        }).flat(),
      ]),
    ),
    'a tent on its side': [
      ...sheet([0, 0, 0], [20, 0, 0], [0, 0, 20]),
      ...[0, 20].flatMap((x) => sheet([x, 0, 0], [10 - x, 9, 0], [0, 0, 20])),
    ],
    'a parasol': [...level(-1, -1, 1, 2, 2), ...walls(-0.15, -0.15, 0, 0.3, 0.3, 1)],
    'a bookcase': [
      ...sheet([0, 0, 0], [1.2, 0, 0], [0, 0, 2]),
      ...[0, 0.5, 1, 1.5, 2].flatMap((z) => level(0, 0, z, 1.2, 0.35)),
    ],
    'a wall with a boss on it': [
      ...sheet([0, 0, 0], [3, 0, 0], [0, 0, 2]),
      ...ball([1.5, 0.25, 1], 0.3),
    ],
    'a house front with balconies': [
      ...sheet([-10, 0, 0], [20, 0, 0], [0, 0, 12]),
      ...[-7, 0, 5].flatMap((x) => block(x, 0, 4, 2, 2, 1, 2)),
      ...sky(80),
    ],
    'a corridor with a sideboard': [
      ...level(0, 0, 0, 12, 1.8),
      ...block(0, 0, 0, 12, 1.8, 2.6),
      ...block(3, 0, 0, 2, 0.4, 1, 2),
    ],
  }),
)('%s that is upright is left as it is', (_, shapes) => {
  expect(upOf(scanOf(shapes, { count: 4000 }))).toBeUndefined();
});

test('an empty room, a haze and a heap at one point give no answer', () => {
  const empty = [...level(0, 0, 0, 7, 5), ...block(0, 0, 0, 7, 5, 2.7)];
  expect(upOf(scanOf(empty, { turn: randomTurn(1) }))).toBeUndefined();
  const haze = randomSplats(2000);
  expect(upOf(haze)).toBeUndefined();
  expect(upOf({ ...haze, positions: haze.positions.map(() => 1) })).toBeUndefined();
  expect(upOf({ ...haze, scales: haze.scales.map(() => 1e38) })).toBeUndefined();
});
