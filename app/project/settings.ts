// Every setting of a picture, once. The flags, the library's checks, the panel's controls and
// "Copy as command" are all made from this table.
import { BLACK, TRANSPARENT, WHITE, type Rgba } from '../core/colour.ts';
import { capitalised } from '../core/text.ts';
import * as values from '../core/values.ts';
import { POINT_COLOURS, VIEW_MODES } from '../core/view.ts';
import { MOST_DEGREE } from '../scene/splats.ts';

/** How the panel offers a setting. */
export type Control<T> =
  | {
      readonly label: string;
      readonly choices: ReadonlyMap<T, string>;
      /** The name of a choice that is not among those. By default, its own. */
      readonly otherwise?: string;
    }
  | { readonly label: string; readonly range: readonly [number, number]; readonly step: number }
  | { readonly label: string };

export interface Setting<T> {
  /** With its operand, as --help shows it. */
  readonly flag: string;
  readonly help: string;
  readonly value: values.Value<T>;
  readonly control?: Control<T>;
}

const setting = <T>(
  flag: string,
  help: string,
  value: values.Value<T>,
  control?: Control<NoInfer<T>>,
): Setting<T> => ({ flag, help, value, control });

const named = <T>(choices: readonly T[], names: Partial<Record<string, string>> = {}) =>
  new Map(choices.map((each) => [each, names[String(each)] ?? capitalised(String(each))]));

export const BACKGROUNDS = new Map<Rgba, string>([
  [BLACK, 'Black'],
  [[0.2, 0.2, 0.2, 1], 'Grey'],
  [WHITE, 'White'],
  [TRANSPARENT, 'None'],
]);

const PICTURE = {
  size: setting(
    '--size <WxH>',
    'in pixels (default: 1280x720, or the whole of a map)',
    values.size,
  ),
  background: setting('--background <colour>', '#rrggbb or transparent', values.colour, {
    label: 'Background',
    otherwise: 'Own',
    choices: BACKGROUNDS,
  }),
  seconds: setting(
    '--time <seconds>',
    'the moment of an animation (default: 0)',
    values.notNegative,
  ),
  fps: setting(
    '--fps <n>',
    'the rate of a splat sequence (default: 20) or of a film (30)',
    values.positive,
  ),
  mode: setting(
    '--show <mode>',
    `what to draw: ${VIEW_MODES.join(', ')}`,
    values.oneOf(VIEW_MODES),
    {
      label: 'Show',
      choices: named(VIEW_MODES),
    },
  ),
};

const CAMERA = {
  eye: setting(
    '--eye <x,y,z>',
    "in the file's coordinates (default: frame the subject)",
    values.point,
  ),
  target: setting('--target <x,y,z>', 'the point to look at', values.point),
  up: setting(
    '--up <x,y,z>',
    "the picture's up (default: the file's own, or else that of its ground)",
    values.direction,
  ),
  fov: setting(
    '--fov <degrees>',
    'vertical field of view (default: 50)',
    values.numberWhere('degrees between 0 and 180', (fov) => fov > 0 && fov < 180),
    { label: 'Field of view', range: [10, 120], step: 1 },
  ),
  near: setting('--near <distance>', 'drop or clip what is nearer', values.positive),
};

const MAPS = {
  region: setting('--region <x,y,w,h>', 'the rectangle to draw, in map pixels', values.rectangle),
  hiddenLayers: setting(
    '--hide-layer <name>',
    'leave a layer or group out; may repeat',
    values.names,
  ),
  revealedLayers: setting(
    '--reveal-layer <name>',
    'draw a layer that the file hides; may repeat',
    values.names,
  ),
  parallax: setting(
    '--parallax',
    'shift layers as for a viewer at the middle of the region',
    values.yesOrNo,
    { label: 'Parallax' },
  ),
  showGrid: setting('--grid', 'outline the cells', values.yesOrNo, { label: 'Grid' }),
};

const MESHES = {
  animation: setting<string | undefined>(
    '--animation <name>',
    'by name or number, or none (default: the first, and all that fit with it)',
    values.word,
    { label: 'Animation', choices: new Map([[undefined, 'Default']]) },
  ),
  variant: setting<string | undefined>(
    '--variant <name>',
    'the material variant, by name or number',
    values.word,
    { label: 'Material variant', choices: new Map([[undefined, 'Default']]) },
  ),
  samples: setting(
    '--samples <1|4>',
    'in each pixel; 4, the default, smooths edges',
    values.numberWhere('1 or 4', (count) => count === 1 || count === 4) as values.Value<1 | 4>,
    { label: 'Samples in a pixel', choices: named([1, 4] as const) },
  ),
};

const CLOUDS = {
  antialias: setting(
    '--antialias <auto|off|variance>',
    "the filter (default: the file's)",
    values.wordOr(['auto', 'off'] as const, { ...values.positive, expected: 'a variance above 0' }),
    {
      label: 'Anti-aliasing filter',
      choices: named(['auto', 'off', 0.1, 0.3] as const, { auto: "File's" }),
    },
  ),
  splatPath: setting(
    '--splat-path <path>',
    'the rasterizer: auto, blend or tiles',
    values.oneOf(['auto', 'blend', 'tiles'] as const),
  ),
  shDegree: setting(
    '--sh-degree <n>',
    'the highest band of harmonics',
    values.wholeNumber(0, MOST_DEGREE),
    {
      label: 'Harmonics up to degree',
      choices: new Map(),
    },
  ),
  lod: setting(
    '--lod <level>',
    'the level of a lod-meta.json (default: 0, the finest)',
    values.wholeNumber(0, 99),
  ),
  trails: setting('--trails', 'params.npz: draw where splats have just been', values.yesOrNo, {
    label: 'Trails',
  }),
  hideBackground: setting('--hide-background', 'params.npz: only the foreground', values.yesOrNo, {
    label: 'Hide the background',
  }),
  columns: setting(
    '--columns <names>',
    'what the columns of a text cloud hold, such as id,y,x,z',
    values.wordOrList,
  ),
  pointColour: setting(
    '--point-colour <by>',
    `what colours points: ${POINT_COLOURS.join(', ')}`,
    values.oneOf(POINT_COLOURS),
    {
      label: 'Colour points by',
      choices: named(POINT_COLOURS, { rgb: 'RGB' }),
    },
  ),
  pointSize: setting(
    '--point-size <factor>',
    'larger or smaller points (default: 1)',
    values.positive,
    {
      label: 'Point size',
      range: [0.1, 4],
      step: 0.05,
    },
  ),
};

const PROJECTS = {
  savedView: setting('--view <name>', 'look from a saved view', values.word),
  find: setting(
    '--find <path>',
    'a scan that has moved, or a folder to search for it; may repeat',
    values.names,
  ),
  acceptChanged: setting(
    '--accept-changed',
    'use a scan that has changed, without its masks',
    values.yesOrNo,
  ),
  skipMissing: setting(
    '--skip-missing',
    'leave out the objects of a scan that is gone',
    values.yesOrNo,
  ),
};

/** A program gives these together, as `cut`. */
export const CUT = {
  crop: setting('--crop <x0,y0,z0,x1,y1,z1>', 'keep centres inside this box', values.box, {
    label: 'Crop box',
  }),
  minOpacity: setting('--min-opacity <a>', 'drop fainter splats', values.fraction, {
    label: 'Least opacity',
    range: [0, 1],
    step: 0.01,
  }),
  maxSize: setting(
    '--max-size <s>',
    'drop splats with a larger standard deviation',
    values.positive,
    { label: 'Largest size' },
  ),
};

/** Under the headings of --help. */
export const SETTING_GROUPS = {
  Picture: PICTURE,
  Camera: CAMERA,
  Maps: MAPS,
  Meshes: MESHES,
  'Splats and points': { ...CLOUDS, ...CUT },
  Projects: PROJECTS,
};

export const SETTINGS = {
  ...PICTURE,
  ...CAMERA,
  ...MAPS,
  ...MESHES,
  ...CLOUDS,
  ...CUT,
  ...PROJECTS,
};

export type SettingName = keyof typeof SETTINGS;

export type Settings = {
  readonly [Name in SettingName]?: (typeof SETTINGS)[Name] extends Setting<infer T> ? T : never;
};

/** The flags that give these settings, each followed by its operand if it has one. */
export const wordsFor = (settings: Settings): string[] =>
  Object.entries(SETTINGS).flatMap(([name, { flag, value: kind }]) => {
    const value = settings[name as SettingName];
    const [word, operand] = flag.split(' ');
    if (value === undefined) return [];
    return (kind as values.Value<unknown>)
      .words(value)
      .flatMap((each) => (operand ? [word, each] : [word]));
  });
