import { findLab } from '../../app/labs/labs.ts';
import { closeTo } from '../reference/support.ts';
import { expectNear } from '../support/draw.ts';
import { CARD, isNear, numbersOf, valuesOf, withLab } from './support.ts';

/** Where a run of matching pixels starts and ends, as shares of the line's length. */
const extentOf = (line, matches) => [
  line.findIndex(matches) / line.length,
  (line.findLastIndex(matches) + 1) / line.length,
];

const isBlue = ([red, , blue]) => blue > red + 50;

describe('projection', () => {
  const CORRECTED = { scaleX: 1, scaleY: 1.3333, slope: -1.111, offset: -1.111, clips: true };

  test("the right scales, and where the learner's constants send the corners", () => {
    expect(numbersOf('projection')).toMatchObject({
      'right scales': closeTo([1, 1.3333], 4),
      'arctangents of the half angles': closeTo([1.5486, 1.5437], 4),
      "learner's corner 1, divided": closeTo([-7.74, -7.72, 23.44], 2),
      "learner's corner 2, divided": closeTo([0.0968, -0.0965, 1.4998], 3.9),
      'after clipping, corner 1': closeTo([-0.5 + 0.9 / 7.9, -2 / 3, 0], 4),
    });
  });

  test('the GPU puts the strip where those numbers say', () =>
    withLab(
      'projection',
      async (show) => {
        const [learners, right, , scalesOnly, depthOnly, unclipped] = await show();
        const expectEnds = (panel, expected) => {
          const ends = extentOf(panel.row(0.5), isBlue).map((share) => 2 * share - 1);
          // Within two pixels, since the dashed outline may hide the last.
          expectNear(ends, expected, 4 / panel.area.width);
        };
        expectEnds(learners, [-1, 0.0968]);
        expectEnds(right, [-0.3861, 0.0625]);
        expectEnds(scalesOnly, [-0.3861 * 1.548, 0.0968]);
        expectEnds(unclipped, [-1, 0.0625]);
        expect(depthOnly.row(0.5).some(isBlue)).toBe(false);

        // The learner's lower edge runs from (-7.74, -7.72) to (0.0968, -0.0965).
        const lowerEdgeAt = (x) => -0.0965 + ((x - 0.0968) * (7.72 - 0.0965)) / (7.74 + 0.0968);
        const [, bottom] = extentOf(learners.column(0.2), isBlue);
        expectNear([1 - 2 * bottom], [lowerEdgeAt(-0.6)], 3 / learners.area.height);
        // With the right scales, the strip crosses x = -0.5 at this depth.
        const [, rightBottom] = extentOf(unclipped.column(0.25), isBlue);
        const depth = 4.05 / (1 + 7.9 * 0.5);
        expectNear([2 * rightBottom - 1], [(0.5 * 1.3333) / depth], 3 / unclipped.area.height);

        expectEnds((await show(CORRECTED))[0], [-0.3861, 0.0625]);
      },
      { width: 1440, height: 870 },
    ));

  test("the learner's version is judged right once its constants are", () => {
    const verdictOf = (changes) =>
      findLab('projection').panels(valuesOf('projection', changes), 0)[0][0].verdict;
    expect([{}, { ...CORRECTED, clips: false }, CORRECTED].map(verdictOf)).toEqual([
      'wrong',
      'wrong',
      'right',
    ]);
  });
});

describe('precision', () => {
  const isAmber = ([red, , blue]) => red > blue;
  const isCrack = (colour) => isNear(colour, [0x14, 0x16, 0x1a]);
  const TIDY = { sharedEdges: true, uvInset: true };

  /** Of the tiles' edges, in millimetres from the panel's middle. The view is eight tiles wide. */
  function edgesOf(panel, tile) {
    const line = panel.row(0.4);
    const edges = line.flatMap((colour, x) => (x > 0 && !isNear(colour, line[x - 1]) ? [x] : []));
    return edges.map((x) => (x / line.length - 0.5) * 8 * tile);
  }

  test.each([
    [1, 0.0625, 0.4],
    [64, 4, 25.4],
  ])(
    'at %d km a float32 steps by %d mm, and the GPU draws on those steps',
    async (km, step, tile) => {
      expect(numbersOf('precision', { km })['float32 step']).toBe(step);
      await withLab('precision', async (show) => {
        const [yours, cured] = await show({ ...TIDY, km, tile });
        const inSteps = edgesOf(yours, tile).map((edge) => edge / step);
        expectNear(inSteps, inSteps.map(Math.round), 0.07);
        expect(new Set(inSteps.map((each) => Math.abs(Math.round(each) % 2))).size).toBe(2);

        const inTiles = edgesOf(cured, tile).map((edge) => edge / tile + 0.06);
        expectNear(inTiles, [-3, -2, -1, 0, 1, 2, 3, 4], 0.011);
      });
    },
  );

  test('each cure mends its own fault', () =>
    withLab('precision', async (show) => {
      const faultsWith = async (cure) => {
        const [tiles, , planes] = await show(cure);
        const hidden = [0.3, 0.4, 0.5].flatMap((y) => planes.row(y).slice(100, -100));
        return {
          cracks: tiles.row(0.4).some(isCrack),
          bleeds: tiles.row(0.4).some(([red]) => red > 0x7a + 9),
          fights: !hidden.every(isAmber),
        };
      };
      const all = { cracks: true, bleeds: true, fights: true };
      expect(await faultsWith({})).toEqual(all);
      expect(await faultsWith({ sharedEdges: true })).toEqual({ ...all, cracks: false });
      expect(await faultsWith({ uvInset: true })).toEqual({ ...all, bleeds: false });
      expect(await faultsWith({ reversedZ: true })).toEqual({ ...all, fights: false });

      const edgesWith = async (cure, seconds) =>
        edgesOf((await show({ ...TIDY, ...cure }, seconds))[0], 25.4);
      const unevenness = async (cure) => {
        const edges = await edgesWith(cure, 0);
        return Math.max(...edges.slice(1).map((edge, i) => Math.abs(edge - edges[i] - 25.4)));
      };
      expect(await unevenness({ cameraRelative: true })).toBeGreaterThan(2);
      expect(await unevenness({ chunks: true })).toBeLessThan(0.5);

      // In half a second the eye moves 2.4 mm back, from 1.5 mm to -0.9 mm: less than one step.
      const middleEdge = async (cure, seconds) =>
        (await edgesWith(cure, seconds)).find((edge) => Math.abs(edge) < 10);
      const shift = async (cure) => (await middleEdge(cure, -0.5)) - (await middleEdge(cure, 0));
      expect(await shift({ chunks: true })).toBe(0);
      expectNear([await shift({ cameraRelative: true })], [2.4], 0.5);
    }));
});

describe('skinning', () => {
  test('a twisted joint keeps the cosine of half the twist, unless rotations are blended', () =>
    withLab('skinning', async (show) => {
      for (const [twist, kept] of [
        [120, 0.5],
        [150, 0.2588],
      ]) {
        const radii = Object.values(numbersOf('skinning', { twist })).slice(0, 2);
        expect(radii).toEqual(closeTo([kept, 1], 4));
        const [atRest, ...twisted] = (await show({ twist })).slice(0, 3).map((panel) => {
          const [top, bottom] = extentOf(panel.column(0.5), (colour) => !isNear(colour, CARD));
          return bottom - top;
        });
        expectNear(twisted, [kept * atRest, atRest], 0.02);
      }
    }));

  test('half a turn flattens the joint, however it is bent', () => {
    const [radius] = Object.values(numbersOf('skinning', { twist: 180, bend: 90 }));
    expect(radius).toBeCloseTo(0, 6);
  });

  test('only the inverse transpose lights a squashed ball as its shape asks', async () => {
    const angles = Object.values(numbersOf('skinning', { squash: 0.5 })).slice(2);
    expect(angles).toEqual(closeTo([53.13, 90], 2));
    await withLab('skinning', async (show) => {
      const panels = (await show({ squash: 0.5 })).slice(3);
      const { width, height } = panels[0].area;
      const unitsAPixel = Math.max((2 * 1.35) / width, (2 * 0.8) / height);
      const row = Math.floor(0.62 * height);
      const y = (height / 2 - row - 0.5) * unitsAPixel;
      const z = Math.sqrt(1 - (2 * y) ** 2);
      const blueFor = (normalY) => {
        const length = Math.hypot(normalY, z);
        const key = Math.max((0.8 * normalY + 0.6 * z) / length, 0);
        const light = 0.93 * (0.1 + 0.7 * key + (0.25 * z) / length);
        return 255 * (1.055 * light ** (1 / 2.4) - 0.055);
      };
      const blues = panels.map((panel) => panel.at(0.5, (row + 0.5) / height)[2]);
      expectNear(blues, [blueFor(y), blueFor(4 * y)], 1.5);
    });
  });
});

describe('easing', () => {
  test("the camera's curves are cubic out and cubic in-out", () => {
    const at = (form) => numbersOf('easing', { form, t: 0.25 });
    expect(at('in-out')).toMatchObject({
      'share of the way': 1 / 16,
      'the camera, travelling': 1 / 16,
    });
    expect(at('out')).toMatchObject({
      'share of the way': 37 / 64,
      'the camera, following': 37 / 64,
    });
  });

  test('the balls are where their curves put them, and move with time unless they are held', () =>
    withLab('easing', async (show) => {
      const waysAt = async (changes, seconds) =>
        (await show({ t: 0.25, ...changes }, seconds)).slice(0, 2).map((panel) => {
          const [from, to] = extentOf(panel.row(0.42), (colour) => !isNear(colour, CARD));
          return ((from + to) / 2 - 0.1) / 0.8;
        });
      expectNear(await waysAt({}, 0), [0.25, 1 / 16], 0.003);
      expectNear(await waysAt({}, 1), [0.75, 15 / 16], 0.003);
      expectNear(
        await waysAt({ plays: false, family: 'quad', form: 'out' }, 1),
        [0.25, 7 / 16],
        0.003,
      );
    }));
});
