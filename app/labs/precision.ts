import type { Rgba } from '../core/colour.ts';
import { grouped } from '../core/text.ts';
import * as FAR_PLANES from '../gpu/generated/labs/far-planes.vert.ts';
import * as FAR_TILES from '../gpu/generated/labs/far-tiles.vert.ts';
import { fixed } from '../reference/wording.ts';
import { slider, toggle, type ValuesOf } from './controls.ts';
import { faded, hex, PALETTE } from './frame/palette.ts';
import { clipAt, grid, mix, pack, paintImage, quad, steps } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Draw, LabTexture, Panel, Picture, Room } from './panel.ts';

const controls = {
  km: slider('Distance from the origin, in km', 64, [0.001, 256], 0.001),
  tile: slider("A tile's side, in mm", 25.4, [0.1, 100]),
  gap: slider('Between the planes, in mm', 500, [1, 2000], 1),
  cameraRelative: toggle('Camera-relative, in doubles', false),
  chunks: toggle('Chunks', false),
  sharedEdges: toggle('Shared edges', false),
  uvInset: toggle('UV inset', false),
  reversedZ: toggle('Reversed Z', false),
};
type Values = ValuesOf<typeof controls>;

const CURES = {
  cameraRelative: true,
  chunks: true,
  sharedEdges: true,
  uvInset: true,
  reversedZ: true,
};

/** One unit is a millimetre. */
const distanceOf = ({ km }: Values): number => km * 1e6;
const float32 = Math.fround;

/** From a float32 of this size to the next: it has 23 bits after its leading one. */
const stepAt = (value: number): number => 2 ** (Math.floor(Math.log2(value)) - 23);

const CHUNK = 1024;
const TILES_ACROSS = 8;
const TILE_TEXELS = 8;

/** Two tiles between two of another colour, which show wherever the filter reaches too far. */
const ATLAS: LabTexture = {
  image: paintImage(4 * TILE_TEXELS, 1, (x) =>
    hex(['#ffb454', '#3b5aa8', '#7aa2f7', '#ffb454'][Math.floor(x / TILE_TEXELS)]),
  ),
};

/** What the GPU is given along one axis. Every number in it is a float32. */
function axisFor(values: Values, seconds: number) {
  const { tile, chunks, sharedEdges, cameraRelative } = values;
  const start = distanceOf(values);
  const origin = chunks ? Math.floor(start / CHUNK) * CHUNK : 0;
  const eye = start + tile * (0.06 + 0.2 * Math.sin(seconds));
  const offset = origin - (cameraRelative ? eye : float32(eye));
  const offsetHigh = float32(offset);
  const offsetLow = cameraRelative ? float32(offset - offsetHigh) : 0;

  const edge = (index: number): number => float32(start + index * tile - origin);
  /** `side` is 0 for a tile's first edge, and 1 for its second. */
  const stored = (index: number, side: number): number =>
    sharedEdges ? edge(index + side) : float32(edge(index) + side * tile);
  const exact = (index: number): number => start + index * tile - eye;
  const error = (index: number, side: number): number =>
    stored(index, side) + offsetHigh + offsetLow - exact(index + side);
  return { offsetHigh, offsetLow, stored, exact, error };
}

/** Tiles are numbered from the one by the eye. These fill the view, with one to spare each side. */
const INDICES = Array.from({ length: TILES_ACROSS + 2 }, (_, i) => i - TILES_ACROSS / 2 - 1);

function tileFaults(values: Values, seconds: number) {
  const { error } = axisFor(values, seconds);
  return {
    worstEdge: Math.max(...INDICES.flatMap((i) => [error(i, 0), error(i, 1)]).map(Math.abs)),
    worstSeam: Math.max(...INDICES.map((i) => Math.abs(error(i + 1, 0) - error(i, 1)))),
  };
}

/** Whatever the time: the step of the largest number that still passes through a float32. */
const largestError = (values: Values): number =>
  stepAt(values.chunks && values.cameraRelative ? CHUNK : distanceOf(values));

function tiles(values: Values, seconds: number, { width, height }: Room): Picture {
  const { offsetHigh, offsetLow, stored, exact } = axisFor(values, seconds);
  const inset = values.uvInset ? 0.5 / TILE_TEXELS : 0;
  const vertices = INDICES.flatMap((y) =>
    INDICES.flatMap((x) =>
      quad((u, v) => ({
        position: [stored(x, u), stored(y, v)],
        extra: [(1 + ((x + y) & 1) + mix(inset, 1 - inset, u)) / 4, 0.5],
      })),
    ),
  );
  const viewWidth = TILES_ACROSS * values.tile * Math.min(width / height, 1);
  const halfView = [viewWidth / 2, (viewWidth / 2) * (height / width)];
  const vertexUniforms = new FAR_TILES.Camera().assign({
    offsetHigh: [offsetHigh, offsetHigh],
    offsetLow: [offsetLow, offsetLow],
    halfView,
  });
  return {
    draws: [{ vertices: pack(vertices), vertexShader: FAR_TILES, vertexUniforms, texture: ATLAS }],
    annotate(pen) {
      for (const x of INDICES.map((index) => 0.5 + exact(index) / viewWidth)) {
        for (const y of [0, 0.94])
          pen.line(
            steps(1).map((end) => [x, y + 0.06 * end]),
            PALETTE.text,
            { width: 2 },
          );
      }
    },
  };
}

const NEAR = 100;

/** The least gap that one step of a float32 depth buffer stands for, at the planes' distance. */
function depthStep(values: Values): number {
  const distance = distanceOf(values);
  const depth = values.reversedZ ? NEAR / distance : 1 - NEAR / distance;
  return (stepAt(depth) * distance ** 2) / NEAR;
}

/** They grow with their distance from the eye, so as to fill the picture, and lean a little. */
function planes(values: Values): Draw[] {
  const { reversedZ, gap } = values;
  const plane = (reach: number, behind: number, colour: Rgba, cells: number): Draw => {
    const corners = grid(cells, cells, (u, v) => {
      const [x, y] = [mix(-reach, reach, u), mix(-reach, reach, v)];
      const z = (distanceOf(values) + behind) / (1 + 0.03 * x + 0.01 * y);
      return { position: [x * z, y * z, z], colour };
    });
    return {
      vertices: pack(corners),
      vertexShader: FAR_PLANES,
      vertexUniforms: new FAR_PLANES.Depth().assign(
        reversedZ ? { slope: 0, offset: NEAR } : { slope: 1, offset: -NEAR },
      ),
      depthTest: reversedZ ? 'GREATER' : 'LESS',
    };
  };
  const infinitelyFar = quad((u, v) => ({
    position: clipAt([u, v], 1, reversedZ ? 0 : 1),
    colour: PALETTE.card,
  }));
  return [
    { vertices: pack(infinitelyFar), depthTest: 'ALWAYS' },
    plane(0.88, gap, hex('#3b5aa8'), 1),
    plane(0.62, 0, PALETTE.warm, 12),
  ];
}

function asLength(millimetres: number): string {
  const [unit, size] = millimetres >= 1000 ? ['m', 1000] : ['mm', 1];
  return `${grouped(Number((millimetres / size).toPrecision(3)))} ${unit}`;
}

function panelsFor(values: Values, seconds: number, who: string): Panel<Values>[] {
  const { tile, gap, uvInset, reversedZ } = values;
  const { worstEdge, worstSeam } = tileFaults(values, seconds);
  const verdictOf = (isCured: boolean) => (isCured ? 'right' : 'wrong');
  const front = [-1, 1, 1, -1].map((x, i) => [0.5 + 0.31 * x, i < 2 ? 0.19 : 0.81] as const);
  return [
    {
      caption: `Tiles, ${who}`,
      verdict: verdictOf(uvInset && largestError(values) < tile / 500),
      note: `edges up to ${fixed(worstEdge, 4)} mm from their ticks; seams of ${fixed(worstSeam, 4)} mm`,
      background: PALETTE.page,
      picture: (room) => tiles(values, seconds, room),
    },
    {
      caption: `A plane in front of another, ${reversedZ ? 'reversed Z' : 'ordinary Z'}`,
      verdict: verdictOf(depthStep(values) < gap / 8),
      note: `they are ${gap} mm apart; one step of depth is ${asLength(depthStep(values))}`,
      picture: () => ({
        draws: planes(values),
        annotate: (pen) =>
          pen.line(front, faded(PALETTE.text, 0.8), { isClosed: true, isDashed: true }),
      }),
    },
  ];
}

export const precisionLab = defineLab({
  name: 'precision',
  title: 'Precision',
  lesson: 'Far from the origin, a 32-bit float has few values left to choose from.',
  explanation:
    "A float32's steps grow with its size. Chunks store vertices against a nearby origin, which " +
    'keeps their shapes. Subtracting the camera in doubles stops the picture from jumping. ' +
    'Shared edges close the seams, and a UV inset of half a texel keeps the atlas from bleeding. ' +
    'Reversed Z puts far things near depth 0, where floats are densest. Switch the cures on one ' +
    'by one, on the left. No shader here uses a 64-bit float.',
  controls,
  textures: [ATLAS],
  isAnimated: true,

  numbers(values) {
    const [yours, cured] = [tileFaults(values, 0), tileFaults({ ...values, ...CURES }, 0)];
    return [
      row('float32 step', stepAt(distanceOf(values)), 4, ' mm'),
      row('worst edge', yours.worstEdge, 4, ' mm'),
      row('worst seam', yours.worstSeam, 4, ' mm'),
      row('worst edge, cured', cured.worstEdge, 6, ' mm'),
      row('depth step, ordinary Z', depthStep({ ...values, reversedZ: false }), 4, ' mm'),
      row('depth step, reversed Z', depthStep({ ...values, reversedZ: true }), 4, ' mm'),
    ];
  },

  panels(values, seconds) {
    const place = `${Number(values.km.toPrecision(4))} km out`;
    const yours = panelsFor(values, seconds, `${place}, with your choice of cures`);
    const cured = panelsFor({ ...values, ...CURES }, seconds, `${place}, with every cure`);
    return yours.map((panel, index) => [panel, cured[index]]);
  },
});
