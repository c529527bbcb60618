import { radians } from '../core/geometry.ts';
import * as CHECKERED from '../gpu/generated/labs/checker.frag.ts';
import * as MATRIX from '../gpu/generated/labs/matrix.vert.ts';
import type { Vec2 } from '../reference/contribution.ts';
import { clipPolygon } from '../reference/triangles.ts';
import { fixed, listed } from '../reference/wording.ts';
import { slider, toggle, type ValuesOf } from './controls.ts';
import { faded, hex, inLinearLight, PALETTE } from './frame/palette.ts';
import type { Pen } from './frame/pen.ts';
import { CHECKER, ink, mix, pack, quad, steps, stroke } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Draw, Panel } from './panel.ts';

const controls = {
  fovX: slider('Field of view across, in degrees', 90, [30, 140]),
  fovY: slider('Field of view down, in degrees', 73.74, [30, 140]),
  near: slider('Near', 1, [0.05, 4]),
  far: slider('Far', 10, [5, 20]),
  scaleX: slider("The learner's x scale", 1.548, [0.2, 3], 0.0001),
  scaleY: slider("The learner's y scale", 1.5437, [0.2, 3], 0.0001),
  slope: slider("The learner's factor on z", -1.222, [-3, 3], 0.001),
  offset: slider("The learner's term added to z", 2.222, [-3, 3], 0.001),
  clips: toggle('The learner clips', false),
};
type Values = ValuesOf<typeof controls>;

/** x' = scaleX x, y' = scaleY y, z' = slope z + offset, and w = -z. */
type Projection = Pick<Values, 'scaleX' | 'scaleY' | 'slope' | 'offset' | 'clips'>;

/** The eye looks down -z, with y up. */
const stripAt = (u: number, v: number): number[] => [u - 0.5, v - 0.5, mix(-0.1, -8, u)];
const CORNERS = [stripAt(0, 0), stripAt(1, 0), stripAt(1, 1), stripAt(0, 1)];

/** Sends the edges of the view to -1 and 1, near to depth 0 and far to depth 1. */
const rightProjection = ({ fovX, fovY, near, far }: Values): Projection => ({
  scaleX: 1 / Math.tan(radians(fovX / 2)),
  scaleY: 1 / Math.tan(radians(fovY / 2)),
  slope: far / (near - far),
  offset: (near * far) / (near - far),
  clips: true,
});

const toClip = ({ scaleX, scaleY, slope, offset }: Projection, [x, y, z]: readonly number[]) => [
  scaleX * x,
  scaleY * y,
  slope * z + offset,
  -z,
];

const divide = ([x, y, z, w]: readonly number[]): number[] => [x / w, y / w, z / w];

/** The strip's corners in clip space. Vulkan keeps what has z from 0 to w. */
function clipped(projection: Projection): number[][] {
  const corners = CORNERS.map((corner) => toClip(projection, corner));
  if (!projection.clips) return corners;
  const pastNear = clipPolygon(corners, ([, , z]) => z);
  return clipPolygon(pastNear, ([, , z, w]) => w - z);
}

const fovOf = (scale: number): number => (2 * Math.atan(1 / scale)) / radians(1);
const depthAt = (projection: Projection, distance: number): number =>
  divide(toClip(projection, [0, 0, -distance]))[2];

function strip({ scaleX, scaleY, slope, offset, clips }: Projection): Draw {
  const [firstColour, secondColour] = [hex('#2d3f76'), PALETTE.accent].map(inLinearLight);
  const columns = [
    [scaleX, 0, 0, 0],
    [0, scaleY, 0, 0],
    [0, 0, slope, -1],
    [0, 0, offset, 0],
  ];
  return {
    vertices: pack(quad((u, v) => ({ position: stripAt(u, v), extra: [u, v] }))),
    vertexShader: MATRIX,
    fragmentShader: CHECKERED,
    vertexUniforms: new MATRIX.Projection().assign({
      projection: columns.flat(),
      clipsByDepth: Number(clips),
    }),
    fragmentUniforms: new CHECKERED.Checker().assign({
      firstColour,
      secondColour,
      squares: [24, 4],
    }),
    texture: CHECKER,
    addressing: 'repeat',
  };
}

function wordCorners(projection: Projection): string {
  const kept = clipped(projection).slice(0, 2);
  const lines = kept.map((corner, i) => `corner ${i + 1}: ${listed(divide(corner), 4)}`);
  return lines.join('\n') || 'No corner is left.';
}

function wordScales({ scaleX, scaleY }: Projection, { fovX, fovY }: Values): string {
  const degrees = (x: number, y: number): string => `${fixed(x, 1)}° by ${fixed(y, 1)}°`;
  return `It sees ${degrees(fovOf(scaleX), fovOf(scaleY))},\nwhere ${degrees(fovX, fovY)} is meant.`;
}

function wordDepths(projection: Projection, { near, far }: Values): string {
  const [atNear, atFar] = [near, far].map((distance) => fixed(depthAt(projection, distance), 2));
  return `Near lands at depth ${atNear},\nand far at ${atFar}.`;
}

function wordClipping(projection: Projection): string {
  const [nearest] = clipped(projection);
  const [x] = divide(nearest);
  return `The strip starts ${fixed(nearest[3], 2)} from the eye,\nat x = ${fixed(x, 2)}.`;
}

/** Constants that are rounded to three places still count as right. */
const isSame = (a: Projection, b: Projection): boolean =>
  a.clips === b.clips &&
  (['scaleX', 'scaleY', 'slope', 'offset'] as const).every((k) => Math.abs(a[k] - b[k]) < 1e-3);

/** What the camera sees, with the outline of what it should see. */
function seenThrough(
  values: Values,
  caption: string,
  projection: Projection,
  note: string,
): Panel<Values> {
  const right = rightProjection(values);
  const outline = clipped(right).map((corner): Vec2 => {
    const [x, y] = divide(corner);
    return [(1 + x) / 2, (1 - y) / 2];
  });
  const annotate = (pen: Pen): void => {
    pen.line(outline, PALETTE.right, { isClosed: true, isDashed: true, width: 1.5 });
    if (clipped(projection).length === 0) pen.label('all clipped away', [0.5, 0.92], PALETTE.wrong);
  };
  return {
    caption,
    verdict: isSame(projection, right) ? 'right' : 'wrong',
    note,
    space: 'linear',
    aspect: right.scaleY / right.scaleX,
    background: hex('#0b0c0f'),
    picture: () => ({ draws: [strip(projection)], annotate }),
  };
}

function depthPlot(values: Values): Panel<Values> {
  const { near, far } = values;
  const placeOf = (distance: number, depth: number): Vec2 => [
    mix(0.1, 0.95, distance / far),
    mix(0.72, 0.54, depth),
  ];
  const curveOf = (projection: Projection): Vec2[] =>
    steps(96)
      .map((share) => mix(0.05, far, share * share))
      .map((distance) => placeOf(distance, depthAt(projection, distance)));
  const across = (depth: number): Vec2[] => [placeOf(0, depth), placeOf(far, depth)];
  const right = rightProjection(values);
  return {
    caption: 'Depth after the divide, by distance',
    note: 'Vulkan keeps depths from 0 to 1.\nNear belongs at 0, and far at 1.',
    picture: (room) => ({
      draws: [
        ink(
          ...[0, 1].map((depth) => stroke(room, across(depth), 1, faded(PALETTE.muted, 0.6))),
          stroke(room, curveOf(values), 2, PALETTE.wrong),
          stroke(room, curveOf(right), 2, PALETTE.right),
        ),
      ],
      annotate(pen) {
        for (const depth of [0, 1]) pen.label(String(depth), placeOf(-0.05 * far, depth));
        pen.label('near', placeOf(near + 0.02 * far, -0.5), PALETTE.muted, 'left');
        pen.label('far', placeOf(far, -0.5), PALETTE.muted, 'right');
        pen.label(
          "the learner's",
          placeOf(far, depthAt(values, far) + 0.6),
          PALETTE.wrong,
          'right',
        );
      },
    }),
  };
}

export const projectionLab = defineLab({
  name: 'projection',
  title: 'Projection',
  lesson: 'A strip through matrix, clipping and divide. The dashes show where it belongs.',
  explanation:
    'The matrix scales x and y by the cotangent of half the field of view, and copies the ' +
    'distance into w. Clipping then keeps what has z from 0 to w, and only then is all divided ' +
    "by w. The learner's version makes three mistakes, which the lower row shows one at a time: " +
    "it takes the arctangent of the half angle in degrees; its z row is OpenGL's, with a sign " +
    'lost; and it does not clip. Its constants are yours to correct.',
  controls,
  textures: [CHECKER],

  numbers(values) {
    const right = rightProjection(values);
    const follow = (who: string, projection: Projection) =>
      [0, 1].flatMap((index) => {
        const clip = toClip(projection, CORNERS[index]);
        const label = `${who} corner ${index + 1}`;
        return [row(`${label}, in clip space`, clip, 4), row(`${label}, divided`, divide(clip), 4)];
      });
    const arctangents = [values.fovX, values.fovY].map((degrees) => Math.atan(degrees / 2));
    return [
      row('right scales', [right.scaleX, right.scaleY], 4),
      row('right z row', [right.slope, right.offset], 4),
      ...follow('right', right),
      ...clipped(right).map((corner, i) =>
        row(`after clipping, corner ${i + 1}`, divide(corner), 4),
      ),
      row('arctangents of the half angles', arctangents, 4),
      row("learner's fields of view", [values.scaleX, values.scaleY].map(fovOf), 2, ' degrees'),
      ...follow("learner's", values),
    ];
  },

  panels(values) {
    const right = rightProjection(values);
    const { scaleX, scaleY, slope, offset, clips } = values;
    const mistakes = [
      ["Only the learner's scales", { ...right, scaleX, scaleY }, wordScales],
      ["Only the learner's z row", { ...right, slope, offset }, wordDepths],
      ["Only the learner's clipping", { ...right, clips }, wordClipping],
    ] as const;
    return [
      [
        seenThrough(values, "The learner's version", values, wordCorners(values)),
        seenThrough(values, 'Right', right, wordCorners(right)),
        depthPlot(values),
      ],
      mistakes.map(([caption, mistaken, word]) =>
        seenThrough(values, caption, mistaken, word(mistaken, values)),
      ),
    ];
  },
});
