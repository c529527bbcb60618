// What the sixteen stages put on a real screen, against the mathematics of that triangle.
import { setTimeout } from 'node:timers/promises';
import { linearToSrgb, srgbToLinear } from '../../app/core/colour.ts';
import { withVulkan } from '../../app/headless/session.ts';
import { VK } from '../../app/native/vulkan.ts';
import { Display } from '../../app/native/window.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { Stepper } from '../../app/stepper/stepper.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { splatsOf } from '../support/splats.ts';
import { insideOf, startDesktop, until } from '../support/window.js';

let desktop;
beforeAll(async () => (desktop = await startDesktop()));
afterAll(() => desktop.stop());

const size = { width: 360, height: 240 };
const BACKGROUND = [61, 71, 92, 255];

const shownBy = (choices, scene) =>
  withVulkan({ validate: true }, async (scope, device) => {
    const display = new Display(scope);
    const request = { ...device, display, size, title: 'specimen', choices };
    const stepper = new Stepper(scope, request, scene && { scene, loader: loaderFor(scene) });
    await stepper.goTo(16);
    const search = () => desktop.run('xdotool', 'search', '--onlyvisible', '--name', 'specimen');
    const area = await insideOf(desktop, (await until(() => search().catch(() => ''))).trim());
    return until(async () => {
      display.pumpEvents(0);
      await stepper.tend(Boolean, Boolean);
      await setTimeout(50);
      const picture = desktop.screenshot(area);
      return Math.abs(pixelAt(picture, 359, 239)[2] - BACKGROUND[2]) <= 1 && picture;
    });
  });

/** The camera is 2.4 away, and sees half as far up as ahead. */
function expectedAt(column, row) {
  const [x, y] = [(column + 0.5 - 180) / 100, (120 - row - 0.5) / 100];
  const red = (y + 0.866) / 1.732;
  const [green, blue] = [(1 - red - x) / 2, (1 - red + x) / 2];
  const [u, v] = [0.5 * red - 0.25 * green + 1.25 * blue, -0.05 * red + 1.25 * (green + blue)];
  const shade = (Math.floor(8 * u) + Math.floor(8 * v)) & 1 ? srgbToLinear(170 / 255) : 1;
  return [...[red, green, blue].map((share) => 255 * linearToSrgb(share * shade)), 255];
}

test.each(['UNORM', 'SRGB'])('the triangle is right in an image that is %s', async (kind) => {
  const surfaceFormat = VK[`FORMAT_B8G8R8A8_${kind}`];
  const picture = await shownBy({ surfaceFormat, filter: VK.FILTER_NEAREST });
  for (const pixel of [
    [184, 70],
    [130, 180],
    [240, 190],
    [172, 130],
    [190, 130],
  ])
    expectNear(pixelAt(picture, ...pixel), expectedAt(...pixel), 2);
  expectNear(pixelAt(picture, 100, 60), BACKGROUND);
});

test("layers lie side by side, and a file's scene takes the triangle's place", async () => {
  const ball = splatsOf([{ at: [0, 0, 0], colour: [1, 1, 0], opacity: 1, scale: [1, 1, 1] }]);
  const [triangles, balls] = [await shownBy({ layers: 2 }), await shownBy({ layers: 2 }, ball)];
  for (const x of [90, 270]) {
    expect(pixelAt(triangles, x, 70)[0]).toBeGreaterThan(140);
    expect(Math.min(...pixelAt(balls, x, 120).slice(0, 2))).toBeGreaterThan(220);
  }
  expectNear(pixelAt(triangles, 180, 120), BACKGROUND);
});
