// Plain JavaScript can pass anything, and a bad number would reach a device or a picture unseen.
import { inspect } from 'node:util';
import type { Bitmap } from './core/colour.ts';
import { UsageError } from './core/errors.ts';
import * as values from './core/values.ts';
import { DECIMATION } from './formats/convert/decimation.ts';
import { PROGRAMS } from './formats/convert/edits.ts';
import type { OpenedFiles } from './formats/open-together.ts';
import { SOG_VERSIONS, SPZ_VERSIONS } from './formats/writer.ts';
import { CUT, SETTINGS } from './project/settings.ts';
import { COLOUR_RANGES } from './scene/grade.ts';

export type Check = Pick<values.Value<unknown>, 'expected' | 'expectedOfPrograms' | 'allows'>;

const checksOf = (settings: Record<string, { value: Check }>): [string, Check][] =>
  Object.entries(settings).map(([name, { value }]) => [name, value]);

const ANY_OBJECT: Check = {
  expected: 'an object',
  allows: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
};

export function check(name: string, value: unknown, rule: Check): void {
  if (rule.allows(value)) return;
  const given = inspect(value, {
    breakLength: Infinity,
    maxArrayLength: 8,
    maxStringLength: 60,
    depth: 1,
  });
  throw new UsageError(`${name} is ${given}; expected ${rule.expectedOfPrograms ?? rule.expected}`);
}

function checkAll(name: string, options: unknown, rules: ReadonlyMap<string, Check>): void {
  check(name, options, ANY_OBJECT);
  for (const [option, value] of Object.entries(options as object)) {
    const rule = rules.get(option);
    if (!rule) throw new UsageError(`${name} cannot have ${inspect(option)}; that is no option`);
    if (value !== undefined) check(option, value, rule);
  }
}

const OF_A_CUT = new Map(checksOf(CUT));

const OF_A_JOB = new Map<string, Check>([
  ['signal', { expected: 'an AbortSignal', allows: (value) => value instanceof AbortSignal }],
  ['onProgress', { expected: 'a function', allows: (value) => typeof value === 'function' }],
]);

const OPTIONS = new Map<string, Check>([
  ...checksOf(SETTINGS).filter(([name]) => !OF_A_CUT.has(name)),
  ['depthRange', { expected: '[near, far]', allows: (value) => values.areNumbers(value, 2) }],
  ['cut', ANY_OBJECT],
  ['device', values.word],
  ['validate', values.yesOrNo],
  ['reference', values.yesOrNo],
  ['sortOn', values.oneOf(['host', 'device'])],
  ['job', ANY_OBJECT],
]);

function checkAgainst(options: object, rules: ReadonlyMap<string, Check>): void {
  checkAll('the options', options, rules);
  if ('cut' in options) checkAll('cut', options.cut ?? {}, OF_A_CUT);
  if ('job' in options) checkAll('job', options.job ?? {}, OF_A_JOB);
}

export const checkOptions = (options: object): void => checkAgainst(options, OPTIONS);

const among = (...names: string[]) => [...OPTIONS].filter(([name]) => names.includes(name));

export const checkJob = (options: object): void => checkAgainst(options, new Map(among('job')));

const OF_A_PLACEMENT: [string, Check][] = [
  ['scale', values.positive],
  ['rotate', values.point],
  ['translate', values.point],
];

const OF_A_CONVERSION = new Map<string, Check>([
  ...among('lod', 'columns', 'find', 'acceptChanged', 'skipMissing'),
  ...among('hideBackground', 'cut', 'shDegree', 'job'),
  ...OF_A_PLACEMENT,
  ['frame', values.notNegative],
  ['removeFloaters', values.yesOrNo],
  ['overwrite', values.yesOrNo],
  ['for', values.oneOf(PROGRAMS)],
  ['decimate', DECIMATION],
  ['spzVersion', values.numberAmong(SPZ_VERSIONS)],
  ['sogVersion', values.numberAmong(SOG_VERSIONS)],
]);

export const checkConvertOptions = (options: object): void =>
  checkAgainst(options, OF_A_CONVERSION);

const FRAMES: Check = {
  expected: '[first, end], with the end past the first',
  allows: (value) =>
    values.areNumbers(value, 2) &&
    value.every(Number.isInteger) &&
    value[0] >= 0 &&
    value[0] < value[1],
};

const OF_A_FILM = new Map<string, Check>([
  ...OPTIONS,
  ['turntable', values.wholeNumber(1, 1e6)],
  ['play', values.yesOrNo],
  ['frames', FRAMES],
]);

export const checkFilmOptions = (options: object): void => checkAgainst(options, OF_A_FILM);

const OF_AN_OBJECT = new Map<string, Check>([
  ...OF_A_PLACEMENT,
  ['name', values.word],
  ['isHidden', values.yesOrNo],
  ...Object.entries(COLOUR_RANGES).map(([name, [least, most]]): [string, Check] => [
    name,
    values.numberWhere(
      `a number from ${least} to ${most}`,
      (value) => value >= least && value <= most,
    ),
  ]),
]);

/** Views and a path must be what a project file could hold. */
export async function checkChanges(changes: object, objectCount: number): Promise<void> {
  const { STORED } = await import('./formats/project/schema.ts');
  const storable = (name: 'views' | 'path', expected: string): [string, Check] => [
    name,
    { expected, allows: (value) => STORED.shape[name].safeParse(value).success },
  ];
  const POSE = 'pose: { eye, target, up, fov }';
  const rules = new Map<string, Check>([
    ...among('cut', 'up'),
    ['objects', { expected: 'an object or an array', allows: (value) => Object(value) === value }],
    storable('views', `[{ name, ${POSE} }, ...]`),
    storable('path', `{ keys: [{ ${POSE} }, ...], seconds, easing }`),
  ]);
  checkAgainst(changes, rules);
  for (const [at, own] of Object.entries((changes as { objects?: object }).objects ?? {})) {
    check("an object's place", Number(at), values.wholeNumber(0, objectCount - 1));
    checkAll(`object ${at}`, own, OF_AN_OBJECT);
  }
}

export function checkOpened(opened: unknown): void {
  check('the scene', opened, {
    expected: 'what "await open(path)" gives',
    allows: () => typeof (opened as Partial<OpenedFiles> | undefined)?.sceneAt === 'function',
  });
}

export function checkPixel({ width, height }: Bitmap, x: number, y: number): void {
  check('x', x, values.wholeNumber(0, width - 1));
  check('y', y, values.wholeNumber(0, height - 1));
}

export function checkPaths(paths: unknown): void {
  const list = [paths].flat();
  if (list.length === 0) throw new UsageError('there is no file to open');
  for (const path of list) check('a path', path, values.word);
}

export function checkBitmap(picture: Bitmap): void {
  check('the picture', picture, {
    expected: '{ width, height, pixels }, with four bytes for each pixel',
    allows: () =>
      values.size.allows(picture) &&
      picture.pixels?.byteLength === 4 * picture.width * picture.height,
  });
}
