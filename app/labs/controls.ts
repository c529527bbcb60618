// A lab's controls are plain data, so that the window and the command line can both offer them.
import { parseHexColour } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';

export interface Slider {
  readonly kind: 'slider';
  readonly label: string;
  readonly initial: number;
  readonly min: number;
  readonly max: number;
  /** A step of 1 means whole numbers only. A finer one is a hint for the widget. */
  readonly step: number;
}

export interface Choice<Option extends string = string> {
  readonly kind: 'choice';
  readonly label: string;
  readonly initial: Option;
  readonly options: readonly Option[];
}

export interface Toggle {
  readonly kind: 'toggle';
  readonly label: string;
  readonly initial: boolean;
}

/** Its value is `#rrggbb`. */
export interface Colour {
  readonly kind: 'colour';
  readonly label: string;
  readonly initial: string;
}

export type Control = Slider | Choice | Toggle | Colour;
export type Value = Control['initial'];

/** Both are by the control's name, in the order to show them. */
export type Controls = Readonly<Record<string, Control>>;
export type ValuesOf<Of extends Controls> = { readonly [Name in keyof Of]: Of[Name]['initial'] };
export type Values = ValuesOf<Controls>;

export const slider = (
  label: string,
  initial: number,
  [min, max]: readonly [number, number],
  step = 0.01,
): Slider => ({ kind: 'slider', label, initial, min, max, step });

export const choice = <const Option extends string>(
  label: string,
  initial: NoInfer<Option>,
  options: readonly Option[],
): Choice<Option> => ({ kind: 'choice', label, initial, options });

export const toggle = (label: string, initial: boolean): Toggle => ({
  kind: 'toggle',
  label,
  initial,
});

export const colour = (label: string, initial: string): Colour => ({
  kind: 'colour',
  label,
  initial,
});

export const namesIn = <Table extends object>(table: Table) =>
  Object.keys(table) as (keyof Table & string)[];

export const initialValues = (controls: Controls): Values =>
  Object.fromEntries(Object.entries(controls).map(([name, { initial }]) => [name, initial]));

export function whatItTakes(control: Control): string {
  switch (control.kind) {
    case 'slider':
      return `a ${control.step === 1 ? 'whole ' : ''}number from ${control.min} to ${control.max}`;
    case 'choice':
      return `one of ${control.options.join(', ')}`;
    case 'toggle':
      return 'on or off';
    case 'colour':
      return '#rrggbb';
  }
}

function parseValue(control: Control, text: string): Value | undefined {
  switch (control.kind) {
    case 'slider': {
      const value = /^[\d.e+-]+$/i.test(text) ? Number(text) : NaN;
      const isOnStep = control.step !== 1 || Number.isInteger(value);
      return isOnStep && value >= control.min && value <= control.max ? value : undefined;
    }
    case 'choice':
      return control.options.find((option) => option.toLowerCase() === text.toLowerCase());
    case 'toggle':
      return /^(on|off|true|false)$/.test(text) ? text === 'on' || text === 'true' : undefined;
    case 'colour':
      return parseHexColour(text) && `#${text.slice(-6).toLowerCase()}`;
  }
}

/** The initial values, changed by settings of the form `name=value`. */
export function valuesFrom(controls: Controls, settings: readonly string[]): Values {
  const values: Record<string, Value> = { ...initialValues(controls) };
  for (const setting of settings) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (!name) throw new UsageError(`${quoted(setting)} is not of the form name=value`);
    if (!Object.hasOwn(controls, name)) {
      const known = namesIn(controls).join(', ');
      throw new UsageError(`this lab has no control ${quoted(name)}; it has ${known}`);
    }
    const value = parseValue(controls[name], text);
    if (value === undefined)
      throw new UsageError(`${name} takes ${whatItTakes(controls[name])}, not ${quoted(text)}`);
    values[name] = value;
  }
  return values;
}
