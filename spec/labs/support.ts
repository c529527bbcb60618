import { pixelAt } from '../../app/core/difference.ts';
import { defaultView } from '../../app/core/view.ts';
import { withLoaded } from '../../app/headless/session.ts';
import { initialValues } from '../../app/labs/controls.ts';
import { layOut } from '../../app/labs/frame/layout.ts';
import { pixelOf } from '../../app/labs/frame/pen.ts';
import { labLoader } from '../../app/labs/frame/renderer.ts';
import { findLab } from '../../app/labs/labs.ts';

export const SIZE = { width: 960, height: 580 };

export const valuesOf = (name, changes = {}) => ({
  ...initialValues(findLab(name).controls),
  ...changes,
});

/** What the lab computes on the CPU, by label. */
export const numbersOf = (name, changes = {}) =>
  Object.fromEntries(
    findLab(name)
      .numbers(valuesOf(name, changes))
      .map(({ label, value }) => [label, value]),
  );

function panelIn(bitmap, { panel, picture, area }) {
  const rgbAt = (x, y) => pixelAt(bitmap, x, y).slice(0, 3);
  const at = (across, down) => rgbAt(...pixelOf(area, [across, down]));
  const along = (count, pick) => Array.from({ length: count }, (_, i) => pick((i + 0.5) / count));
  return {
    ...panel,
    area,
    at,
    atMark: () => at(...picture.mark),
    row: (down) => along(area.width, (across) => at(across, down)),
    column: (across) => along(area.height, (down) => at(across, down)),
  };
}

/**
 * Loads a lab once, under validation. `work` gets a function that draws it with some values changed,
 * and gives the GPU's pixels panel by panel.
 */
export function withLab(name, work, size = SIZE) {
  const lab = findLab(name);
  let values = valuesOf(name);
  return withLoaded(
    labLoader(lab, () => values),
    { size },
    { validate: true },
    async (renderer) => {
      const show = async (changes = {}, seconds = 0) => {
        values = valuesOf(name, changes);
        renderer.render({ ...defaultView([]), seconds });
        const [bitmap] = renderer.capture();
        return layOut(lab, values, seconds, size).map((placed) => panelIn(bitmap, placed));
      };
      await work(show, renderer);
    },
  );
}

export const isNear = (actual, expected, tolerance = 1) =>
  actual.every((value, k) => Math.abs(value - expected[k]) <= tolerance);

export const CARD = [0x1d, 0x20, 0x27];
