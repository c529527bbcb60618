import { triangle } from '../../../app/demos/triangle.ts';
import { PREMULTIPLIED } from '../../../app/gpu/pipeline.ts';
import { withRenderer } from '../../../app/headless/picture.ts';
import { VK } from '../../../app/native/vulkan.ts';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { composeShot } from '../../../app/project/shot.ts';
import {
  SHOT,
  BLACK,
  RED,
  GREEN,
  BLUE,
  WHITE,
  quad,
  unlit,
  row,
  drawMesh,
  expectColour,
} from './support.ts';

describe('textures', () => {
  /** u runs from 0 to `repeats` across the picture. */
  const sheet = (texture, repeats) => ({
    parts: [
      unlit(quad(-2, 2, 0, { uvs: Float32Array.of(0, 0, 0, 0, repeats, 0, repeats, 0) }), {
        texture,
      }),
    ],
  });

  test.each([
    ['repeat', [RED, BLUE]],
    ['mirror', [BLUE, RED]],
    ['clamp', [BLUE, BLUE]],
  ])('%s past the edge', async (addressU, expected) => {
    const picture = await drawMesh(sheet(row([RED, BLUE], { addressU, magnify: 'nearest' }), 2));
    [33, 62].forEach((x, i) => expectColour(picture, x, 16, expected[i]));
  });

  test('are filtered in linear light', async () => {
    const share = (23.5 - 16) / 32;
    expectColour(await drawMesh(sheet(row([RED, BLUE]), 1)), 23, 16, [1 - share, 0, share]);
  });

  test.each([
    ['linear', [0.25, 0.25, 0.25]],
    ['none', WHITE],
  ])('are minified with mipmaps: %s', async (mipmaps, expected) => {
    // A pixel spans five texels, so the centre of column 0 is on the third.
    const texture = row([BLACK, BLACK, WHITE, BLACK], { mipmaps, minify: 'nearest' });
    expectColour(await drawMesh(sheet(texture, 80)), 0, 16, expected);
  });

  test("obey the stepper's choices", async () => {
    const scene = assembleMesh(sheet(row([RED, BLUE]), 2));
    const choices = {
      filter: VK.FILTER_NEAREST,
      addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
      blend: { ...PREMULTIPLIED, dstColorBlendFactor: VK.BLEND_FACTOR_ONE },
    };
    const [picture] = await withRenderer(scene, SHOT, { validate: true, choices }, (renderer) => {
      renderer.render(composeShot(scene, { ...SHOT, background: [...GREEN, 1] }).view);
      return renderer.capture();
    });
    expectColour(picture, 15, 16, [1, 1, 0]);
    expectColour(picture, 50, 16, GREEN);
  });

  test('the demo triangle reaches past its texture on both sides', () => {
    const { uvs } = triangle().parts[0].geometry;
    expect(Math.min(...uvs)).toBeLessThan(0);
    expect(Math.max(...uvs)).toBeGreaterThan(1);
  });
});
