import { withVulkan } from '../../app/headless/session.ts';
import { SPECIMEN, Stepper } from '../../app/stepper/stepper.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { BACKGROUND, expectedAt } from './support.ts';

/** In the middles of a light square and a dark one, where the filter mixes nothing. */
const PIXELS = [
  [172, 128],
  [188, 128],
];

const faded = (share) => (x, y) =>
  expectedAt(x, y).map((value, k) =>
    k === 3 ? 255 : Math.min(255, share * value + BACKGROUND[k] / 2),
  );

async function make(mistake) {
  const { pictures, messages } = await withVulkan({ validate: true }, (scope, device) =>
    new Stepper(scope, { ...device, ...SPECIMEN }).makeMistake(mistake),
  );
  expect(messages).toEqual([]);
  return pictures;
}

test.each([
  ['winding', () => BACKGROUND, expectedAt],
  ['straight-alpha', faded(1), faded(0.5)],
  ['unorm-texture', (x, y) => expectedAt(x, y, 170 / 255), expectedAt],
])('%s draws what it should, and the layer says nothing', async (mistake, wrongAt, rightAt) => {
  const { wrong, right } = await make(mistake);
  for (const pixel of PIXELS) {
    expectNear(pixelAt(wrong, ...pixel), wrongAt(...pixel), 2);
    expectNear(pixelAt(right, ...pixel), rightAt(...pixel), 2);
  }
});

test('flipped-y stands the triangle on its head', async () => {
  const { wrong, right } = await make('flipped-y');
  for (const [x, y] of PIXELS) {
    expectNear(pixelAt(wrong, x, 239 - y), expectedAt(x, y), 2);
    expectNear(pixelAt(right, x, y), expectedAt(x, y), 2);
  }
});

test('no-depth-test lets the triangle behind cover the one in front', async () => {
  const { wrong, right } = await make('no-depth-test');
  // The second is drawn at 0.7 of the size, from 108,24.
  const [x, y] = [205, 116];
  expectNear(pixelAt(right, x, y), expectedAt(x, y), 2);
  expectNear(
    pixelAt(wrong, x, y),
    expectedAt((x + 0.5 - 108) / 0.7 - 0.5, (y + 0.5 - 24) / 0.7 - 0.5),
    2,
  );
});
