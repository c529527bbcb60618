// Paints all of a lab's picture but its drawings: the page, the heading, captions and notes.
import { cssColour, type Rgba } from '../../core/colour.ts';
import type { Size } from '../../core/geometry.ts';
import { MONO, SANS, SANS_BOLD, type Context2d } from '../../render/overlay/canvas.ts';
import type { Lab } from '../lab.ts';
import { pointSize, SPACING, type PlacedPanel } from './layout.ts';
import { PALETTE } from './palette.ts';
import { Pen } from './pen.ts';

/** Strokes in a box ten points a side, so that a verdict does not rest on colour alone. */
const SIGNS = {
  right: [[0, 5.5, 3.5, 9, 10, 1]],
  wrong: [
    [1, 1, 9, 9],
    [9, 1, 1, 9],
  ],
};

const SIGN_SPACE = 16;

class Page {
  readonly point: number;

  constructor(
    readonly context: Context2d,
    size: Size,
  ) {
    this.point = pointSize(size);
  }

  setFont(points: number, colour: Rgba, family = SANS): void {
    this.context.font = `${points * this.point}px ${family}`;
    this.context.fillStyle = cssColour(colour);
  }

  sign(verdict: keyof typeof SIGNS, x: number, y: number): void {
    const { context, point } = this;
    context.beginPath();
    for (const stroke of SIGNS[verdict]) {
      context.moveTo(x + stroke[0] * point, y + stroke[1] * point);
      for (let i = 2; i < stroke.length; i += 2)
        context.lineTo(x + stroke[i] * point, y + stroke[i + 1] * point);
    }
    context.strokeStyle = cssColour(PALETTE[verdict]);
    context.lineWidth = 2 * point;
    context.stroke();
  }
}

function paintPanel(page: Page, { panel, picture, card, area }: PlacedPanel): void {
  const { context, point } = page;
  const { caption, verdict, note = '' } = panel;
  context.fillStyle = cssColour(PALETTE.card);
  context.fillRect(card.x, card.y, card.width, card.height);
  context.clearRect(area.x, area.y, area.width, area.height);

  const indent = verdict ? SIGN_SPACE * point : 0;
  if (verdict) page.sign(verdict, card.x, card.y - 17.5 * point);
  page.setFont(13, PALETTE[verdict ?? 'text'], SANS_BOLD);
  context.fillText(caption, card.x + indent, card.y - 8 * point, card.width - indent);
  page.setFont(11, PALETTE.muted, MONO);
  note.split('\n').forEach((line, index) => {
    const y = card.y + card.height + (index + 1) * SPACING.noteLine * point;
    context.fillText(line, card.x, y, card.width);
  });

  context.save();
  context.beginPath();
  context.rect(card.x, card.y, card.width, card.height);
  context.clip();
  const pen = new Pen(context, area, point);
  picture.annotate?.(pen);
  if (picture.mark) pen.ring(picture.mark);
  context.restore();
}

export function paintCaptions(
  context: Context2d,
  size: Size,
  { title, lesson }: Lab,
  panels: readonly PlacedPanel[],
): void {
  const page = new Page(context, size);
  const { point } = page;
  context.lineJoin = 'round';
  context.fillStyle = cssColour(PALETTE.page);
  context.fillRect(0, 0, size.width, size.height);

  const [margin, baseline] = [SPACING.margin * point, 33 * point];
  page.setFont(19, PALETTE.text, SANS_BOLD);
  context.fillText(title, margin, baseline);
  const left = margin + context.measureText(title).width + SPACING.gap * point;
  page.setFont(13, PALETTE.muted);
  context.fillText(lesson, left, baseline, size.width - margin - left);

  for (const panel of panels) paintPanel(page, panel);
}
