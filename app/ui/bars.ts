// Lays out the widgets that have icons: a tool bar, and a line of words with small buttons.
import type { Rectangle } from '../core/geometry.ts';
import { inset, type Column } from './column.ts';
import { ICONS, type Icon } from './icons.ts';
import { box, COLOURS, type Shape } from './shapes.ts';
import type { IconButton, WidgetKinds } from './widgets.ts';

export const ICON_BUTTON = 24;

const icon = (name: Icon, { x, y, width }: Rectangle, size: number, colour: string): Shape => ({
  kind: 'icon',
  path: ICONS[name],
  x: Math.round(x + (width - size) / 2),
  y: y + 4,
  size,
  colour,
});

/** Each tool is as wide as its name needs, and the bar reaches into the column's margins. */
export function toolBar(column: Column, widget: WidgetKinds['toolBar']): void {
  const { label, tools, chosen, onChoose } = widget;
  const strip = inset(column.take(42), -8, -8);
  const widths = tools.map(({ name }) => Math.max(26, column.widthOf(name, 'tiny')));
  const extra = (strip.width - widths.reduce((sum, width) => sum + width)) / tools.length;
  let left = strip.x;
  tools.forEach((tool, index) => {
    const place = { ...strip, x: Math.round(left), width: Math.round(widths[index] + extra) };
    left += widths[index] + extra;
    const press = (): void => onChoose(index);
    const isHovered = column.offer({ ...place, id: `${label}: ${tool.name}`, press });
    const isChosen = index === chosen;
    const colour = isChosen || isHovered ? COLOURS.text : COLOURS.muted;
    if (isChosen) column.add(box(place, COLOURS.chosen, 6, COLOURS.accent));
    else if (isHovered) column.add(box(place, COLOURS.raised, 6));
    column.add(icon(tool.icon, place, 20, colour));
    column.write(tool.name, { ...place, y: place.y + 26, height: 12 }, 'tiny', colour, 0.5);
  });
  column.take(6);
}

/** Returns whether the pointer is on it. */
export function iconButton(column: Column, button: IconButton, x: number, y: number): boolean {
  const { label, id = label, isDisabled, onPress } = button;
  const place = { x, y, width: ICON_BUTTON, height: ICON_BUTTON };
  const isLit = !isDisabled && column.offer({ ...place, id, press: onPress });
  if (isLit) column.add(box(place, COLOURS.hovered, 5));
  const colour = isDisabled ? COLOURS.hovered : isLit ? COLOURS.text : COLOURS.muted;
  column.add(icon(button.icon, place, 16, colour));
  return isLit;
}

/** While the pointer is on a button, its name stands in for the detail. */
export function strip(column: Column, widget: WidgetKinds['strip']): void {
  const { label, id = label, detail = '', font = 'small', isDim, isChosen, onPress } = widget;
  const all = column.take(ICON_BUTTON);
  const words = inset(all, 0, ICON_BUTTON * widget.buttons.length);
  const isHovered = onPress && column.offer({ ...words, id, press: onPress });
  if (isChosen || isHovered)
    column.add(box(inset(all, -6, -6), isChosen ? COLOURS.chosen : COLOURS.raised, 5));
  const [named] = widget.buttons.filter((button, index) =>
    iconButton(column, button, words.x + words.width + ICON_BUTTON * index, all.y),
  );
  const aside = named ? (named.tip ?? named.label) : detail;
  const asideWidth = Math.min(column.widthOf(aside, 'small'), 0.7 * words.width);
  column.write(label, inset(words, 0, asideWidth + 10), font, isDim ? COLOURS.faint : COLOURS.text);
  const place = inset(words, words.width - asideWidth - 4, 4);
  column.write(aside, place, 'small', named ? COLOURS.accent : COLOURS.muted, 1);
}
