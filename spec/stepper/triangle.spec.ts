// What the sixteen stages put on a real screen, against the mathematics of that triangle.
import { setTimeout } from 'node:timers/promises';
import { withVulkan } from '../../app/headless/session.ts';
import { VK } from '../../app/native/vulkan.ts';
import { Display } from '../../app/native/window.ts';
import { loaderFor } from '../../app/project/loader.ts';
import { Stepper } from '../../app/stepper/stepper.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { splatsOf } from '../support/splats.ts';
import { insideOf, startDesktop, until } from '../support/window.js';
import { BACKGROUND, expectedAt, INSIDE } from './support.ts';

let desktop;
beforeAll(async () => (desktop = await startDesktop()));
afterAll(() => desktop.stop());

const size = { width: 360, height: 240 };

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

test.each([
  ['UNORM', false],
  ['SRGB', false],
  ['UNORM', true],
])('the triangle is right in an image that is %s (classic: %s)', async (kind, usesRenderPass) => {
  const surfaceFormat = VK[`FORMAT_B8G8R8A8_${kind}`];
  const picture = await shownBy({ surfaceFormat, usesRenderPass, filter: VK.FILTER_NEAREST });
  for (const pixel of INSIDE) expectNear(pixelAt(picture, ...pixel), expectedAt(...pixel), 2);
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
