import { counted } from '../core/text.ts';
import { linearToSrgb, type Rgba } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';
import * as GAMMA_TWO from '../gpu/generated/labs/gamma-two.frag.ts';
import * as RAYS from '../gpu/generated/labs/rays.frag.ts';
import type { Vec2 } from '../reference/contribution.ts';
import {
  barycentric,
  covers,
  edgeFunctions,
  interpolate,
  type Triple,
} from '../reference/edges.ts';
import { castRay } from '../reference/rays.ts';
import { saturate, toByte } from '../reference/surface.ts';
import { listed } from '../reference/wording.ts';
import { slider, type ValuesOf } from './controls.ts';
import { faded, PALETTE } from './frame/palette.ts';
import type { Pen } from './frame/pen.ts';
import { clipAt, pack, quad, steps } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Draw, Panel } from './panel.ts';

const controls = {
  red: slider("The red corner's weight", 0.2, [-1, 2]),
  green: slider("The green corner's weight", 0.3, [-1, 2]),
  columns: slider('Pretend pixels across', 20, [2, 96], 1),
  rows: slider('Pretend pixels down', 12, [2, 96], 1),
};
type Values = ValuesOf<typeof controls>;

const CORNERS: Triple<Vec2> = [
  [0.47, 0.07],
  [0.93, 0.79],
  [0.08, 0.91],
];
const COLOURS: Triple<Rgba> = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
];
const mapCorners = <T>(map: (corner: Vec2) => T): Triple<T> => [
  map(CORNERS[0]),
  map(CORNERS[1]),
  map(CORNERS[2]),
];

/** The point one unit in front of the eye that is seen at a place. */
const inView = ([x, y]: Vec2): Vec3 => [2 * x - 1, 2 * y - 1, 1];

const weightsOf = ({ red, green }: Values): Vec3 => [red, green, 1 - red - green];
const pointOf = (values: Values): Vec2 => interpolate(weightsOf(values), CORNERS);
const inPixels = ({ columns, rows }: Values, [x, y]: Vec2): Vec2 => [x * columns, y * rows];

function drag(place: Vec2): Partial<Values> {
  const [red, green] = barycentric(CORNERS, ...place);
  return { red, green };
}

/** Tests every pretend pixel by edge functions at its centre, and by a ray from `start` in it. */
function countCovered(values: Values, start: number) {
  const { columns, rows } = values;
  const corners = mapCorners((corner) => inPixels(values, corner));
  const counts = { edges: 0, rays: 0, disagreements: 0 };
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      const ray = inView([(x + start) / columns, (y + start) / rows]);
      const isHit = castRay(mapCorners(inView), ray, 0) !== undefined;
      const isCovered = covers(corners, x + 0.5, y + 0.5);
      counts.edges += Number(isCovered);
      counts.rays += Number(isHit);
      counts.disagreements += Number(isHit !== isCovered);
    }
  }
  return counts;
}

const triangle = (corners: Triple<Vec2>): Float32Array =>
  pack(corners.map((corner, i) => ({ position: clipAt(corner), colour: COLOURS[i] })));

const rays = ({ columns, rows }: Values, start: number): Draw => ({
  vertices: pack(quad((u, v) => ({ position: clipAt([u, v]) }))),
  fragmentShader: RAYS,
  fragmentUniforms: new RAYS.Rays().assign({
    a: inView(CORNERS[0]),
    b: inView(CORNERS[1]),
    c: inView(CORNERS[2]),
    sizeAndStart: [columns, rows, start, start],
  }),
});

function coveragePanel(values: Values, draw: Draw) {
  const point = pointOf(values);
  const annotate = (pen: Pen): void => {
    const gridLine = (from: Vec2, to: Vec2) => pen.line([from, to], faded(PALETTE.page, 0.6));
    for (const x of steps(values.columns)) gridLine([x, 0], [x, 1]);
    for (const y of steps(values.rows)) gridLine([0, y], [1, y]);
    pen.line(CORNERS, PALETTE.text, { isClosed: true, width: 1.5 });
  };
  return {
    space: 'linear',
    pretendPixels: { width: values.columns, height: values.rows },
    picture: () => ({ draws: [draw], mark: point, annotate }),
    drag,
  } satisfies Partial<Panel<Values>>;
}

const ENCODINGS = [
  { caption: 'Encoded values, mixed', verdict: 'wrong', curve: (value: number) => value },
  { caption: 'Light, then gamma 2', fragmentShader: GAMMA_TWO, curve: Math.sqrt },
  { caption: 'Light, then sRGB', verdict: 'right', space: 'linear', curve: linearToSrgb },
] as const;

const bytesAt = (values: Values, curve: (value: number) => number): number[] =>
  weightsOf(values).map((weight) => toByte(curve(saturate(weight))));

function colourPanel(values: Values, encoding: (typeof ENCODINGS)[number]): Panel<Values> {
  const point = pointOf(values);
  return {
    ...encoding,
    note: `at the ring: ${bytesAt(values, encoding.curve).join(', ')}`,
    drag,
    picture({ width, height }) {
      // The triangle moves by part of a pixel, so that a pixel's centre has exactly these weights.
      const toCentre = (share: number, pixels: number) =>
        (Math.floor(share * pixels) + 0.5) / pixels - share;
      const [dx, dy] = [toCentre(point[0], width), toCentre(point[1], height)];
      const corners = mapCorners(([x, y]): Vec2 => [x + dx, y + dy]);
      const fragmentShader = 'fragmentShader' in encoding ? encoding.fragmentShader : undefined;
      const annotate = (pen: Pen): void => {
        pen.line(corners, PALETTE.card, { isClosed: true, width: 1.5 });
        corners.forEach((corner, i) => {
          const stub = corner.map((value, k) => point[k] + 0.12 * (value - point[k]));
          pen.line([corner, [stub[0], stub[1]]], faded(PALETTE.page, 0.5), { isDashed: true });
          const beside: Vec2 = [corner[0] + [0.08, 0, 0][i], corner[1] + [0, 0.08, 0.05][i]];
          pen.label(listed([weightsOf(values)[i]], 2), beside, PALETTE.text);
        });
      };
      return { draws: [{ vertices: triangle(corners), fragmentShader }], mark: point, annotate };
    },
  };
}

export const barycentricLab = defineLab({
  name: 'barycentric',
  title: 'Barycentric weights',
  lesson: 'Which pixels a triangle covers, and what colour each one gets.',
  explanation:
    'An edge function says on which side of an edge a point lies. A pixel is covered if its ' +
    'centre is on the inner side of all three, and the three values, divided by their sum, are ' +
    "the corners' weights. A ray through the centre finds the same. Weights must mix light, " +
    'with the encoding last: mixing encoded values leaves the middle dark. Drag the ring.',
  controls,

  numbers(values) {
    const corners = mapCorners((corner) => inPixels(values, corner));
    const point = inPixels(values, pointOf(values));
    const counts = countCovered(values, 0.5);
    return [
      row('point, in pretend pixels', point, 2),
      row('edge functions', edgeFunctions(corners, ...point), 2),
      row('weights', barycentric(corners, ...point)),
      row('inside', covers(corners, ...point)),
      row('pixels by edge functions', counts.edges, 0),
      row('pixels by rays', counts.rays, 0),
      row('encoded values mixed', bytesAt(values, ENCODINGS[0].curve), 0),
      row('gamma 2', bytesAt(values, ENCODINGS[1].curve), 0),
      row('sRGB', bytesAt(values, ENCODINGS[2].curve), 0),
    ];
  },

  panels(values) {
    const [atCorners, atCentres] = [countCovered(values, 0), countCovered(values, 0.5)];
    const noteOf = ({ rays, disagreements }: typeof atCentres): string =>
      `${counted(rays, 'pixel')}; ${disagreements} unlike the rasterizer's`;
    return [
      [
        {
          caption: "Rays through pixels' corners",
          verdict: 'wrong',
          note: noteOf(atCorners),
          ...coveragePanel(values, rays(values, 0)),
        },
        {
          caption: "Rays through pixels' centres",
          verdict: 'right',
          note: noteOf(atCentres),
          ...coveragePanel(values, rays(values, 0.5)),
        },
        {
          caption: 'Edge functions: the rasterizer',
          verdict: 'right',
          note: `${atCentres.edges} pixels`,
          ...coveragePanel(values, { vertices: triangle(CORNERS) }),
        },
      ],
      ENCODINGS.map((encoding) => colourPanel(values, encoding)),
    ];
  },
});
