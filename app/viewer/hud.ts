// Places the panel, the pages and the cards in the window, and shows them.
import { enclose, type Rectangle, type Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import type { Frame } from '../gpu/frame.ts';
import { OPAQUE, PREMULTIPLIED } from '../gpu/pipeline.ts';
import { layOut } from '../ui/layout.ts';
import { Panes } from '../ui/panes.ts';
import { box, COLOURS, type Shape } from '../ui/shapes.ts';
import { FRESH_STATE, type Layout } from '../ui/state.ts';
import type { Widgets } from '../ui/widgets.ts';
import { Overlay } from './overlay.ts';
import { measureText } from './paint.ts';
import type { Card, Corner, Footer, Page } from './tab.ts';
import type { WindowOutput } from './window-output.ts';

const PANEL_WIDTH = 320;
const HEADER_HEIGHT = 80;
/** Of the panel's height. A longer footer scrolls. */
const FOOTER_SHARE = 0.22;
const BAR_MARGIN = 5;
const CARD_MARGIN = 20;

export interface Contents {
  readonly header: Widgets;
  readonly body: { readonly name: string; readonly widgets: Widgets };
  readonly bar?: Widgets;
  readonly footer?: Footer;
  readonly pages: (room: Rectangle) => Page[];
  readonly cards: readonly Card[];
}

const scaled = ({ x, y, width, height }: Rectangle, by: number): Rectangle => ({
  x: x * by,
  y: y * by,
  width: width * by,
  height: height * by,
});

export class Hud {
  readonly panes = new Panes();
  showsPanel = true;
  private readonly panel: Overlay;
  private readonly over: Overlay;
  /** Apart from `over`, which is as large as the picture, and slow to paint at every frame. */
  private readonly corner: Overlay;
  private floating: Shape[] = [];

  constructor(screen: WindowOutput, scope: Scope) {
    this.panel = new Overlay(screen, scope, OPAQUE);
    this.over = new Overlay(screen, scope, PREMULTIPLIED);
    this.corner = new Overlay(screen, scope, PREMULTIPLIED);
  }

  /** In pixels. A window too narrow for both keeps the picture. */
  viewportIn({ width, height }: Size, scale: number): Rectangle {
    const panel = Math.round(PANEL_WIDTH * scale);
    const x = this.showsPanel && width >= 1.5 * panel ? panel : 0;
    return { x, y: 0, width: width - x, height };
  }

  /** Returns whether the panel looks different. */
  layOut(
    { header, bar, body, footer, pages, cards }: Contents,
    viewport: Rectangle,
    scale: number,
  ): boolean {
    const layouts = new Map<string, Layout>();
    const add = (
      name: string,
      widgets: Widgets,
      area: Rectangle,
      margin?: number,
    ): readonly Shape[] => {
      const layout = layOut(widgets, area, this.panes.stateOf(name), measureText, margin);
      layouts.set(name, layout);
      return layout.shapes;
    };
    const room = scaled(viewport, 1 / scale);
    const side = { x: 0, y: 0, width: room.x, height: room.height };
    const addRevealing = ({ name, widgets, area, reveals }: Page, margin?: number) => {
      const shapes = add(name, widgets, area, margin);
      const hasMoved = reveals && this.panes.reveal(name, layouts.get(name), reveals);
      return hasMoved ? add(name, widgets, area, margin) : shapes;
    };
    const heightOf = (widgets: Widgets | undefined, margin: number): number =>
      widgets && room.x > 0 ? layOut(widgets, side, FRESH_STATE, measureText, margin).height : 0;
    const top = HEADER_HEIGHT + heightOf(bar, BAR_MARGIN);
    const head = heightOf(footer?.head, 0) + BAR_MARGIN;
    const whole = head + heightOf(footer?.widgets, 0) + BAR_MARGIN;
    const foot = Math.max(head, Math.min(whole, Math.round(FOOTER_SHARE * side.height)));
    const bottom = Math.max(top, side.height - (footer ? foot : 0));
    const between = (from: number, to: number): Rectangle => ({
      ...side,
      y: from,
      height: to - from,
    });
    const addFooter = (given: Footer): Shape[] => [
      ...add('footer head', given.head, between(bottom + BAR_MARGIN, bottom + head), 0),
      ...addRevealing({ ...given, name: 'footer', area: between(bottom + head, bottom + foot) }, 0),
      box(between(bottom, bottom + 1), COLOURS.line),
    ];
    const panelShapes =
      room.x === 0
        ? []
        : [
            box(side, COLOURS.panel),
            ...add('header', header, { ...side, height: HEADER_HEIGHT }, 0),
            ...(bar ? add('bar', bar, between(HEADER_HEIGHT, top), BAR_MARGIN) : []),
            ...add(body.name, body.widgets, between(top, bottom), bar ? 2 : 8),
            ...(footer ? addFooter(footer) : []),
            box({ ...side, x: side.width - 1, width: 1 }, COLOURS.line),
          ];

    const allPages = pages(room);
    // A tab whose pages have too little room puts its text in the panel.
    this.panes.read =
      allPages.find(({ isRead }) => isRead)?.name ?? (allPages.length ? body.name : undefined);
    this.floating = allPages.flatMap((page) => addRevealing(page));
    for (const { name, widgets, width: widest, level, side = 0.5, focuses } of cards) {
      if (focuses && !this.panes.layouts.has(name)) this.panes.start(name, focuses);
      const width = Math.max(120, Math.min(widest, room.width - 2 * CARD_MARGIN));
      const natural = layOut(
        widgets,
        { ...room, width },
        this.panes.stateOf(name),
        measureText,
      ).height;
      const height = Math.max(0, Math.min(natural, room.height - 2 * CARD_MARGIN));
      const y = Math.round(CARD_MARGIN + level * (room.height - 2 * CARD_MARGIN - height));
      const x = Math.round(room.x + CARD_MARGIN + side * (room.width - 2 * CARD_MARGIN - width));
      const area = { x, y, width, height };
      this.floating.push(
        box(area, `${COLOURS.panel}f5`, 10, COLOURS.line),
        ...add(name, widgets, area),
      );
    }
    this.panes.layouts = layouts;
    return this.panel.show(panelShapes, { ...viewport, x: 0, width: viewport.x }, scale);
  }

  /** Returns whether what lies over the picture looks different. */
  decorate(
    decorations: readonly Shape[],
    corner: Corner | undefined,
    viewport: Rectangle,
    scale: number,
  ): boolean {
    const area = corner ? enclose([scaled(corner.area, scale)]) : viewport;
    const hasTurned = this.corner.show(corner?.shapes ?? [], area, scale);
    return this.over.show([...decorations, ...this.floating], viewport, scale) || hasTurned;
  }

  prepare(frame: Frame): void {
    this.panel.prepare(frame);
    this.corner.prepare(frame);
    this.over.prepare(frame);
  }

  draw(frame: Frame): void {
    this.corner.draw(frame);
    this.over.draw(frame);
    this.panel.draw(frame);
  }
}
