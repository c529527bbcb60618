import fc from 'fast-check';
import { Grid, ORIENTATIONS, RENDER_ORDERS } from '../../../app/scene/tiles/grid.ts';

const even = (least, most) => fc.integer({ min: least / 2, max: most / 2 }).map((half) => 2 * half);
const grids = fc
  .record({
    orientation: fc.constantFrom(...ORIENTATIONS),
    renderorder: fc.constantFrom(...RENDER_ORDERS),
    height: fc.nat(9),
    tilewidth: even(12, 64),
    tileheight: even(12, 64),
    hexsidelength: even(0, 8),
    staggeraxis: fc.constantFrom('x', 'y'),
    staggerindex: fc.constantFrom('odd', 'even'),
    skewx: fc.integer({ min: -5, max: 5 }),
    skewy: fc.integer({ min: -5, max: 5 }),
  })
  .map((settings) => new Grid(settings));
const index = fc.integer({ min: -1e6, max: 1e6 });
const forAnyCell = (check) => fc.assert(fc.property(grids, index, index, check), { numRuns: 400 });

test('the middle of a cell is in that cell', () =>
  forAnyCell((grid, x, y) => {
    const middle = (axis) =>
      grid.outline.reduce((sum, each) => sum + each[axis], 0) / grid.outline.length;
    const found = grid.cellAt(grid.anchorX(x, y) + middle(0), grid.anchorY(x, y) + middle(1));
    expect([found[0] - x, found[1] - y].map(Math.abs)).toEqual([0, 0]);
  }));

test('a line and a place in it say where a cell is', () =>
  forAnyCell((grid, x, y) => {
    if (!grid.lines) return;
    const { step, pitch, shift } = grid.lines;
    const line = grid.lineOf(x, y);
    const across = pitch * (grid.placeInLine(x, y) + shift * (line & 1));
    expect(grid.anchorX(x, y)).toBe(grid.anchorX(0, 0) + across);
    expect(grid.anchorY(x, y)).toBe(grid.anchorY(0, 0) + step * line);
  }));

test('the cells near a point hold those within reach of it, and few others', () =>
  forAnyCell((grid, x, y) => {
    const point = { x: grid.anchorX(x, y) + 20, y: grid.anchorY(x, y) - 20, width: 0, height: 0 };
    const { left, top, right, bottom } = grid.cellsNear(point, 20, {});
    expect(left <= x && x <= right && top <= y && y <= bottom).toBe(true);
    expect(Math.max(right - left, bottom - top)).toBeLessThan(12);
  }));
