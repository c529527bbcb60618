import { linearToSrgb } from '../core/colour.ts';
import * as LOOKUP from '../gpu/generated/labs/lookup.frag.ts';
import type { Vec2 } from '../reference/contribution.ts';
import { sample, type AddressMode } from '../reference/sampler.ts';
import { toByte } from '../reference/surface.ts';
import { sumOf, texelsOf } from '../reference/texels.ts';
import type { Filter } from '../scene/mesh.ts';
import { choice, namesIn, slider, type ValuesOf } from './controls.ts';
import { hex, inLinearLight, PALETTE } from './frame/palette.ts';
import { clipAt, mix, pack, paintImage, quad } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { LabTexture, Panel } from './panel.ts';

const INKS: Record<string, string> = { b: '#3d6fe0', o: '#ffb454', w: '#e6e8ec', p: '#7b4fb8' };

function textureOf(...rows: string[]): LabTexture {
  const image = paintImage(rows[0].length, rows.length, (x, y) => hex(INKS[rows[y][x]]));
  return { image, isSrgb: true };
}

const TEXTURES = {
  '2x2': textureOf('bo', 'wp'),
  letter: textureOf('bbbbbo', 'bwwwwo', 'bwbbbo', 'bwwwbo', 'bwbbbo', 'pppppo'),
};

/** The coordinates that the pictures span, along both axes. */
const RANGE = [-1, 2] as const;

const controls = {
  u: slider('u', 1, RANGE),
  v: slider('v', 0.25, RANGE),
  texture: choice('Texture', '2x2', namesIn(TEXTURES)),
  purpose: choice('It is meant as a', 'sprite', ['sprite', 'pattern']),
};
type Values = ValuesOf<typeof controls>;

const MODES = ['clamp', 'repeat', 'mirror', 'border'] as const;
const FILTERS = ['nearest', 'linear'] as const;

/** A sprite must not meet its own far side. A pattern must, or its copies show a seam. */
const VERDICTS: Record<Values['purpose'], Partial<Record<AddressMode, Panel['verdict']>>> = {
  sprite: { clamp: 'right', repeat: 'wrong' },
  pattern: { clamp: 'wrong', repeat: 'right' },
};

function lookUp({ u, v, texture }: Values, mode: AddressMode, filter: Filter) {
  const texels = texelsOf(TEXTURES[texture].image, inLinearLight);
  const filters = { magnify: filter, minify: filter, mipmaps: 'none' } as const;
  const reads = sample([texels], { ...filters, addressU: mode, addressV: mode }, [u, v]);
  const columns = [...new Set(reads.map(({ x }) => x))];
  const names = columns.map((x) => (x < 0 || x >= texels.width ? 'border' : `column ${x}`));
  const bytes = sumOf(reads).slice(0, 3).map(linearToSrgb).map(toByte);
  return { columns, names, bytes };
}

/** The texture takes this share of a panel's height. Below it is the colour at the ring. */
const FIELD = 0.86;

function placeOf(u: number, v: number): Vec2 {
  const share = (value: number): number => (value - RANGE[0]) / (RANGE[1] - RANGE[0]);
  return [share(u), FIELD * share(v)];
}

function panelFor(values: Values, addressing: AddressMode, filter: Filter): Panel<Values> {
  const { names, bytes } = lookUp(values, addressing, filter);
  const sampling = { texture: TEXTURES[values.texture], filter, addressing };
  const field = quad((x, y) => ({
    position: clipAt([x, y * FIELD]),
    extra: [mix(...RANGE, x), mix(...RANGE, y)],
  }));
  const swatch = quad((x, y) => ({ position: clipAt([x, mix(FIELD + 0.025, 1, y)]) }));
  const fragmentUniforms = new LOOKUP.Lookup().assign({ uv: [values.u, values.v] });
  const verdict = VERDICTS[values.purpose][addressing];
  const reason = verdict ? `: ${verdict === 'right' ? 'suits' : 'spoils'} a ${values.purpose}` : '';
  return {
    caption: `${addressing}, ${filter}${reason}`,
    verdict,
    note: `${names.join(' + ')}\nat the ring: ${bytes.join(', ')}`,
    space: 'linear',
    background: PALETTE.page,
    drag: ([x, y]) => ({ u: mix(...RANGE, x), v: mix(...RANGE, y / FIELD) }),
    picture: () => ({
      draws: [
        { ...sampling, vertices: pack(field) },
        { ...sampling, vertices: pack(swatch), fragmentShader: LOOKUP, fragmentUniforms },
      ],
      mark: placeOf(values.u, values.v),
      annotate(pen) {
        const once = [placeOf(0, 0), placeOf(1, 0), placeOf(1, 1), placeOf(0, 1)];
        pen.line(once, PALETTE.page, { isClosed: true, width: 3 });
        pen.line(once, PALETTE.text, { isClosed: true, isDashed: true });
      },
    }),
  };
}

export const samplerLab = defineLab({
  name: 'sampler',
  title: 'Samplers',
  lesson: 'What a texture holds between its texels, and beyond its edges (dashed).',
  explanation:
    'A sampler multiplies u by the width, and takes the texel there or mixes the two whose ' +
    'centres are nearest. Only then does the address mode bring those texels back inside. So ' +
    'u = 1 is already past the last column: clamp gives the last, and repeat the first. That ' +
    'puts a line along the edge of a sprite, and is just what a pattern needs. Drag the ring.',
  controls,
  textures: Object.values(TEXTURES),

  numbers: (values) => [
    row('u times the width', values.u * TEXTURES[values.texture].image.width, 2),
    ...FILTERS.flatMap((filter) =>
      MODES.flatMap((mode) => {
        const { columns, names, bytes } = lookUp(values, mode, filter);
        return [
          { label: `${mode}, ${filter}: reads`, value: columns, text: names.join(' + ') },
          row(`${mode}, ${filter}: colour`, bytes, 0),
        ];
      }),
    ),
  ],

  panels: (values) => FILTERS.map((filter) => MODES.map((mode) => panelFor(values, mode, filter))),
});
