import { seededRandom } from '../../app/core/random.ts';
import { colouringOf, HEIGHT_RAMP, pointColour, pointStyleOf } from '../../app/scene/points.ts';
import { estimateSpacing } from '../../app/scene/spacing.ts';
import { expectClose } from '../support/formats.ts';

test.each([2000, 200_000])(
  'the spacing of %d points scattered on a plane follows their density',
  (count) => {
    const random = seededRandom(count);
    const positions = new Float32Array(3 * count).map((_, i) => (i % 3 === 2 ? 7 : 100 * random()));
    const ratio = estimateSpacing(positions) / (100 / Math.sqrt(count));
    expect(Math.abs(ratio - 1)).toBeLessThan(0.12);
  },
);

test('heights span the ramp from bottom to top, whatever a stray does', () => {
  const heights = [...Array.from({ length: 300 }, (_, i) => i % 3), 1e6];
  const scene = {
    count: 301,
    up: [0, -1, 0],
    positions: Float32Array.from(heights.flatMap((height, x) => [x, -height, 0])),
  };
  const colours = [0, 1, 2].flatMap((point) =>
    pointColour(scene, pointStyleOf(scene), 'rgb', point),
  );
  expectClose(
    colours,
    [0, 2, 4].flatMap((stop) => HEIGHT_RAMP[stop]),
  );
  expect(colouringOf(scene, 'intensity')).toBe('height');
});
