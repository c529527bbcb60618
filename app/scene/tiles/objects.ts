// A layer's objects, as rows of typed arrays: there may be millions. What many have in common, such
// as being a plain rectangle of one class, is kept once.
import type { Rgba } from '../../core/colour.ts';
import type { Point } from './grid.ts';

export type Properties = readonly { readonly name: string; readonly value: string }[];

/** What its maker wrote about a map, a layer, a tile or an object. */
export interface Details {
  readonly className: string;
  readonly properties: Properties;
}

export const NO_DETAILS: Details = { className: '', properties: [] };

export interface TextStyle {
  readonly text: string;
  readonly family: string;
  readonly pixelSize: number;
  readonly colour: Rgba;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
  readonly strikeout: boolean;
  readonly wrap: boolean;
}

/** How an object looks, apart from its place and size. `missing` stands for a lost template. */
export interface Form {
  readonly kind:
    | 'tile'
    | 'rectangle'
    | 'ellipse'
    | 'capsule'
    | 'point'
    | 'polygon'
    | 'polyline'
    | 'text'
    | 'missing';
  readonly isVisible: boolean;
  readonly opacity: number;
  /** Of a tile to its place, or text to its box: from 0 at the left or top to 1. */
  readonly align: Point;
  /** x, y, x, y and so on. */
  readonly points?: readonly number[];
  readonly text?: TextStyle;
}

export interface Label extends Details {
  readonly name: string;
  readonly template: string;
}

/** Offsets into a row of `numbers`, which are as in Tiled's file. */
export const NUMBER = { x: 0, y: 1, width: 2, height: 3, rotation: 4, end: 5 } as const;
/** Offsets into a row of `words`. `form` and `label` are indices. */
export const WORD = { id: 0, cell: 1, form: 2, label: 3, end: 4 } as const;

/** Rows are in the file's order. */
export interface ObjectTable {
  readonly count: number;
  readonly numbers: Float64Array;
  readonly words: Uint32Array;
  readonly forms: readonly Form[];
  /** As `packLabel` makes them. */
  readonly labels: readonly string[];
}

/** Holds the visible objects only. An object's rank is its place in the order of drawing. */
export interface ObjectIndex {
  readonly tileCount: number;
  readonly shapeCount: number;
  /** About how far an object is from the next, in map pixels. */
  readonly grain: number;
  /** By rank. */
  readonly rows: Uint32Array;
  /** Bucket after bucket. */
  readonly ranks: Uint32Array;
  /** Where each bucket starts in `ranks`, and where the last ends. */
  readonly starts: Uint32Array;
  /** Left, top, right and bottom of each bucket. */
  readonly boxes: Float64Array;
}

export const idOf = ({ words }: ObjectTable, row: number): number =>
  words[row * WORD.end + WORD.id];

export const cellOf = ({ words }: ObjectTable, row: number): number =>
  words[row * WORD.end + WORD.cell];

export const formOf = ({ words, forms }: ObjectTable, row: number): Form =>
  forms[words[row * WORD.end + WORD.form]];

/** One string, which takes a tenth of the memory of objects and can be searched as it is. */
export function packLabel({ name, className, template, properties }: Label): string {
  if (!name && !className && !template && properties.length === 0) return '\0\0';
  const parts = [name, className, template];
  for (const { name, value } of properties) parts.push(name, value);
  return parts.map((part) => part.replaceAll('\0', '\uFFFD')).join('\0');
}

export function labelOf({ words, labels }: ObjectTable, row: number): Label {
  const packed = labels[words[row * WORD.end + WORD.label]];
  const [name, className, template, ...rest] = packed.split('\0');
  const properties = rest.flatMap((each, i) => (i % 2 ? [] : { name: each, value: rest[i + 1] }));
  return { name, className, template, properties };
}
