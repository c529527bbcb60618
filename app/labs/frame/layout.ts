// Shares a picture out among a lab's panels.
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { Values } from '../controls.ts';
import type { Panel, Picture } from '../panel.ts';

export interface PlacedPanel {
  readonly panel: Panel;
  readonly picture: Picture;
  /** The caption is above the card, and the note below it. */
  readonly card: Rectangle;
  /** Where the picture goes: all of the card, unless the panel keeps an aspect. */
  readonly area: Rectangle;
}

/** In points. */
export const SPACING = { margin: 20, heading: 48, gap: 14, caption: 24, noteLine: 16 } as const;

export const pointSize = ({ width, height }: Size): number => Math.min(width / 960, height / 580);

const onPixels = (x: number, y: number, width: number, height: number): Rectangle => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.max(Math.round(width), 1),
  height: Math.max(Math.round(height), 1),
});

function fitAspect(card: Rectangle, aspect: number): Rectangle {
  const width = Math.min(card.width, card.height * aspect);
  const height = width / aspect;
  const [spareX, spareY] = [card.width - width, card.height - height];
  return onPixels(card.x + spareX / 2, card.y + spareY / 2, width, height);
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export function layOut(
  lab: { panels(values: Values, seconds: number): Panel[][]; rowHeights?: readonly number[] },
  values: Values,
  seconds: number,
  size: Size,
): PlacedPanel[] {
  const point = pointSize(size);
  const { margin, heading, gap, caption, noteLine } = SPACING;
  const rows = lab.panels(values, seconds);
  const shares = lab.rowHeights ?? rows.map(() => 1);
  const spaceBelow = rows.map((panels) => {
    const lines = Math.max(...panels.map(({ note }) => note?.split('\n').length ?? 0));
    return lines * noteLine + gap;
  });
  const forText = heading + rows.length * caption + sum(spaceBelow);
  const forPictures = size.height - point * forText;

  let y = point * heading;
  return rows.flatMap((panels, index) => {
    const height = (forPictures * shares[index]) / sum(shares);
    const pitch = (size.width - point * (2 * margin - gap)) / panels.length;
    const top = y + point * caption;
    y = top + height + point * spaceBelow[index];
    return panels.map((panel, column) => {
      const card = onPixels(point * margin + column * pitch, top, pitch - point * gap, height);
      const area = panel.aspect ? fitAspect(card, panel.aspect) : card;
      const picture = panel.picture({ width: area.width, height: area.height, point });
      return { panel, picture, card, area };
    });
  });
}
