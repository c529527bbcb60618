// A click on the picture: the GPU's pixel beside the reference's, and what made it.
import { cssColour, type Bitmap } from '../../core/colour.ts';
import { pixelAt } from '../../core/difference.ts';
import { clamp } from '../../core/geometry.ts';
import { counted } from '../../core/text.ts';
import { explainPixel, wordDifference } from '../../project/reference.ts';
import { wordContribution, wordSamples } from '../../reference/wording.ts';
import { buttons, facts, fold, hint, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';

const MAGNIFIED = { columns: 19, rows: 9 };

export interface Probe {
  readonly x: number;
  readonly y: number;
  readonly widgets: Widgets;
}

function neighbourhood(picture: Bitmap, x: number, y: number): string[][] {
  const { columns, rows } = MAGNIFIED;
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const atX = clamp(x + column - (columns >> 1), 0, picture.width - 1);
      const [red, green, blue, alpha] = pixelAt(
        picture,
        atX,
        clamp(y + row - (rows >> 1), 0, picture.height - 1),
      );
      return cssColour([red / 255, green / 255, blue / 255, alpha / 255]);
    }),
  );
}

export function probePixel(
  document: Document,
  picture: Bitmap,
  { x, y, position }: { x: number; y: number; position?: string },
  close: () => void,
): Probe {
  const gpu = pixelAt(picture, x, y);
  const view = { ...document.viewAt(picture), mode: 'colour' } as const;
  const { colour, samples, contributions } = explainPixel(document.scene, picture, view, x, y);
  const firstSeen = contributions.findIndex((each) => wordContribution(each).swatch[3] > 0);
  const widgets = [
    { kind: 'magnifier', colours: neighbourhood(picture, x, y) } as const,
    facts([
      ['Pixel', `${x}, ${y}`],
      ['GPU', gpu.join(', ')],
      ['Reference', colour.join(', ')],
      ['Difference', wordDifference(gpu, colour, document.scene, document.view)],
      ...wordSamples(samples),
      ...(position ? [['Position', position] as const] : []),
    ]),
    buttons({ label: 'Close the probe', onPress: close }),
    hint(
      contributions.length
        ? `${counted(contributions.length, 'contribution')}, front to back`
        : 'Nothing covers it: it shows the background.',
    ),
    contributions.map((contribution, index) => {
      const { title, rows, swatch } = wordContribution(contribution);
      const detail =
        contribution.kind === 'splat' ? `${(100 * contribution.weight).toFixed(1)}%` : '';
      const dot = cssColour([swatch[0], swatch[1], swatch[2], 1]);
      return fold(
        { label: title, id: `contribution ${index}`, detail, dot },
        index === firstSeen,
        () => [facts(rows)],
      );
    }),
  ];
  return { x, y, widgets };
}
