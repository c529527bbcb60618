// A line of text that can be typed into. The caret is always at its end.
import { inset, type Column } from './column.ts';
import { box, COLOURS } from './shapes.ts';
import type { WidgetKinds } from './widgets.ts';

const PADDING = 9;
const MOST_LETTERS = 200;

export function field(column: Column, widget: WidgetKinds['field']): void {
  const { label, value, roomBelow, onChange, onEnter } = widget;
  const strip = column.take(28);
  const isFocused = column.state.focused === label;
  const edit = (change: (letters: string[]) => string[]): void =>
    onChange((before) => change(Array.from(before)).slice(0, MOST_LETTERS).join(''));
  const isHovered = column.offer({ ...strip, id: label, press: onEnter, edit, roomBelow });
  column.add(box(strip, COLOURS.page, 6, isHovered ? COLOURS.faint : COLOURS.line));

  const inside = inset(strip, PADDING, PADDING);
  const shown = Array.from(value);
  while (column.widthOf(shown.join(''), 'small') > inside.width) shown.shift();
  column.write(shown.join('') || label, inside, 'small', value ? COLOURS.text : COLOURS.faint);
  const x = Math.round(inside.x + column.widthOf(shown.join(''), 'small'));
  if (isFocused) column.add(box({ x, y: strip.y + 7, width: 1, height: 14 }, COLOURS.text));
  column.take(6);
}
