import type { Rectangle } from '../core/geometry.ts';
import { printable, wrapText } from '../core/text.ts';
import { box, COLOURS, FONTS, type Font, type Measure, type Shape } from './shapes.ts';
import type { Hit, UiState } from './state.ts';

/** Collects shapes and hits from the top down, as widgets are laid out. */
export class Column {
  readonly shapes: Shape[] = [];
  readonly hits: Hit[] = [];

  constructor(
    readonly x: number,
    public y: number,
    readonly width: number,
    readonly state: UiState,
    private readonly measure: Measure,
  ) {}

  /** The next strip of this height. */
  take(height: number): Rectangle {
    this.y += height;
    return { x: this.x, y: this.y - height, width: this.width, height };
  }

  add(...shapes: Shape[]): void {
    this.shapes.push(...shapes);
  }

  widthOf(text: string, font: Font): number {
    return this.measure(printable(text), font);
  }

  /** One line, cut short if it must be. `align` runs from 0 at the left to 1 at the right. */
  write(words: string, area: Rectangle, font: Font, colour: string, align = 0): void {
    let text = printable(words);
    if (this.measure(text, font) > area.width + 0.5) {
      const letters = Array.from(text.slice(0, 400));
      text = `${wrapText(letters.join('').replaceAll(' ', '\u00a0'), area.width - 12, (each) => this.measure(each, font))[0]}…`;
    }
    const x = Math.round(area.x + align * (area.width - this.measure(text, font)));
    this.add({ kind: 'text', text, x, y: area.y + area.height / 2, font, colour });
  }

  /** As many lines as it takes, from `indent` to the right edge. */
  paragraph(text: string, font: Font, colour: string, indent = 0): void {
    for (const each of wrapText(text, this.width - indent, (part) => this.widthOf(part, font))) {
      this.write(each, inset(this.take(FONTS[font].line), indent, 0), font, colour);
    }
  }

  /** Registers a hit, rings it if it has the focus, and says whether the pointer is on it. */
  offer(hit: Hit): boolean {
    this.hits.push(hit);
    const { x, y, width, height } = hit;
    const ring = { x: x - 2, y: y - 2, width: width + 4, height: height + 4 };
    if (this.state.focused === hit.id) this.add(box(ring, undefined, 7, COLOURS.accent));
    return (this.state.held ?? this.state.hovered) === hit.id;
  }
}

export const inset = (area: Rectangle, left: number, right: number): Rectangle => ({
  ...area,
  x: area.x + left,
  width: area.width - left - right,
});
