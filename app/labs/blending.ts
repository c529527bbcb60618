import { linearToSrgb, type BlendSpace, type Rgba } from '../core/colour.ts';
import * as PREMULTIPLY from '../gpu/generated/labs/premultiply.frag.ts';
import {
  blend,
  BLEND_FACTORS,
  BLEND_OPERATIONS,
  OVER,
  STRAIGHT_OVER,
  type BlendState,
} from '../reference/blend.ts';
import { premultiply, saturate, toByte } from '../reference/surface.ts';
import { choice, colour, namesIn, slider, type ValuesOf } from './controls.ts';
import { faded, hex, inLinearLight } from './frame/palette.ts';
import { clipAt, pack, paintImage, quad } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { LabTexture, Panel } from './panel.ts';

const controls = {
  source: choice('Source factor', 'DST_COLOR', namesIn(BLEND_FACTORS)),
  destination: choice('Destination factor', 'ONE_MINUS_SRC_ALPHA', namesIn(BLEND_FACTORS)),
  operation: choice('Your operation', 'ADD', namesIn(BLEND_OPERATIONS)),
  premultiplied: choice('Yours is premultiplied in', 'texture', ['texture', 'shader', 'neither']),
  space: choice('Yours blends', 'linear', ['linear', 'encoded']),
  colour: colour("The sprite's colour", '#ffe14d'),
  opacity: slider("The sprite's opacity", 1, [0, 1]),
  background: colour('Background', '#6db3ff'),
  backgroundAlpha: slider("The background's alpha", 1, [0, 1]),
};
type Values = ValuesOf<typeof controls>;

/** For the CONSTANT factors. */
const CONSTANT: Rgba = [0.25, 0.5, 0.75, 0.5];
const SIDE = 16;
const MIDDLE_ALPHA = 128 / 255;

/** A white ring round a half-clear middle. Its clear texels are black, as most tools leave them. */
function straightTexel(x: number, y: number): Rgba {
  const distance = Math.hypot(x + 0.5 - SIDE / 2, y + 0.5 - SIDE / 2);
  if (distance > 6.7) return [0, 0, 0, 0];
  return [1, 1, 1, distance > 4 ? 1 : MIDDLE_ALPHA];
}

const STRAIGHT: LabTexture = { image: paintImage(SIDE, SIDE, straightTexel) };
const PREMULTIPLIED: LabTexture = {
  image: paintImage(SIDE, SIDE, (x, y) => premultiply(straightTexel(x, y))),
};

interface Way {
  readonly caption: string;
  readonly verdict?: Panel['verdict'];
  readonly premultiplied: Values['premultiplied'];
  readonly state: BlendState;
  readonly space?: BlendSpace;
}

function waysFor(values: Values): Way[][] {
  const { source, destination, operation, premultiplied, space } = values;
  const equation = { source, destination, operation };
  const yours = { colour: equation, alpha: equation, constant: CONSTANT };
  const best = { premultiplied: 'texture', state: OVER } as const;
  const verdict = 'wrong';
  return [
    [
      { caption: 'Straight: a dark rim', verdict, premultiplied: 'neither', state: STRAIGHT_OVER },
      { ...best, caption: 'Premultiplied in the shader', verdict, premultiplied: 'shader' },
      { ...best, caption: 'Premultiplied in the texture', verdict: 'right' },
    ],
    [
      { ...best, caption: 'Straight, taken as premultiplied', verdict, premultiplied: 'neither' },
      { ...best, caption: 'Premultiplied, taken as straight', verdict, state: STRAIGHT_OVER },
      { ...best, caption: 'Blended as encoded values', verdict, space: 'encoded' },
      { caption: `Yours: ${operation}`, premultiplied, state: yours, space },
    ],
  ];
}

const inSpace = (encoded: Rgba, { space }: Way): Rgba =>
  space === 'encoded' ? encoded : inLinearLight(encoded);

const tintOf = (values: Values, way: Way): Rgba =>
  inSpace(faded(hex(values.colour), values.opacity), way);

const backgroundOf = (values: Values): Rgba =>
  faded(hex(values.background), values.backgroundAlpha);

/** The bytes where the filter takes these texels in equal shares. */
function bytesFrom(texels: readonly Rgba[], values: Values, way: Way): number[] {
  const isInTexture = way.premultiplied === 'texture';
  const inTexture = (colour: Rgba): Rgba => (isInTexture ? premultiply(colour) : colour);
  const tinted = inTexture(tintOf(values, way)).map(
    (tint, k) => (tint * texels.reduce((sum, each) => sum + inTexture(each)[k], 0)) / texels.length,
  ) as unknown as Rgba;
  const source = way.premultiplied === 'shader' ? premultiply(tinted) : tinted;
  const result = blend(way.state, source, inSpace(backgroundOf(values), way));
  const encode = (value: number) => (way.space === 'encoded' ? value : linearToSrgb(value));
  return result.slice(0, 3).map((value) => toByte(encode(saturate(value))));
}

const middleOf = (values: Values, way: Way): number[] =>
  bytesFrom([straightTexel(SIDE / 2, SIDE / 2)], values, way);

/** Halfway between the sprite's outermost texel and the clear one beside it. */
const rimOf = (values: Values, way: Way): number[] =>
  bytesFrom(
    [0, 1].map((x) => straightTexel(x, SIDE / 2)),
    values,
    way,
  );

function panelFor(values: Values, way: Way): Panel<Values> {
  const { caption, verdict, premultiplied, state, space = 'linear' } = way;
  const isInTexture = premultiplied === 'texture';
  const tint = isInTexture ? premultiply(tintOf(values, way)) : tintOf(values, way);
  const { source, destination, operation } = state.colour;
  const factors = /MIN|MAX/.test(operation)
    ? `${operation} ignores the factors`
    : `${source}, ${destination}`;
  return {
    caption,
    verdict,
    space,
    note: `${factors.replaceAll('ONE_MINUS_', '1-')}\nmiddle ${middleOf(values, way).join()} rim ${rimOf(values, way).join()}`,
    background: backgroundOf(values),
    picture({ width, height }) {
      const side = Math.min(width, height);
      const corners = quad((u, v) => ({
        position: clipAt([u, v]),
        colour: tint,
        extra: [0.5 + ((u - 0.5) * width) / side, 0.5 + ((v - 0.5) * height) / side],
      }));
      const sprite = {
        vertices: pack(corners),
        texture: isInTexture ? PREMULTIPLIED : STRAIGHT,
        fragmentShader: premultiplied === 'shader' ? PREMULTIPLY : undefined,
        blend: state,
      };
      return { draws: [sprite], mark: [0.5, 0.5] };
    },
  };
}

export const blendingLab = defineLab({
  name: 'blending',
  title: 'Blending',
  lesson: 'Multiply by alpha exactly once, before filtering, and in linear light.',
  explanation:
    'The blender multiplies the new colour and the old one by a factor each, and combines them. ' +
    'Straight alpha with SRC_ALPHA and premultiplied alpha with ONE agree, except at an edge: ' +
    'filtering straight texels mixes in the colour of invisible ones, and multiplying in the ' +
    'shader comes too late to stop that. A mismatch multiplies twice or never. The last panel ' +
    'is a pipeline made from your own choices.',
  controls,
  textures: [STRAIGHT, PREMULTIPLIED],

  numbers(values) {
    const ways = waysFor(values).flat();
    const nameOf = ({ caption }: Way): string => caption.split(':')[0].toLowerCase();
    return [
      ...ways.map((way) => row(nameOf(way), middleOf(values, way), 0)),
      ...ways.slice(0, 3).map((way) => row(`${nameOf(way)}, at the rim`, rimOf(values, way), 0)),
    ];
  },

  panels: (values) => waysFor(values).map((ways) => ways.map((way) => panelFor(values, way))),
});
