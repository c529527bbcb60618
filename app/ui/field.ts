// Lays out the widgets that are typed into.
import type { Rectangle } from '../core/geometry.ts';
import { ICON_BUTTON, iconButton } from './bars.ts';
import { inset, type Column } from './column.ts';
import { box, COLOURS } from './shapes.ts';
import type { Edit, Hit } from './state.ts';
import { numberIn, typingIn } from './typing.ts';
import type { Quantity, WidgetKinds } from './widgets.ts';

const PADDING = 7;
const LABEL_WIDTH = 62;

/** A box with a line of text, of which the part before the caret is always in sight. */
export function typingBox(column: Column, hit: Hit & { edit: Edit }, placeholder = ''): void {
  const isFocused = column.state.focused === hit.id;
  const { letters, caret, isAll, isRefused } = typingIn(
    isFocused ? column.state : { ...column.state, typing: undefined },
    hit.edit,
  );
  const inside = inset(hit, PADDING, PADDING);
  const widthOf = (first: number, end: number): number =>
    column.widthOf(letters.slice(first, end).join(''), 'small');
  // A number is known by its start, and a path by its end.
  const anchor = isFocused || !hit.edit.commit ? caret : 0;
  let [first, end] = [anchor, anchor];
  while (first > 0 && widthOf(first - 1, end) <= inside.width) first--;
  while (end < letters.length && widthOf(first, end + 1) <= inside.width) end++;
  const caretAt = (x: number): number => {
    let at = first;
    while (at < end && inside.x + (widthOf(first, at) + widthOf(first, at + 1)) / 2 < x) at++;
    return at;
  };
  const isHovered = column.offer({ ...hit, edit: { ...hit.edit, caretAt } });
  const edge = isRefused ? COLOURS.wrong : isHovered ? COLOURS.faint : COLOURS.line;
  column.add(box(hit, COLOURS.page, 5, edge));
  const mark = { x: inside.x, y: hit.y + hit.height / 2 - 7, width: 1, height: 14 };
  if (isFocused && isAll) column.add(box({ ...mark, width: widthOf(first, end) }, COLOURS.chosen));
  const shown = letters.slice(first, end).join('');
  column.write(shown || placeholder, inside, 'small', shown ? COLOURS.text : COLOURS.faint);
  if (isFocused)
    column.add(box({ ...mark, x: Math.round(inside.x + widthOf(first, caret)) }, COLOURS.text));
}

/** Writes a label at the left of the next strip, and gives the rest. */
function besideLabel(column: Column, label: string, height: number): Rectangle {
  const strip = column.take(height);
  const width = Math.min(
    Math.max(LABEL_WIDTH, column.widthOf(label, 'small') + 10),
    strip.width / 2,
  );
  column.write(label, { ...strip, width }, 'small', COLOURS.muted);
  return inset(strip, width, 0);
}

export function field(column: Column, widget: WidgetKinds['field']): void {
  const { label, value, isLabelled, selectsAll, button, roomBelow, onChange, onEnter } = widget;
  const place = isLabelled ? besideLabel(column, label, 26) : column.take(28);
  const edit = { text: value, selectsAll, onChange };
  const hit = {
    ...inset(place, 0, button ? ICON_BUTTON + 4 : 0),
    id: label,
    press: onEnter,
    edit,
    roomBelow,
  };
  typingBox(column, hit, isLabelled ? '' : label);
  if (button) iconButton(column, button, place.x + place.width - ICON_BUTTON, place.y + 1);
  column.take(6);
}

/** Six digits, but all that a geo-referenced coordinate has down to its millimetres. */
export const numberText = (value: number): string =>
  String(
    Number(Math.abs(value) < 1e3 ? value.toPrecision(6) : value.toFixed(3)) *
      Number(Math.abs(value) > 1e-9) +
      0,
  );

export function numberEdit({ value, allows, onChange }: Quantity): Edit {
  const text = numberText(value);
  return {
    text,
    selectsAll: true,
    commit(typed) {
      const number = numberIn(typed);
      if (number === undefined || allows?.(number) === false) return undefined;
      // What is shown is rounded, and leaving it as it is must not round the value.
      return () => typed === text || onChange(number);
    },
  };
}

export function numbers(column: Column, { label, quantities }: WidgetKinds['numbers']): void {
  const rest = besideLabel(column, label, 24);
  const pitch = (rest.width + 4) / quantities.length;
  quantities.forEach((quantity, i) => {
    const place = { ...rest, x: Math.round(rest.x + i * pitch), width: Math.round(pitch - 4) };
    const id = quantity.name ? `${label} ${quantity.name}` : label;
    typingBox(column, { ...place, id, edit: numberEdit(quantity) });
    if (quantity.colour)
      column.add(
        box({ ...place, x: place.x + 1, y: place.y + 5, width: 2, height: 14 }, quantity.colour),
      );
  });
  column.take(5);
}
