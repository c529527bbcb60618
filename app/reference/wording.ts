// Puts a contribution into words, the same for the terminal and for the window's panel.
import { linearToSrgb, type Rgba } from '../core/colour.ts';
import { capitalised, grouped, quoted } from '../core/text.ts';
import type {
  Contribution,
  PixelSample,
  PointContribution,
  SplatContribution,
  TexelRead,
  TileContribution,
  TriangleContribution,
} from './contribution.ts';
import { mapRgb, toByte, unpremultiply } from './surface.ts';

export type Row = readonly [name: string, value: string];

export interface Wording {
  readonly title: string;
  readonly rows: readonly Row[];
  /** Its colour for a swatch, with straight alpha. */
  readonly swatch: Rgba;
}

/** Rounds as by hand: 1.49975 goes up, though its nearest double is less, and zero has no sign. */
export function fixed(value: number, places = 3): string {
  const scaled = Number((value * 10 ** places).toPrecision(14));
  return (Math.round(scaled) / 10 ** places + 0).toFixed(places);
}

export const listed = (values: readonly number[], places = 3): string =>
  values.map((value) => fixed(value, places)).join(', ');

const asBytes = (values: readonly number[]): string => values.map(toByte).join(', ');

const percent = (share: number): string => `${fixed(100 * share, share < 0.01 ? 2 : 1)}%`;

const depthRow = (depth: number): Row => ['depth', String(Number(depth.toPrecision(6)))];

function texelRows(texels: readonly TexelRead[], colourText: (colour: Rgba) => string): Row[] {
  return texels.map(({ level, x, y, weight, colour }) => [
    `${level > 0 ? `level ${level} ` : ''}texel ${x},${y}`,
    `${percent(weight)} of ${colourText(colour)}`,
  ]);
}

function wordSplat(splat: SplatContribution): Wording {
  const core = `${fixed(splat.core ?? 0)} standard deviations, for an opacity of ${fixed(splat.opacity)}`;
  return {
    title: `Splat ${grouped(splat.index)}`,
    swatch: [...splat.colour, splat.alpha],
    rows: [
      depthRow(splat.depth),
      ['alpha', `${fixed(splat.alpha)} here, ${fixed(Math.min(splat.opacity, 1))} at its centre`],
      ...(splat.core ? [['solid core', core] as const] : []),
      ['colour', asBytes(splat.colour)],
      ['share of the pixel', percent(splat.weight)],
      ['light left', percent(splat.lightLeft)],
    ],
  };
}

function wordPoint({ index, depth, centre, radius, colour, shade }: PointContribution): Wording {
  return {
    title: `Point ${grouped(index)}`,
    swatch: [...colour, 1],
    rows: [
      depthRow(depth),
      ['disc', `${fixed(radius, 2)} pixels around ${listed(centre, 2)}`],
      ['colour', asBytes(colour)],
      ['edge shading', percent(shade)],
    ],
  };
}

function wordTile(contribution: TileContribution): Wording {
  const { layer, tile, texel, imageTexel, texels, tint, blendMode, colour } = contribution;
  const rows: Row[] = [];
  if (tile) rows.push(['tile', `${tile.id} of ${quoted(tile.tileset)}`]);
  if (tile?.flips.length) rows.push(['flips', tile.flips.join(', ')]);
  rows.push(['texel', `${texel.join()}${tile ? ` (${imageTexel.join()} in its image)` : ''}`]);
  if (texels.length > 1) rows.push(...texelRows(texels, (each) => asBytes(unpremultiply(each))));
  if (tint.some((value) => value !== 1)) rows.push(['tint and opacity', asBytes(tint)]);
  if (blendMode !== 'normal') rows.push(['blend mode', blendMode]);
  rows.push(['colour', colour[3] > 0 ? asBytes(colour) : 'transparent']);
  return { title: `Layer ${quoted(layer)}`, rows, swatch: colour };
}

function lightRows(triangle: TriangleContribution): Row[] {
  const {
    normal,
    unmappedNormal,
    metallic = 0,
    roughness = 0,
    occlusion = 1,
    lights = [],
  } = triangle;
  if (!normal) return [];
  const rows: Row[] = [['base colour', listed(triangle.base)]];
  if (unmappedNormal) rows.push(['normal, unmapped', listed(unmappedNormal)]);
  rows.push(['normal', listed(normal)], ['metal, roughness', listed([metallic, roughness])]);
  if (occlusion < 1) rows.push(['occlusion leaves', percent(occlusion)]);
  for (const light of lights) {
    for (const way of ['diffuse', 'specular'] as const) {
      const isSeen = light[way].some((value) => value >= 0.0005);
      if (isSeen) rows.push([`${light.source}, ${way}`, listed(light[way])]);
    }
  }
  return rows;
}

/** None, for a pixel that has one sample. */
export const wordSamples = (samples: readonly PixelSample[] = []): Row[] =>
  samples.map(({ at, linear }, index) => [
    `Sample ${index}`,
    `${asBytes(mapRgb(linear, linearToSrgb))} at ${listed(at)}`,
  ]);

function wordTriangle(triangle: TriangleContribution): Wording {
  const { kind, index, primitive, isFront, affineUv, uv, detail = 0, encoded } = triangle;
  const { samples, emission, passed } = triangle;
  const rows: Row[] = samples ? [['in samples', samples.join(', ')]] : [];
  rows.push(
    depthRow(triangle.depth),
    ['weights on screen', listed(triangle.screenWeights)],
    ['weights, corrected', listed(triangle.weights)],
  );
  if (affineUv && uv) {
    rows.push(
      ['UV, affine', listed(affineUv, 4)],
      ['UV, corrected', listed(uv, 4)],
      ['level of detail', detail > 0 ? fixed(detail, 2) : 'magnified'],
      ...texelRows(triangle.texels, (colour) => listed(colour, 2)),
    );
  }
  rows.push(...lightRows(triangle));
  if (emission) rows.push(['emission', listed(emission)]);
  rows.push(['linear', listed(triangle.linear)], ['encoded', asBytes(encoded)]);
  if (passed) rows.push(['glass passes', passed.map(percent).join(', ')]);
  const side = isFront ? '' : ', from behind';
  return {
    title: `${capitalised(kind)} ${grouped(index)} of part ${primitive}${side}`,
    rows,
    swatch: encoded,
  };
}

export function wordContribution(contribution: Contribution): Wording {
  switch (contribution.kind) {
    case 'splat':
      return wordSplat(contribution);
    case 'point':
      return wordPoint(contribution);
    case 'tile':
      return wordTile(contribution);
    case 'triangle':
    case 'line':
    case 'dot':
      return wordTriangle(contribution);
  }
}
