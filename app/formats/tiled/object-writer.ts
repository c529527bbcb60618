// Writes objects into a table. By hand, since a schema takes longer for each than the parser does.
import { BLACK } from '../../core/colour.ts';
import { clamp } from '../../core/geometry.ts';
import { quoted } from '../../core/text.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import { NUMBER, packLabel, WORD, type Form, type ObjectTable } from '../../scene/tiles/objects.ts';
import { conform } from '../text.ts';
import type { Notes } from './notes.ts';
import { isRecord, propertiesOf, withInherited } from './properties.ts';
import { LARGEST_NUMBER, Text } from './schema.ts';

export type Fields = Readonly<Record<string, unknown>>;

/** What an object has from other files. */
export interface Borrowed {
  readonly templateProperties?: unknown;
  readonly lacksTemplate?: boolean;
  readonly tile?: { readonly cell: number; readonly align: Point };
}

const TEXT_ALIGNMENTS = { left: 0, justify: 0, top: 0, center: 0.5, right: 1, bottom: 1 };
const TOP_LEFT: Point = [0, 0];
/** Past this many different ones, objects have little in common, and looking costs more than it saves. */
const MOST_SHARED = 4096;

const isSet = (value: unknown): boolean => Boolean(value) && value !== '0' && value !== 'false';
const wordsOf = (value: unknown): string =>
  typeof value === 'string' ? value : typeof value === 'number' ? String(value) : '';

const isPlain = ({ points, text }: Form): boolean => !points && !text;

const areAlike = (a: Form, b: Form): boolean =>
  isPlain(a) &&
  a.kind === b.kind &&
  a.isVisible === b.isVisible &&
  a.opacity === b.opacity &&
  a.align === b.align;

const keyOf = (form: Form): string | undefined =>
  isPlain(form) ? JSON.stringify(form) : undefined;

/** A list that holds equal things once. */
class Shared<T> {
  readonly items: T[] = [];
  private readonly places = new Map<string, number>();

  placeOf(item: T, key?: string): number {
    const known = key === undefined ? undefined : this.places.get(key);
    if (known !== undefined) return known;
    if (key !== undefined && this.places.size < MOST_SHARED)
      this.places.set(key, this.items.length);
    return this.items.push(item) - 1;
  }
}

export class ObjectWriter {
  private count = 0;
  private readonly numbers: Float64Array;
  private readonly words: Uint32Array;
  private readonly forms = new Shared<Form>();
  private readonly labels = new Shared<string>();

  constructor(
    mostCount: number,
    private readonly layerName: string,
    private readonly notes: Notes,
  ) {
    this.numbers = new Float64Array(mostCount * NUMBER.end);
    this.words = new Uint32Array(mostCount * WORD.end);
  }

  get table(): ObjectTable {
    const { count, numbers, words, forms, labels } = this;
    return { count, numbers, words, forms: forms.items, labels: labels.items };
  }

  /** Tiled takes what is not a number as 0. */
  number(value: unknown, absent = 0): number {
    if (value === undefined || value === null || value === '') return absent;
    const number = typeof value === 'string' || typeof value === 'number' ? Number(value) : NaN;
    if (Math.abs(number) <= LARGEST_NUMBER) return number;
    this.notes.add(
      `layer ${quoted(this.layerName)} has objects with numbers that cannot be read; they are taken as 0`,
    );
    return 0;
  }

  add(object: Fields, borrowed: Borrowed): void {
    const { numbers, words } = this;
    const [at, word] = [this.count * NUMBER.end, this.count++ * WORD.end];
    numbers[at + NUMBER.x] = this.number(object.x);
    numbers[at + NUMBER.y] = this.number(object.y);
    numbers[at + NUMBER.width] = this.number(object.width);
    numbers[at + NUMBER.height] = this.number(object.height);
    numbers[at + NUMBER.rotation] = this.number(object.rotation);
    words[word + WORD.id] = this.number(object.id);
    words[word + WORD.cell] = borrowed.tile?.cell ?? 0;

    const form = this.formOf(object, borrowed);
    const last = word === 0 ? undefined : words[word - WORD.end + WORD.form];
    const isAsLast = last !== undefined && areAlike(form, this.forms.items[last]);
    words[word + WORD.form] = isAsLast ? last : this.forms.placeOf(form, keyOf(form));
    const label = packLabel({
      name: wordsOf(object.name),
      // Tiled 1.9 alone called it "class".
      className: wordsOf(object.type) || wordsOf(object.class),
      template: wordsOf(object.template),
      properties: withInherited(
        propertiesOf(object.properties),
        propertiesOf(borrowed.templateProperties),
      ),
    });
    words[word + WORD.label] = this.labels.placeOf(label, label);
  }

  private formOf(object: Fields, { tile, lacksTemplate }: Borrowed): Form {
    const isVisible = isSet(object.visible ?? true);
    const opacity = clamp(this.number(object.opacity, 1), 0, 1);
    if (tile) return { kind: 'tile', isVisible, opacity, align: tile.align };
    if (isRecord(object.text)) {
      const {
        fontfamily: family,
        pixelsize: pixelSize,
        color,
        halign,
        valign,
        ...style
      } = conform(Text, object.text);
      const text = { ...style, family, pixelSize, colour: color ?? BLACK };
      const align = [TEXT_ALIGNMENTS[halign], TEXT_ALIGNMENTS[valign]] as const;
      return { kind: 'text', isVisible, opacity, align, text };
    }
    const line = object.polygon ?? object.polyline;
    if (Array.isArray(line)) {
      const points = line.filter(isRecord).flatMap(({ x, y }) => [this.number(x), this.number(y)]);
      return {
        kind: object.polygon ? 'polygon' : 'polyline',
        isVisible,
        opacity,
        align: TOP_LEFT,
        points,
      };
    }
    let kind: Form['kind'] = lacksTemplate ? 'missing' : 'rectangle';
    if (isSet(object.point)) kind = 'point';
    else if (isSet(object.ellipse)) kind = 'ellipse';
    else if (isSet(object.capsule)) kind = 'capsule';
    return { kind, isVisible, opacity, align: TOP_LEFT };
  }
}
