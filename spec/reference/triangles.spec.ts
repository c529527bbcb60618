import fc from 'fast-check';
import { lookAt } from '../../app/core/camera.ts';
import { seededRandom } from '../../app/core/random.ts';
import { barycentric, covers, forEachCovered } from '../../app/reference/edges.ts';
import { Lens } from '../../app/reference/lens.ts';
import { castRay, meetPlane } from '../../app/reference/rays.ts';
import { clipPolygon, correctForPerspective, rasterize } from '../../app/reference/triangles.ts';
import { closeTo, HEAD_ON } from './support.ts';

const WINDOW = { x: 0, y: 0, width: 24, height: 16 };
const pairs = (...values) => values.flatMap((x, i) => (i % 2 ? [] : [[x, values[i + 1]]]));

function coveredBy(corners) {
  const pixels = [];
  forEachCovered(corners, WINDOW, (x, y) => pixels.push(`${x},${y}`));
  return pixels;
}

test('weights are the shares of the area, whichever way the corners run', () => {
  expect(barycentric(pairs(0, 0, 10, 0, 0, 10), 3, 5)).toEqual(closeTo([0.2, 0.3, 0.5]));
  expect(barycentric(pairs(0, 0, 0, 10, 10, 0), 3, 5)).toEqual(closeTo([0.2, 0.5, 0.3]));
});

test('a centre on a top or left edge is covered, and one on any other edge is not', () => {
  const upperLeft = pairs(0.5, 0.5, 2.5, 0.5, 0.5, 2.5);
  expect(coveredBy(upperLeft)).toEqual(['0,0', '1,0', '0,1']);
  expect(coveredBy(upperLeft.toReversed())).toEqual(['0,0', '1,0', '0,1']);
  expect(coveredBy(pairs(2.5, 0.5, 2.5, 2.5, 0.5, 2.5))).toEqual(['1,1']);
});

test('a triangle with no area covers nothing', () => {
  expect(coveredBy(pairs(0.5, 0.5, 2.5, 2.5, 4.5, 4.5))).toEqual([]);
  expect(covers(pairs(0, 0, 9, NaN, 0, 9), 1, 1)).toBe(false);
});

test('a fan covers every pixel exactly once, even where its edges cross centres', () => {
  const rim = pairs(-1.5, -1.5, 12.5, -1.5, 25.5, -1.5, 25.5, 17.5, -1.5, 17.5, -1.5, 8.5);
  const coordinate = (most) => fc.integer({ min: 0, max: 2 * most }).map((halves) => halves / 2);
  fc.assert(
    fc.property(coordinate(24), coordinate(16), fc.constantFrom(0, 1 / 3), (x, y, shift) => {
      const hub = [x + shift, y + shift];
      const all = rim.flatMap((corner, i) => coveredBy([hub, corner, rim[(i + 1) % rim.length]]));
      expect([all.length, new Set(all).size]).toEqual([24 * 16, 24 * 16]);
    }),
  );
});

test('midway between w = 1 and w = 2, the far corner weighs a third', () => {
  expect(correctForPerspective([0.5, 0.5, 0], [1, 2, 1])).toEqual(closeTo([2 / 3, 1 / 3, 0]));
  expect(correctForPerspective([0.2, 0.3, 0.5], [7, 7, 7])).toEqual(closeTo([0.2, 0.3, 0.5]));
});

test('clipping leaves four corners, three or none', () => {
  const triangle = pairs(0, 0, 4, 0, 0, 4);
  expect(clipPolygon(triangle, ([x]) => 1 - x)).toEqual(pairs(0, 0, 1, 0, 1, 3, 0, 4));
  expect(clipPolygon(triangle, ([x]) => x - 1)).toEqual(pairs(1, 0, 4, 0, 1, 3));
  expect(clipPolygon(triangle, ([x]) => x - 5)).toEqual([]);
});

test('edge functions and rays find the same pixels, weights and depths', () => {
  const near = 0.5;
  const lens = new Lens(lookAt(HEAD_ON, WINDOW, near), WINDOW);
  const seen = { whole: 0, clipped: 0 };
  const property = fc.property(fc.integer(), (seed) => {
    const random = seededRandom(seed);
    const corners = [0, 1, 2].map(() => [6 * random() - 3, 6 * random() - 3, 5 * random() - 1.5]);
    const fragments = new Map();
    rasterize(corners, lens, WINDOW, (each) => {
      expect(fragments.has(each.y * WINDOW.width + each.x)).toBe(false);
      fragments.set(each.y * WINDOW.width + each.x, each);
    });

    let worst = 0;
    for (let pixel = 0; pixel < WINDOW.width * WINDOW.height; pixel++) {
      const [x, y] = [pixel % WINDOW.width, Math.floor(pixel / WINDOW.width)];
      const ray = lens.rayThrough(x + 0.5, y + 0.5);
      const isOnEdge = meetPlane(corners, ray).weights.some((weight) => Math.abs(weight) < 1e-9);
      if (isOnEdge) continue;
      const [byRay, byEdges] = [castRay(corners, ray, near), fragments.get(pixel)].map((found) =>
        found ? [...found.weights, found.depth] : [-1, -1, -1, -1],
      );
      worst = Math.max(worst, ...byRay.map((value, k) => Math.abs(value - byEdges[k])));
    }
    expect(worst).toBeLessThan(1e-8);
    seen[corners.some(([, , z]) => z < near) ? 'clipped' : 'whole'] += fragments.size;
  });
  fc.assert(property, { numRuns: 200 });
  expect(Math.min(seen.whole, seen.clipped)).toBeGreaterThan(500);
});
