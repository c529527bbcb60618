import fc from 'fast-check';
import { BLEND_FACTORS, BLEND_OPERATIONS } from '../../app/reference/blend.ts';
import { expectNear } from '../support/draw.ts';
import { numbersOf, withLab } from './support.ts';

describe('perspective', () => {
  const EQUAL = { leftW: 3, rightW: 3 };

  test('midway between w = 1 and w = 2, u is 1/3 and not 1/2; with equal w they agree', async () => {
    const uOf = (changes) =>
      ['affine u', 'correct u'].map((k) => numbersOf('perspective', changes)[k]);
    expect(uOf({})).toEqual([0.5, expect.closeTo(1 / 3, 9)]);
    expect(uOf(EQUAL)).toEqual([0.5, 0.5]);
    await withLab('perspective', async (show) => {
      const greys = async (changes) => (await show(changes)).slice(2).map((p) => p.atMark()[0]);
      expectNear(await greys({}), [255 / 2, 255 / 3]);
      expectNear(await greys(EQUAL), [255 / 2, 255 / 2]);
    });
  });

  test('the checker has the chosen colours, and changes square at u = 1/2', () =>
    withLab('perspective', async (show) => {
      const [affine, correct] = await show({ squares: 2, first: '#c81e00', second: '#0064fa' });
      const [first, second] = [
        [200, 30, 0],
        [0, 100, 250],
      ];
      // That is halfway across the affine wall, and two thirds of the way across the correct one.
      const acrossAt = (panel) => [0.47, 0.53, 0.62, 0.68].flatMap((x) => panel.at(x, 0.35));
      expectNear(acrossAt(affine), [first, second, second, second].flat());
      expectNear(acrossAt(correct), [first, first, first, second].flat());
    }));
});

describe('sampler', () => {
  const COLUMNS = [
    [0x3d, 0x6f, 0xe0],
    [0xff, 0xb4, 0x54],
  ];
  const barOf = (panel) => panel.at(0.5, 0.95);

  test('at u = 1 on two columns, nearest gives column 1 clamped and column 0 repeated', async () => {
    expect(numbersOf('sampler')).toMatchObject({
      'clamp, nearest: reads': [1],
      'repeat, nearest: reads': [0],
      'repeat, linear: reads': [1, 0],
    });
    await withLab('sampler', async (show) => {
      const bars = (await show()).slice(0, 4).map(barOf);
      expectNear(bars.flat(), [COLUMNS[1], COLUMNS[0], COLUMNS[1], [0, 0, 0]].flat());
    });
  });

  test("all eight of the GPU's samplers agree with the reference's, anywhere", () =>
    withLab('sampler', async (show) => {
      // In 64ths, which a GPU's filter weights hold exactly.
      const coordinate = fc.integer({ min: -64, max: 128 }).map((value) => value / 64);
      const texture = fc.constantFrom('2x2', 'letter');
      const settings = fc.record({ u: coordinate, v: coordinate, texture });
      for (const values of fc.sample(settings, 12)) {
        const numbers = numbersOf('sampler', values);
        for (const panel of await show(values))
          expectNear(barOf(panel), numbers[`${panel.caption.split(':')[0]}: colour`]);
      }
    }));
});

describe('blending', () => {
  const RED_ON_GREEN = { colour: '#ff0000', background: '#00ff00' };

  test('half red over green: multiplied once, never and twice, and blended as encoded', async () => {
    const once = [188, 187, 0];
    const expected = [once, once, once, [255, 187, 0], [137, 187, 0], [128, 127, 0]];
    expect(Object.values(numbersOf('blending', RED_ON_GREEN)).slice(0, 6)).toEqual(expected);
    await withLab('blending', async (show) => {
      const middles = (await show(RED_ON_GREEN)).slice(0, 6).flatMap((panel) => panel.atMark());
      expectNear(middles, expected.flat());
    });
  });

  test('white on white has a dark rim, unless the texture is premultiplied', () =>
    withLab('blending', async (show) => {
      const panels = await show({ colour: '#ffffff', background: '#ffffff' });
      const darkest = panels.slice(0, 3).map((panel) => Math.min(...panel.row(0.4).flat()));
      // Where the filter takes half of a clear texel: 1/2 x 1/2 + 1/2 of the light.
      expectNear(darkest, [225, 225, 255]);
      const rims = Object.values(
        numbersOf('blending', { colour: '#ffffff', background: '#ffffff' }),
      ).slice(-3);
      expectNear(
        rims.map(([red]) => red),
        darkest,
      );
    }));

  test('every factor, on either side, and every operation does what the reference says', () =>
    withLab('blending', async (show) => {
      const [factors, operations] = [BLEND_FACTORS, BLEND_OPERATIONS].map(Object.keys);
      const states = [
        ...factors.map((source, i) => ({ source, destination: factors.at(i - 4) })),
        ...operations.map((operation) => ({ operation, source: 'ONE' })),
      ];
      for (const [i, state] of states.entries()) {
        const values = {
          ...state,
          colour: '#c85a8c',
          background: '#5aa078',
          backgroundAlpha: 0.8,
          opacity: 0.7,
          space: i % 2 ? 'linear' : 'encoded',
          premultiplied: ['texture', 'shader', 'neither'][i % 3],
        };
        expectNear((await show(values))[6].atMark(), numbersOf('blending', values).yours);
      }
    }));
});
