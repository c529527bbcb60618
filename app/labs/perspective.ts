import * as AFFINE_FRAGMENT from '../gpu/generated/labs/affine.frag.ts';
import * as AFFINE_VERTEX from '../gpu/generated/labs/affine.vert.ts';
import * as CHECKERED from '../gpu/generated/labs/checker.frag.ts';
import type { Vec2 } from '../reference/contribution.ts';
import { correctForPerspective } from '../reference/triangles.ts';
import { fixed } from '../reference/wording.ts';
import { colour, slider, type ValuesOf } from './controls.ts';
import { hex, inLinearLight, PALETTE } from './frame/palette.ts';
import { CHECKER, clipAt, mix, pack, quad } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Draw, Panel } from './panel.ts';

const controls = {
  leftW: slider('w at the left edge', 1, [1, 8]),
  rightW: slider('w at the right edge', 2, [1, 8]),
  across: slider('How far across the picture', 0.5, [0, 1]),
  squares: slider('Squares each way', 8, [1, 32], 1),
  first: colour('First colour', '#2d3f76'),
  second: colour('Second colour', '#e6e8ec'),
};
type Values = ValuesOf<typeof controls>;
type Method = 'affine' | 'correct';

const [LEFT, RIGHT] = [0.05, 0.95];

const wAt = ({ leftW, rightW }: Values, u: number): number => mix(leftW, rightW, u);

function uAt({ across, leftW, rightW }: Values, method: Method): number {
  if (method === 'affine') return across;
  return correctForPerspective([1 - across, across, 0], [leftW, rightW, 1])[1];
}

/** A wall that stands on its side: the farther edge is the shorter one. */
function wallCorner(values: Values, u: number, v: number): Vec2 {
  const height = (0.9 * Math.min(values.leftW, values.rightW)) / wAt(values, u);
  return [mix(LEFT, RIGHT, u), 0.5 + (v - 0.5) * height];
}

function wall(values: Values, method: Method, squares: number, cornerAt = wallCorner): Draw {
  const corners = quad((u, v) => ({
    position: clipAt(cornerAt(values, u, v), wAt(values, u)),
    extra: [u, v],
  }));
  const [firstColour, secondColour] = [values.first, values.second].map((each) =>
    inLinearLight(hex(each)),
  );
  return {
    vertices: pack(corners),
    vertexShader: method === 'affine' ? AFFINE_VERTEX : undefined,
    fragmentShader: method === 'affine' ? AFFINE_FRAGMENT : CHECKERED,
    fragmentUniforms: new CHECKERED.Checker().assign({
      firstColour,
      secondColour,
      squares: [squares, squares],
    }),
    texture: CHECKER,
    addressing: 'repeat',
  };
}

function panelsFor(values: Values, method: Method): Panel<Values>[] {
  const mark: Vec2 = [mix(LEFT, RIGHT, values.across), 0.5];
  const drag = ([x]: Vec2) => ({ across: (x - LEFT) / (RIGHT - LEFT) });
  const corner = (u: number, v: number): Vec2 => wallCorner(values, u, v);
  const isAffine = method === 'affine';
  const checker: Panel<Values> = {
    caption: isAffine ? 'Affine: u is interpolated' : 'Correct: u / w and 1 / w are interpolated',
    verdict: isAffine ? 'wrong' : 'right',
    note: `w runs from ${fixed(values.leftW, 2)} to ${fixed(values.rightW, 2)}`,
    space: 'linear',
    drag,
    picture: () => ({
      draws: [wall(values, method, values.squares)],
      mark,
      annotate(pen) {
        const outline = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
        pen.line(outline, PALETTE.card, { isClosed: true, width: 2 });
        pen.line([corner(1, 0), corner(0, 1)], PALETTE.warm, { isDashed: true });
      },
    }),
  };
  const band = (_: Values, u: number, v: number): Vec2 => [mix(LEFT, RIGHT, u), mix(0.15, 0.85, v)];
  const ramp: Panel<Values> = {
    caption: 'u as a grey',
    note: `at the ring: u = ${fixed(uAt(values, method), 4)}`,
    drag,
    picture: () => ({ draws: [wall(values, method, 0, band)], mark }),
  };
  return [checker, ramp];
}

export const perspectiveLab = defineLab({
  name: 'perspective',
  title: 'Perspective correction',
  lesson: 'Halfway across the picture is not halfway along the wall.',
  explanation:
    'The far half of a wall takes fewer pixels than the near half, so a texture coordinate is ' +
    'not linear on the picture. Divided by w it is, and so is 1 / w: the rasterizer ' +
    'interpolates both and divides one by the other. The left wall switches that off with ' +
    "GLSL's noperspective, and bends at its diagonal. With equal w the two agree.",
  controls,
  textures: [CHECKER],
  rowHeights: [6, 1],

  numbers: (values) => [
    row('affine u', uAt(values, 'affine'), 4),
    row('1 / w', mix(1 / values.leftW, 1 / values.rightW, values.across), 4),
    row('u / w', mix(0, 1 / values.rightW, values.across), 4),
    row('correct u', uAt(values, 'correct'), 4),
    row('error, in squares', (uAt(values, 'affine') - uAt(values, 'correct')) * values.squares, 2),
  ],

  panels(values) {
    const [affine, correct] = [panelsFor(values, 'affine'), panelsFor(values, 'correct')];
    return affine.map((panel, index) => [panel, correct[index]]);
  },
});
