// Lays out the widgets that only show something.
import { clamp } from '../core/geometry.ts';
import { inset, type Column } from './column.ts';
import { box, COLOURS, FONTS, line } from './shapes.ts';
import type { TreeNode, WidgetKinds } from './widgets.ts';

export function text(column: Column, { text, font, tone }: WidgetKinds['text']): void {
  column.paragraph(text, font, COLOURS[tone]);
  column.take(6);
}

export function facts(column: Column, { rows, font }: WidgetKinds['facts']): void {
  const widest = Math.max(0, ...rows.map(([name]) => column.widthOf(name, 'small')));
  const indent = Math.min(widest + 14, 0.55 * column.width);
  for (const [name, value] of rows) {
    const { x, y } = column;
    const isLong = column.widthOf(name, 'small') > indent - 8;
    if (isLong) column.paragraph(name, 'small', COLOURS.muted);
    else
      column.write(name, { x, y, width: indent, height: FONTS[font].line }, 'small', COLOURS.muted);
    column.paragraph(value, font, COLOURS.text, indent);
    column.take(2);
  }
  column.take(4);
}

export function meter(
  column: Column,
  { label, text, share, mark, tone = 'accent' }: WidgetKinds['meter'],
): void {
  const caption = column.take(18);
  column.write(label, inset(caption, 0, column.widthOf(text, 'small') + 8), 'small', COLOURS.muted);
  column.write(text, caption, 'small', COLOURS.text, 1);
  const track = { ...column.take(10), height: 4 };
  const width = Math.round(track.width * clamp(share, 0, 1));
  column.add(box(track, COLOURS.raised, 2), box({ ...track, width }, COLOURS[tone], 2));
  if (mark === undefined) return;
  const x = Math.round(track.x + (track.width - 2) * clamp(mark, 0, 1));
  column.add(box({ x, y: track.y - 2, width: 2, height: 8 }, COLOURS.text));
}

const BRANCH = 18;

/** Each node is a box, joined to the one that owns it. */
export function tree(column: Column, { root }: WidgetKinds['tree']): void {
  const place = ({ label, detail = '', isNew, children = [] }: TreeNode, depth: number): void => {
    const strip = { ...inset(column.take(23), depth * BRANCH, 0), height: 20 };
    const width = Math.min(column.widthOf(label, 'code') + 14, strip.width);
    column.add(
      box(
        { ...strip, width },
        isNew ? COLOURS.chosen : COLOURS.raised,
        5,
        isNew ? COLOURS.accent : undefined,
      ),
    );
    column.write(label, inset(strip, 7, 0), 'code', COLOURS.text);
    if (strip.width - width > 30)
      column.write(detail, inset(strip, width + 6, 0), 'small', COLOURS.muted);
    const trunk = strip.x + 8.5;
    for (const child of children) {
      const y = column.y + 10.5;
      column.add(
        line(
          [
            [trunk, strip.y + 20],
            [trunk, y],
            [strip.x + BRANCH, y],
          ],
          COLOURS.faint,
        ),
      );
      place(child, depth + 1);
    }
  };
  place(root, 0);
  column.take(6);
}

export function magnifier(column: Column, { colours }: WidgetKinds['magnifier']): void {
  const side = Math.floor(column.width / colours[0].length);
  const { x, y } = column.take(side * colours.length);
  const cell = (across: number, down: number) => ({
    x: x + across * side,
    y: y + down * side,
    width: side,
    height: side,
  });
  colours.forEach((row, down) =>
    column.add(...row.map((colour, across) => box(cell(across, down), colour))),
  );
  const middle = cell(colours[0].length >> 1, colours.length >> 1);
  const outside = { x: middle.x - 1, y: middle.y - 1, width: side + 2, height: side + 2 };
  column.add(box(outside, undefined, 0, '#000'), box(middle, undefined, 0, '#fff'));
  column.take(8);
}

export function gap(column: Column, { height }: WidgetKinds['gap']): void {
  column.take(height);
}
