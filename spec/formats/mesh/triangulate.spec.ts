import fc from 'fast-check';
import { cutPolygon } from '../../../app/formats/mesh/triangulate.ts';

const areaOf = (points) =>
  points.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = points[(i + 1) % points.length];
    return sum + (x * nextY - nextX * y) / 2;
  }, 0);

/** A triangle that overlapped another or lay outside would have to be made up by one that is reversed. */
function expectExactCover(points, axis) {
  const positions = points.flatMap((point) => point.toSpliced(axis, 0, 7));
  const areas = [];
  const add = (...corners) => areas.push(areaOf(corners.map((corner) => points[corner])));
  cutPolygon([...points.keys()], positions, add, new Set());
  expect(areas).toHaveLength(points.length - 2);
  expect(areas.reduce((sum, area) => sum + Math.abs(area), 0)).toBeCloseTo(
    Math.abs(areaOf(points)),
  );
  expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(areaOf(points));
}

test('any star, in any plane and of either winding, is covered exactly', () => {
  const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 24 });
  fc.assert(
    fc.property(radii, fc.nat(2), fc.constantFrom(1, -1), (reaches, axis, winding) => {
      const angleOf = (i) => (winding * 2 * Math.PI * i) / reaches.length;
      expectExactCover(
        reaches.map((reach, i) => [reach * Math.cos(angleOf(i)), reach * Math.sin(angleOf(i))]),
        axis,
      );
    }),
    { numRuns: 200 },
  );
});

test.each([
  ['an L with corners in line', '0,0 1,0 2,0 2,1 1,1 1,2 0,2 0,1'],
  ['a comb', '0,0 5,0 5,3 4,3 4,1 3,1 3,3 2,3 2,1 1,1 1,3 0,3'],
  ['a frame with a bridge to its hole', '0,0 3,0 3,3 0,3 0,0 1,1 1,2 2,2 2,1 1,1'],
])('%s is covered exactly, from any first corner', (_, outline) => {
  const points = outline.split(' ').map((point) => point.split(',').map(Number));
  points.forEach((_, first) =>
    expectExactCover([...points.slice(first), ...points.slice(0, first)], 2),
  );
});
