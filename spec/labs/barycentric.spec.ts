import { findLab } from '../../app/labs/labs.ts';
import { closeTo } from '../reference/support.ts';
import { expectNear } from '../support/draw.ts';
import { CARD, isNear, numbersOf, SIZE, valuesOf, withLab } from './support.ts';
import { layOut } from '../../app/labs/frame/layout.ts';
import { pixelOf } from '../../app/labs/frame/pen.ts';

const [MIXED, GAMMA_TWO, SRGB] = [
  [51, 77, 128],
  [114, 140, 180],
  [124, 149, 188],
];

test('weights 0.2, 0.3 and 0.5 give three colours, on the CPU and on the GPU', async () => {
  expect(numbersOf('barycentric')).toMatchObject({
    weights: closeTo([0.2, 0.3, 0.5]),
    inside: true,
    'encoded values mixed': MIXED,
    'gamma 2': GAMMA_TWO,
    sRGB: SRGB,
  });
  await withLab('barycentric', async (show) => {
    const colours = (await show()).slice(3).map((panel) => panel.atMark());
    expectNear(colours.flat(), [MIXED, GAMMA_TWO, SRGB].flat());
  });
});

test('outside the triangle, an edge function is negative', () => {
  const numbers = numbersOf('barycentric', { red: -0.1 });
  expect(numbers.inside).toBe(false);
  expect(numbers['edge functions'].map(Math.sign)).toEqual([-1, 1, 1]);
});

test('at any aspect ratio, rays through centres cover what the rasterizer covers', () =>
  withLab('barycentric', async (show) => {
    for (const grid of [
      { columns: 20, rows: 12 },
      { columns: 5, rows: 11 },
      { columns: 17, rows: 3 },
    ]) {
      // The ring is moved off the panel. Lines cross some cells, so each is read at nine spots.
      const values = { ...grid, red: 2, green: 0 };
      const [corners, centres, rasterizer] = (await show(values)).slice(0, 3).map((panel) =>
        Array.from({ length: grid.columns * grid.rows }, (_, cell) => {
          const [x, y] = [cell % grid.columns, Math.floor(cell / grid.columns)];
          const spot = (dx, dy) => panel.at((x + dx) / grid.columns, (y + dy) / grid.rows);
          const spots = [0.2, 0.5, 0.8].flatMap((dx) => [0.2, 0.5, 0.8].map((dy) => spot(dx, dy)));
          return !spots.some((colour) => isNear(colour, CARD));
        }),
      );
      const numbers = numbersOf('barycentric', values);
      expect(centres).toEqual(rasterizer);
      expect(corners).not.toEqual(rasterizer);
      expect(rasterizer.filter(Boolean)).toHaveLength(numbers['pixels by edge functions']);
      expect(rasterizer.filter(Boolean)).toHaveLength(numbers['pixels by rays']);
    }
  }));

test.each(['barycentric', 'perspective', 'sampler'])('in %s, the ring follows a drag', (name) => {
  const lab = findLab(name);
  const values = valuesOf(name);
  const [x, y] = pixelOf(layOut(lab, values, 0, SIZE)[1].area, [0.3, 0.5]);
  const { area, picture } = layOut(lab, lab.drag(values, x + 0.5, y + 0.5, SIZE), 0, SIZE)[1];
  expect(pixelOf(area, picture.mark)).toEqual([x, y]);
  expect(lab.drag(values, 3, 3, SIZE)).toBe(values);
});
