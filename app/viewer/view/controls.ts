// The panel's controls for the table of settings.
import { capitalised } from '../../core/text.ts';
import { SETTINGS, type Control, type SettingName, type Settings } from '../../project/settings.ts';
import { choice, slider, toggle, type Widget } from '../../ui/widgets.ts';

interface Shown<T> {
  /** In place of the table's choices. */
  readonly choices?: readonly T[];
  /** A slider's value in words. */
  readonly text?: string;
}

export function controlFor<Name extends SettingName, T = NonNullable<Settings[Name]>>(
  name: Name,
  value: NoInfer<T>,
  onChange: (value: NoInfer<T>, isFirst: boolean) => void,
  { choices, text }: Shown<NoInfer<T>> = {},
): Widget {
  const control = SETTINGS[name].control as Control<T>;
  const set = onChange as (value: unknown, isFirst?: boolean) => void;
  if ('range' in control)
    return slider({ ...control, value: value as number, text, onChange: set });
  if (!('choices' in control)) return toggle(control.label, !!value, (isOn) => set(isOn, true));
  const nameOf = (each: T): string =>
    control.choices.get(each) ?? control.otherwise ?? capitalised(String(each));
  const offered = choices ?? [...control.choices.keys()];
  return choice(control.label, offered, value, (each) => set(each, true), nameOf);
}
