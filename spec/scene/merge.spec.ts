import { combineScenes } from '../../app/scene/group.ts';
import { mergeSplats } from '../../app/scene/merge.ts';
import { baseColourOf } from '../../app/scene/splats.ts';
import {
  changeOfAxes,
  levellingAngles,
  transformOf,
  transformPoint,
} from '../../app/scene/transform.ts';
import { expectClose, worldPositions } from '../support/formats.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

test("scenes join in the first one's axes and origin, at the highest degree", () => {
  const first = { ...splatsOf([{ at: [1, 2, 3] }]), origin: [4e6, 0, 0], antialiasVariance: 0.1 };
  const makeSecond = () => ({
    ...randomSplats(1, { degree: 1 }),
    axes: 'RUB',
    origin: [4e6, 5, 0],
  });
  const second = makeSecond();
  const merged = mergeSplats([first, second]);

  expect(merged).toMatchObject({
    count: 2,
    shDegree: 1,
    axes: 'RDF',
    origin: [4e6, 0, 0],
    antialiasVariance: 0.1,
  });
  const [x, y, z] = worldPositions(second);
  expectClose(worldPositions(merged), [4e6 + 1, 2, 3, x, -y, -z]);
  const flipped = second.harmonics.map((value, i) => (i >= 3 && i < 9 ? -value : value));
  expectClose(merged.harmonics, [...first.harmonics, ...Array(9).fill(0), ...flipped]);
  expect(second).toEqual(makeSecond());
});

test("linear colours are encoded to suit the first scene's", () => {
  const linear = { ...splatsOf([{ at: [0, 0, 0], colour: [0, 0.21404, 1] }]), isLinear: true };
  const { harmonics, isLinear } = mergeSplats([splatsOf([{ at: [0, 0, 0] }]), linear]);
  expect(isLinear).toBeUndefined();
  expectClose(harmonics.map(baseColourOf), [1, 1, 1, 0, 0.5, 1], 1e-4);
});

test('a file that names another axis as up joins the others upright, as levelling would stand it', () => {
  const first = splatsOf([{ at: [0, 0, 0] }]);
  for (const axes of ['RDF', 'RUB', 'LUF', 'RFU']) {
    for (const up of [0, 1, 2].flatMap((k) => [1, -1].map((sign) => [0, 0, 0].with(k, sign)))) {
      const levelled = transformPoint(
        transformOf({ rotate: levellingAngles(up, axes) }),
        [1, 2, 3],
      );
      const joined = combineScenes([first, { ...splatsOf([{ at: [1, 2, 3] }]), axes, up }]);
      expectClose(
        transformPoint(joined.transforms[1], [1, 2, 3]),
        transformPoint(changeOfAxes(axes, 'RDF'), levelled),
      );
    }
  }
});
