import { keepPointsInPlace, keepSplatsInPlace, keepsSplat } from '../../app/scene/cut.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const scene = {
  ...splatsOf([
    { at: [0.1, 0, 0], opacity: 0.7 },
    { at: [2, 0, 0], opacity: 0.2 },
    { at: [0, 0, -1], scale: [0.1, 3, 0.1] },
  ]),
  origin: [1000, 0, 0],
};

test.each([
  [{}, [0, 1, 2]],
  [{ crop: { min: [1000.1, -1, -1], max: [1002, 1, 1] } }, [0, 1]],
  [{ minOpacity: 0.7 }, [0, 2]],
  [{ maxSize: 0.1 }, [0, 1]],
])('the cut %j keeps %j, bounds included', (cut, kept) => {
  expect([0, 1, 2].filter(keepsSplat(scene, { cut }))).toEqual(kept);
});

test('kept splats close up, with their lower bands', async () => {
  const original = randomSplats(4, { degree: 2 });
  const kept = await keepSplatsInPlace(
    randomSplats(4, { degree: 2 }),
    (index) => index !== 1,
    {},
    1,
  );
  const picked = (name, stride, width = stride) =>
    [0, 2, 3].flatMap((i) => [...original[name].subarray(i * stride, i * stride + width)]);
  expect([kept.count, kept.shDegree]).toEqual([3, 1]);
  expect([...kept.harmonics]).toEqual(picked('harmonics', 27, 12));
  expect([...kept.rotations, ...kept.opacities]).toEqual([
    ...picked('rotations', 4),
    ...picked('opacities', 1),
  ]);
});

test('kept points close up', async () => {
  const values = [1, 2, 3, 4, 5, 6];
  const cloud = {
    count: 2,
    positions: Float32Array.from(values),
    colours: Uint8Array.from(values),
    intensities: Float32Array.of(7, 8),
  };
  const { positions, colours, intensities } = await keepPointsInPlace(
    cloud,
    (index) => index === 1,
  );
  expect([...positions, ...colours, ...intensities]).toEqual([4, 5, 6, 4, 5, 6, 8]);
});
