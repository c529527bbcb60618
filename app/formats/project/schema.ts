// A .vitrail file, as docs/projects.md describes it. Keys that a release does not know are ignored.
import { mat3, vec3 } from 'gl-matrix';
import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { Axes } from '../../scene/axes.ts';
import { EASINGS, type EasingName } from '../../scene/camera-path.ts';
import { COLOUR_RANGES, type Colour } from '../../scene/grade.ts';

export const FORMAT = 'vitrail project';
export const VERSION = 1;

const MOST_OBJECTS = 1024;
const MOST_KEYS = 4096;

/** Products of these still fit a float. */
const number = z.number().min(-1e15).max(1e15);
const index = z.int().min(0);
const point = z.tuple([number, number, number]);
const direction = point.refine((way) => vec3.length(way) > 1e-9, 'expected a direction');
const name = z.string().max(4096);

const keepsShapes = (turn: number[]): boolean =>
  Array.from(mat3.multiply([], turn, mat3.transpose([], turn))).every(
    (value, i) => Math.abs(value - Number(i % 4 === 0)) < 1e-5,
  );

const transform = z.object({
  turn: z.array(number).length(9).refine(keepsShapes, 'expected a rotation or a mirror'),
  scale: number.min(1e-15),
  shift: point,
});

const pose = z
  .object({ eye: point, target: point, up: direction, fov: z.number().gt(0).lt(180) })
  .refine(
    ({ eye, target, up }) =>
      vec3.distance(eye, target) > 0 &&
      Math.sin(vec3.angle(vec3.subtract([], target, eye), up)) > 1e-7,
    'expected a target that is neither at the eye nor straight along up',
  );

const within = (key: keyof Colour) => number.min(COLOUR_RANGES[key][0]).max(COLOUR_RANGES[key][1]);

const bitmap = z.base64().optional();

const object = z.object({
  name,
  file: index,
  part: index,
  transform,
  isHidden: z.boolean().optional(),
  colour: z
    .object({
      exposure: within('exposure'),
      temperature: within('temperature'),
      tint: within('tint'),
      saturation: within('saturation'),
    })
    .optional(),
  states: z
    .object({ count: index.min(1), deleted: bitmap, hidden: bitmap, selected: bitmap })
    .optional(),
});

const file = z.object({
  path: name.regex(/^[^\0]+$/, 'expected a path'),
  /** Of the file that `path` names. A folder has none. */
  bytes: index.optional(),
  sha256: z.string(),
  lod: index.optional(),
  columns: z.union([name, z.array(name).readonly()]).optional(),
});

const easing = z.enum(Object.keys(EASINGS) as [EasingName]);
const seconds = z.number().min(0).max(1e6);

const axes = z.custom<Axes>(
  (text) => typeof text === 'string' && /^(?=.*[RL])(?=.*[UD])(?=.*[FB])[A-Z]{3}$/.test(text),
  'expected axes such as "RDF"',
);

export const HEADING = z.object({ format: z.literal(FORMAT), version: index.min(1) });

export const STORED = HEADING.extend({
  files: z.array(file).min(1).max(MOST_OBJECTS),
  world: z.object({
    axes,
    up: direction,
    foundUp: direction.optional(),
    anchor: z
      .tuple([number.min(-360).max(360), number.gt(-90).lt(90)])
      .readonly()
      .optional(),
  }),
  objects: z.array(object).min(1).max(MOST_OBJECTS),
  cut: z.object({
    crop: z
      .object({ min: point, max: point })
      .refine(({ min, max }) => min.every((low, k) => low <= max[k]), 'expected min below max')
      .optional(),
    minOpacity: number.min(0).max(1).optional(),
    maxSize: number.gt(0).optional(),
  }),
  up: direction.optional(),
  isMeasured: z.boolean().optional(),
  pose: pose.optional(),
  views: z.array(z.object({ name, pose })).max(LIMITS.cameras),
  path: z
    .object({
      keys: z
        .array(z.object({ pose, seconds: seconds.optional(), easing: easing.optional() }))
        .min(1)
        .max(MOST_KEYS),
      seconds: seconds.gt(0),
      easing,
      isLoop: z.boolean().optional(),
    })
    .optional(),
});

export type Stored = z.output<typeof STORED>;
export type StoredFile = Stored['files'][number];
export type StoredObject = Stored['objects'][number];
