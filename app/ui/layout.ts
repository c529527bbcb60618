// Widgets and their state in, a display list out.
import type { Rectangle } from '../core/geometry.ts';
import { strip, toolBar } from './bars.ts';
import { Column } from './column.ts';
import { buttons, choice, foldHeading, row, tabs, toggle } from './controls.ts';
import { field, numbers } from './field.ts';
import { facts, gap, magnifier, meter, text, tree } from './readouts.ts';
import { box, COLOURS, type Measure, type Shape } from './shapes.ts';
import { slider } from './slider.ts';
import type { Layout, UiState } from './state.ts';
import type { Widget, WidgetKinds, Widgets } from './widgets.ts';

const PLACERS: {
  [Kind in keyof WidgetKinds]: (column: Column, widget: WidgetKinds[Kind]) => void;
} = {
  ...{ text, facts, meter, tree, magnifier, gap, buttons, choice, tabs, toggle, slider, row },
  ...{ field, numbers, strip, toolBar },
  drawing: (column, { place }) => place(column),
  fold(column, widget) {
    if (foldHeading(column, widget)) placeAll(column, widget.contents());
  },
};

function place<Kind extends keyof WidgetKinds>(
  column: Column,
  kind: Kind,
  widget: WidgetKinds[Kind],
): void {
  PLACERS[kind](column, widget);
}

function placeAll(column: Column, widgets: Widgets): void {
  for (const each of widgets) {
    if (Array.isArray(each)) placeAll(column, each as Widgets);
    else if (each) place(column, (each as Widget).kind, each as Widget);
  }
}

const PADDING = 16;

const showsIn = ({ y, height }: Rectangle, shape: Shape): boolean =>
  shape.kind === 'line' ||
  (shape.y < y + height + 20 && shape.y + ('height' in shape ? shape.height : 20) > y);

/** `margin` is the space above the first widget and below the last. */
export function layOut(
  widgets: Widgets,
  area: Rectangle,
  state: UiState,
  measure: Measure,
  margin = 12,
): Layout {
  const top = area.y - state.scroll;
  const column = new Column(
    area.x + PADDING,
    top + margin,
    area.width - 2 * PADDING,
    state,
    measure,
  );
  placeAll(column, widgets);
  const height = column.y + margin - top;
  // Closing a fold may leave the end in mid-air.
  const mostScroll = Math.max(0, height - area.height);
  if (state.scroll > mostScroll)
    return layOut(widgets, area, { ...state, scroll: mostScroll }, measure, margin);

  const shapes = column.shapes.filter((shape) => showsIn(area, shape));
  if (mostScroll > 0) {
    const share = area.height / height;
    const thumb = {
      x: area.x + area.width - 6,
      y: area.y + state.scroll * share + 2,
      width: 3,
      height: area.height * share - 4,
    };
    shapes.push(box(thumb, COLOURS.faint, 1.5));
  }
  return {
    area,
    shapes: [{ kind: 'clip', ...area, shapes }],
    hits: column.hits,
    height,
    scroll: state.scroll,
  };
}
