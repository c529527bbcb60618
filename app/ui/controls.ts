// Lays out the widgets that answer input.
import { clamp, type Rectangle } from '../core/geometry.ts';
import { inset, type Column } from './column.ts';
import { around, box, COLOURS, line } from './shapes.ts';
import { ROW_HEIGHT, type Options, type Row, type WidgetKinds } from './widgets.ts';

const SPACING = 6;

/** Places for these labels, in as many rows as they need, each row stretched to the full width. */
function flow(
  column: Column,
  labels: readonly string[],
  height: number,
  spacing: number,
): Rectangle[] {
  const all = labels.map((label) => Math.min(column.widthOf(label, 'small') + 16, column.width));
  const total = (widths: readonly number[]): number =>
    widths.reduce((sum, width) => sum + width + spacing, -spacing);
  const breakAt = (widest: number): number[][] => {
    const broken: number[][] = [];
    for (const width of all) {
      const last = broken.at(-1);
      if (last && total([...last, width]) <= widest) last.push(width);
      else broken.push([width]);
    }
    return broken;
  };
  // Narrowed for as long as that adds no row, so that the last row is not left with one straggler.
  let rows = breakAt(column.width);
  for (
    let widest = column.width;
    rows.length > 1 && widest > 0 && breakAt(widest).length === rows.length;
    widest -= 10
  )
    rows = breakAt(widest);
  return rows.flatMap((widths) => {
    const { y } = column.take(height + spacing);
    const extra = (column.width - total(widths)) / widths.length;
    const edge = (i: number): number =>
      Math.round(column.x + total(widths.slice(0, i)) + spacing + i * extra);
    return widths.map((_, i) => ({
      x: edge(i),
      y,
      width: edge(i + 1) - edge(i) - spacing,
      height,
    }));
  });
}

export function buttons(column: Column, { buttons }: WidgetKinds['buttons']): void {
  const places = flow(
    column,
    buttons.map(({ label }) => label),
    28,
    SPACING,
  );
  buttons.forEach(({ label, onPress, isPrimary, isDisabled }, i) => {
    const isHovered = !isDisabled && column.offer({ ...places[i], id: label, press: onPress });
    const stands = isPrimary && !isDisabled;
    const [plain, lit] = stands ? [COLOURS.accent, '#96b6fa'] : [COLOURS.raised, COLOURS.hovered];
    column.add(box(places[i], isHovered ? lit : plain, 6));
    column.write(
      label,
      places[i],
      'small',
      stands ? COLOURS.onAccent : isDisabled ? COLOURS.faint : COLOURS.text,
      0.5,
    );
  });
}

function offerOption(
  column: Column,
  { label, options, chosen, onChoose }: Options,
  index: number,
  place: Rectangle,
): boolean {
  const step = (direction: number): void =>
    onChoose(clamp(chosen + direction, 0, options.length - 1));
  return column.offer({
    ...place,
    id: `${label}: ${options[index]}`,
    press: () => onChoose(index),
    step,
  });
}

export function choice(column: Column, widget: Options): void {
  if (!widget.isBare) column.write(widget.label, column.take(22), 'small', COLOURS.muted);
  flow(column, widget.options, 24, 3).forEach((place, index) => {
    const isHovered = offerOption(column, widget, index, place);
    const isChosen = index === widget.chosen;
    const fill = isChosen ? COLOURS.chosen : isHovered ? COLOURS.hovered : COLOURS.raised;
    column.add(box(place, fill, 5, isChosen ? COLOURS.accent : undefined));
    column.write(
      widget.options[index],
      place,
      'small',
      isChosen ? COLOURS.text : COLOURS.muted,
      0.5,
    );
  });
  column.take(5);
}

export function tabs(column: Column, widget: Options): void {
  const strip = column.take(34);
  const width = Math.floor(strip.width / widget.options.length);
  column.add(box({ ...strip, y: column.y - 1, height: 1 }, COLOURS.line));
  widget.options.forEach((option, index) => {
    const place = { ...strip, x: strip.x + index * width, width };
    const isChosen = index === widget.chosen;
    const isLit = offerOption(column, widget, index, place) || isChosen;
    column.write(
      option,
      place,
      isChosen ? 'strong' : 'body',
      isLit ? COLOURS.text : COLOURS.muted,
      0.5,
    );
    if (isChosen) column.add(box({ ...place, y: column.y - 2, height: 2 }, COLOURS.accent));
  });
}

export function toggle(
  column: Column,
  { label, id = label, indent = 0, isOn, onChange, onChoose, isChosen }: WidgetKinds['toggle'],
): void {
  const strip = column.take(26);
  const name = inset(strip, 0, 36);
  const isOnName = onChoose && column.offer({ ...name, id: `name of ${id}`, press: onChoose });
  if (isChosen || isOnName)
    column.add(box(inset(name, -6, 0), isChosen ? COLOURS.chosen : COLOURS.raised, 5));
  const area = onChoose ? inset(strip, name.width, 0) : strip;
  const isHovered = column.offer({ ...area, id, press: () => onChange(!isOn) });
  const track = { x: strip.x + strip.width - 28, y: strip.y + 5, width: 28, height: 16 };
  column.write(
    label,
    inset(strip, indent, 36),
    'small',
    isHovered || isOn ? COLOURS.text : COLOURS.muted,
  );
  column.add(
    box(track, isOn ? COLOURS.accent : COLOURS.hovered, 8),
    box(
      around([track.x + (isOn ? 20 : 8), track.y + 8], 6),
      isOn ? COLOURS.onAccent : COLOURS.muted,
      6,
    ),
  );
}

export function row(column: Column, widget: Row, isFold = false): void {
  const {
    label,
    id = label,
    detail = '',
    font = 'small',
    tone = 'text',
    dot,
    indent = 0,
    isChosen,
    onPress,
  } = widget;
  const strip = column.take(ROW_HEIGHT);
  const isHovered = (onPress || isFold) && column.offer({ ...strip, id, press: onPress, isFold });
  if (isChosen || isHovered)
    column.add(box(inset(strip, -6, -6), isChosen ? COLOURS.chosen : COLOURS.raised, 5));
  const mark = around([strip.x + indent + 4, strip.y + 11], 4);
  if (dot)
    column.add(dot === 'hollow' ? box(mark, undefined, 4, COLOURS.faint) : box(mark, dot, 4));
  const detailWidth = Math.min(column.widthOf(detail, 'small'), strip.width / 2);
  const words = inset(strip, indent + (dot ? 16 : 0), detailWidth + 6);
  column.write(label, words, font, COLOURS[tone]);
  const rest = inset(words, column.widthOf(label, font) + 10, 0);
  if (widget.note && rest.width > 40) column.write(widget.note, rest, 'small', COLOURS.muted);
  column.write(detail, inset(strip, strip.width - detailWidth, 0), 'small', COLOURS.muted, 1);
}

/** A section's heading, or a row that opens. Returns whether it is open. */
export function foldHeading(column: Column, { heading, startsOpen }: WidgetKinds['fold']): boolean {
  const isSection = typeof heading === 'string';
  const widget: Row = isSection ? { label: heading, font: 'strong' } : heading;
  const isOpen = startsOpen !== column.state.flipped.includes(widget.id ?? widget.label);
  if (isSection) column.add(box({ ...column.take(11), y: column.y - 6, height: 1 }, COLOURS.line));
  const [x, y] = [column.x + 4, column.y + 11];
  row(column, { ...widget, indent: 16 }, true);
  const arrow = isOpen
    ? [
        [-4, -2],
        [0, 2],
        [4, -2],
      ]
    : [
        [-2, -4],
        [2, 0],
        [-2, 4],
      ];
  column.add(
    line(
      arrow.map(([dx, dy]) => [x + dx, y + dy]),
      COLOURS.muted,
      1.5,
    ),
  );
  if (isSection) column.take(4);
  return isOpen;
}
