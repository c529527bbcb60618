// Widgets that lay themselves out: pictures, and numbered lines of code.
import type { Bitmap } from '../core/colour.ts';
import { inset } from './column.ts';
import { box, COLOURS, FONTS } from './shapes.ts';
import type { Widget } from './widgets.ts';

export interface Picture {
  readonly caption: string;
  readonly colour?: string;
  /** Without one, `absence` is written in its place. */
  readonly bitmap?: Bitmap;
  readonly absence?: string;
}

const SPACING = 8;
const serials = new WeakMap<Bitmap, number>();
let lastSerial = 0;

/** Display lists are compared as JSON, in which a number stands for the pixels. */
function imageOf(bitmap: Bitmap) {
  if (!serials.has(bitmap)) serials.set(bitmap, ++lastSerial);
  return { bitmap, toJSON: () => serials.get(bitmap) };
}

/** In one row, each of the same shape, and none taller than `tallest`. */
export const pictures = (list: readonly Picture[], aspect: number, tallest = Infinity): Widget => ({
  kind: 'drawing',
  place(column) {
    const share = Math.floor((column.width + SPACING) / list.length) - SPACING;
    const height = Math.max(1, Math.round(Math.min(share / aspect, tallest)));
    const [captions, row] = [column.take(20), column.take(height)];
    list.forEach(({ caption, colour = COLOURS.muted, bitmap, absence = '' }, index) => {
      const x = row.x + index * (share + SPACING);
      const area = { ...row, x, width: Math.round(height * aspect) };
      column.write(caption, { ...captions, x, width: share }, 'small', colour);
      column.add(box(area, COLOURS.panel, 0, COLOURS.line));
      if (bitmap) column.add({ kind: 'image', ...area, image: imageOf(bitmap) });
      else column.write(absence, area, 'small', COLOURS.faint, 0.5);
    });
    column.take(SPACING);
  },
});

export type CodeLine = readonly { readonly text: string; readonly colour: string }[];

/** A long line is wrapped under its own indent. `marked` counts from 1, as `first` does. */
export const code = (lines: readonly CodeLine[], { first = 1, marked = 0 } = {}): Widget => ({
  kind: 'drawing',
  place(column) {
    const letter = column.widthOf('m'.repeat(100), 'code') / 100;
    const gutter = (String(first + lines.length).length + 1.5) * letter;
    const across = Math.max(12, Math.floor((column.width - gutter) / letter));
    lines.forEach((runs, index) => {
      const isMarked = first + index === marked;
      const nextRow = () => {
        const strip = column.take(FONTS.code.line);
        if (isMarked) column.add(box(inset(strip, -4, -4), `${COLOURS.wrong}30`));
        return strip;
      };
      let [strip, used] = [nextRow(), 0];
      const number = { ...strip, width: gutter - 1.5 * letter };
      column.write(
        String(first + index),
        number,
        'code',
        isMarked ? COLOURS.wrong : COLOURS.faint,
        1,
      );
      const indent = Math.min(
        runs
          .map(({ text }) => text)
          .join('')
          .search(/\S|$/) + 2,
        across >> 1,
      );
      for (const { text, colour } of runs) {
        for (let rest = text; rest;) {
          // After a space if there is one, or else before the run, or else anywhere.
          const room = across - used;
          const space = rest.lastIndexOf(' ', room) + 1;
          const fits = rest.length <= room ? rest.length : space || (used > indent ? 0 : room);
          const part = rest.slice(0, fits);
          const x = strip.x + gutter + used * letter;
          if (part.trim())
            column.add({
              kind: 'text',
              text: part,
              x,
              y: strip.y + strip.height / 2,
              font: 'code',
              colour,
            });
          [rest, used] = [rest.slice(fits), used + fits];
          if (rest || used > across)
            [strip, used] = [rest ? nextRow() : strip, rest ? indent : across];
        }
      }
    });
    column.take(6);
  },
});
