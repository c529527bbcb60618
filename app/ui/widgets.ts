// Widgets are plain descriptions, made afresh from the viewer's state whenever that changes.
import type { Column } from './column.ts';
import type { Icon } from './icons.ts';
import type { Font, Tone } from './shapes.ts';

export interface Button {
  readonly label: string;
  readonly onPress: () => void;
  readonly isPrimary?: boolean;
  readonly isDisabled?: boolean;
}

export interface IconButton extends Button {
  readonly icon: Icon;
  readonly id?: string;
  /** Shown under the pointer, in place of the label. */
  readonly tip?: string;
}

/** A number that can be typed. */
export interface Quantity {
  readonly value: number;
  readonly allows?: (value: number) => boolean;
  readonly onChange: (value: number) => void;
  /** Tells it from the others in its row. */
  readonly name?: string;
  readonly colour?: string;
}

export interface Options {
  /** Names the group, and so must differ from the others beside it. */
  readonly label: string;
  readonly options: readonly string[];
  readonly chosen: number;
  /** The options speak for themselves, and the label is not shown. */
  readonly isBare?: boolean;
  readonly onChoose: (index: number) => void;
}

export interface Slider {
  readonly label: string;
  /** For a label that changes, or is not unique. */
  readonly id?: string;
  readonly value: number;
  readonly range: readonly [least: number, most: number];
  readonly step: number;
  /** The value in words. By default, the number. */
  readonly text?: string;
  /** Values to mark on its track. */
  readonly marks?: readonly number[];
  /** For typing, if that takes other units or goes past the range. */
  readonly typed?: Quantity;
  /** `isFirst` is set for the first change of a drag, which is the one that undo goes back to. */
  readonly onChange: (value: number, isFirst: boolean) => void;
}

export const ROW_HEIGHT = 22;

export interface Row {
  readonly label: string;
  /** For a label that is not unique. */
  readonly id?: string;
  /** Follows the label, more quietly. */
  readonly note?: string;
  readonly detail?: string;
  readonly font?: Font;
  readonly tone?: Tone;
  /** A dot of this colour, or a ring for `hollow`. */
  readonly dot?: string;
  readonly indent?: number;
  readonly isChosen?: boolean;
  readonly onPress?: () => void;
}

export interface TreeNode {
  readonly label: string;
  readonly detail?: string;
  readonly isNew?: boolean;
  readonly children?: readonly TreeNode[];
}

export type Fact = readonly [name: string, value: string];

export interface WidgetKinds {
  text: { text: string; font: Font; tone: Tone };
  facts: { rows: readonly Fact[]; font: Font };
  buttons: { buttons: readonly Button[] };
  toggle: {
    label: string;
    id?: string;
    indent?: number;
    isOn: boolean;
    onChange: (isOn: boolean) => void;
    /** With this, the label is pressed apart from the switch. */
    onChoose?: () => void;
    isChosen?: boolean;
  };
  /** A line of text to type. `label` stands in it while it is empty. */
  field: {
    label: string;
    value: string;
    /** How much of what follows is brought into view with it. */
    roomBelow?: number;
    /** The label stands beside it instead. */
    isLabelled?: boolean;
    /** The first letter typed replaces all of it. */
    selectsAll?: boolean;
    /** At its end. */
    button?: IconButton;
    onChange: (text: string) => void;
    onEnter?: () => void;
  };
  numbers: { label: string; quantities: readonly Quantity[] };
  toolBar: Omit<Options, 'options'> & { tools: readonly { name: string; icon: Icon }[] };
  /** A row with small buttons at its end. */
  strip: Pick<Row, 'label' | 'id' | 'detail' | 'font' | 'isChosen' | 'onPress'> & {
    isDim?: boolean;
    buttons: readonly IconButton[];
  };
  choice: Options;
  tabs: Options;
  slider: Slider;
  row: Row;
  /** A bar that is `share` full, with a tick at `mark`. */
  meter: { label: string; text: string; share: number; mark?: number; tone?: Tone };
  /** Its contents are made only while it is open. */
  fold: { heading: Row | string; startsOpen: boolean; contents: () => Widgets };
  tree: { root: TreeNode };
  /** Square cells, row by row. The middle one is outlined. */
  magnifier: { colours: readonly (readonly string[])[] };
  gap: { height: number };
  /** One that lays itself out. */
  drawing: { place: (column: Column) => void };
}

export type Widget = {
  [Kind in keyof WidgetKinds]: { kind: Kind } & WidgetKinds[Kind];
}[keyof WidgetKinds];

/** Whatever is false is left out, so that a list can hold conditions. */
export type Widgets = readonly (Widget | Widgets | false | undefined)[];

export const text = (words: string, tone: Tone = 'text', font: Font = 'body'): Widget => ({
  kind: 'text',
  text: words,
  tone,
  font,
});
export const hint = (words: string): Widget => text(words, 'muted', 'small');
export const facts = (rows: readonly Fact[], font: Font = 'small'): Widget => ({
  kind: 'facts',
  rows,
  font,
});
export const buttons = (...list: (Button | false)[]): Widget => ({
  kind: 'buttons',
  buttons: list.filter((each) => each !== false),
});
export const toggle = (
  label: string,
  isOn: boolean,
  onChange: (isOn: boolean) => void,
): Widget => ({ kind: 'toggle', label, isOn, onChange });
export const slider = (description: Slider): Widget => ({ kind: 'slider', ...description });
export const field = (description: WidgetKinds['field']): Widget => ({
  kind: 'field',
  ...description,
});
export const numbers = (label: string, ...quantities: Quantity[]): Widget => ({
  kind: 'numbers',
  label,
  quantities,
});
export const strip = (description: WidgetKinds['strip']): Widget => ({
  kind: 'strip',
  ...description,
});
export const row = (description: Row): Widget => ({ kind: 'row', ...description });
export const meter = (description: WidgetKinds['meter']): Widget => ({
  kind: 'meter',
  ...description,
});
export const gap = (height: number): Widget => ({ kind: 'gap', height });
export const fold = (
  heading: Row | string,
  startsOpen: boolean,
  contents: () => Widgets,
): Widget => ({ kind: 'fold', heading, startsOpen, contents });

export function choice<T>(
  label: string,
  values: readonly T[],
  chosen: T,
  onChoose: (value: T) => void,
  nameOf: (value: T) => string = String,
): Widget & Options {
  return {
    kind: 'choice',
    label,
    options: values.map(nameOf),
    chosen: values.indexOf(chosen),
    onChoose: (index) => onChoose(values[index]),
  };
}

/** A choice with no caption. */
export const segments: typeof choice = (...given) => ({ ...choice(...given), isBare: true });
