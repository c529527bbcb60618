// Lays out a slider, whose value can also be typed.
import { clamp } from '../core/geometry.ts';
import { inset, type Column } from './column.ts';
import { numberEdit, typingBox } from './field.ts';
import { around, box, COLOURS } from './shapes.ts';
import type { Slider } from './widgets.ts';

export function slider(
  column: Column,
  {
    label,
    id = label,
    value,
    range: [least, most],
    step,
    text,
    marks = [],
    typed,
    onChange,
  }: Slider,
): void {
  const caption = column.take(22);
  const shown = text ?? String(Number(value.toPrecision(4)));
  column.write(
    label,
    inset(caption, 0, column.widthOf(shown, 'small') + 8),
    'small',
    COLOURS.muted,
  );
  const typedIn = `${id} value`;
  const edit = numberEdit(
    typed ?? {
      value,
      onChange: (to) =>
        onChange(clamp(Number.isInteger(step) ? Math.round(to) : to, least, most), true),
    },
  );
  const isTyping = column.state.focused === typedIn;
  const width = isTyping ? 90 : Math.max(column.widthOf(shown, 'small') + 12, 36);
  const hit = { ...inset(caption, caption.width - width + 6, -6), id: typedIn, edit };
  if (isTyping) typingBox(column, hit);
  else {
    if (column.offer(hit)) column.add(box(hit, COLOURS.page, 5, COLOURS.faint));
    column.write(shown, caption, 'small', COLOURS.text, 1);
  }

  const strip = column.take(16);
  const snap = (to: number): number =>
    clamp(Number((Math.round(to / step) * step).toPrecision(12)), least, most);
  const keyStep = Math.max(step, step * Math.round((most - least) / step / 50));
  const isHovered = column.offer({
    ...strip,
    id,
    typedIn,
    drag: (share, isFirst) => onChange(snap(least + share * (most - least)), isFirst),
    step: (direction) => onChange(snap(value + direction * keyStep), true),
  });
  const alongTo = (at: number): number =>
    6 + (strip.width - 12) * clamp((at - least) / (most - least || 1), 0, 1);
  const along = alongTo(value);
  const track = { ...strip, y: strip.y + 6, height: 4 };
  column.add(
    box(track, COLOURS.hovered, 2),
    box({ ...track, width: along }, COLOURS.accent, 2),
    ...marks.map((at) =>
      box(
        { x: strip.x + alongTo(at) - 1.5, y: strip.y, width: 3, height: 16 },
        COLOURS.highlight,
        1.5,
      ),
    ),
    box(around([strip.x + along, strip.y + 8], isHovered ? 7 : 6), COLOURS.text, 7),
  );
  column.take(4);
}
