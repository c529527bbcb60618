import { drawPicture } from '../../app/headless/picture.ts';
import { colourSeen } from '../../app/reference/harmonics.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { allocateSplats } from '../../app/scene/splats.ts';
import { pixelAt, psnr } from '../support/draw.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';
import { agreement, expectProbeToMatchPicture, explain, HEAD_ON, reference } from './support.ts';

const [RED, GREEN] = [
  [1, 0, 0],
  [0, 1, 0],
];
const indicesAt = (scene, options = {}, x = 20) =>
  explain(scene, { ...HEAD_ON, ...options }, x, 20).contributions.map(({ index }) => index);

describe('the splat model', () => {
  // At z = 4.1 a unit is 5 pixels, so this splat's variance is 4 pixels squared.
  const ball = splatsOf([{ at: [0, 0, 4.1], scale: [0.4, 0.4, 0.4], opacity: 0.8 }]);
  const alphaAt = (x, options = {}, scene = ball) =>
    explain(scene, { ...HEAD_ON, ...options }, x, 20).contributions[0]?.alpha;

  test('a footprint is the projected Gaussian, widened by 0.3, out to an alpha of 1/255', () => {
    for (const offset of [0, 3, 6])
      expect(alphaAt(20 + offset)).toBeCloseTo(0.8 * Math.exp(-(offset ** 2) / (2 * 4.3)), 6);
    expect(alphaAt(27)).toBeUndefined();
  });

  test("the compensated filter dims by as much as it spreads, and obeys the file's flag", () => {
    const flagged = { ...ball, antialiasVariance: 1 };
    expect(alphaAt(20, { antialias: 4 })).toBeCloseTo(0.4, 6);
    expect(alphaAt(20, {}, flagged)).toBeCloseTo(0.64, 6);
    expect(alphaAt(20, { antialias: 'off' }, flagged)).toBeCloseTo(0.8, 6);
  });

  test('splats are blended and listed front to back, with the light that each leaves', () => {
    const scene = splatsOf([
      { at: [0, 0, 3], colour: GREEN, opacity: 0.5 },
      { at: [0, 0, 2], colour: RED, opacity: 0.25 },
    ]);
    expect(explain(scene, { ...HEAD_ON, background: [0, 0, 1, 1] }, 20, 20)).toMatchObject({
      colour: [64, 96, 96, 255],
      contributions: [
        { index: 1, depth: 2, alpha: 0.25, weight: 0.25, lightLeft: 0.75 },
        { index: 0, depth: 3, alpha: 0.5, weight: 0.375, lightLeft: 0.375 },
      ],
    });
    const clear = explain(scene, { ...HEAD_ON, background: [0, 0, 0, 0] }, 20, 20);
    expect(clear.colour).toEqual([102, 153, 0, 159]);
  });

  test('alpha is capped at 0.99, and a pixel ends before its light falls below 0.0001', () => {
    const opacities = [1, 0.9, 0.95, 0.1];
    const scene = splatsOf(opacities.map((opacity, i) => ({ at: [0, 0, 2 + i], opacity })));
    expect(alphaAt(20, {}, scene)).toBe(0.99);
    expect(indicesAt(scene)).toEqual([0, 1]);
  });

  test('glTF sorts by distance, and all others by depth', () => {
    const wide = { scale: [2, 2, 2], opacity: 0.5 };
    const scene = splatsOf([
      { ...wide, at: [2, 0, 3] },
      { ...wide, at: [0, 0, 3.2] },
    ]);
    expect(indicesAt(scene)).toEqual([0, 1]);
    expect(indicesAt({ ...scene, sortsByDistance: true })).toEqual([1, 0]);
  });

  test('linear splats are blended as light, and encoded afterwards', () => {
    const scene = { ...splatsOf([{ at: [0, 0, 2], opacity: 0.5 }]), isLinear: true };
    expect(pixelAt(reference(scene, HEAD_ON), 20, 20)).toEqual([188, 188, 188, 255]);
  });

  test.each([
    [{ near: 2.5 }, [1, 2]],
    [{ cut: { minOpacity: 0.3 } }, [0, 2]],
    [{ cut: { maxSize: 0.2 } }, [0, 1]],
    [{ cut: { crop: { min: [-1, -1, 2.5], max: [1, 1, 3.5] } } }, [1]],
  ])('%j keeps the splats %j', (options, kept) => {
    const scene = splatsOf([
      { at: [0, 0, 2], opacity: 0.5 },
      { at: [0, 0, 3], opacity: 0.2 },
      { at: [0, 0, 4], opacity: 0.5, scale: [0.1, 0.3, 0.1] },
    ]);
    expect(indicesAt(scene, options)).toEqual(kept);
  });

  test('the sixteen harmonics are orthonormal over the sphere', () => {
    const scene = allocateSplats(16, 3);
    for (let k = 0; k < 16; k++) scene.harmonics[3 * (16 * k + k)] = 0.25;
    const count = 2000;
    const samples = Array.from({ length: count }, (_, i) => {
      const z = (2 * i + 1) / count - 1;
      const [radius, angle] = [Math.sqrt(1 - z * z), i * Math.PI * (3 - Math.sqrt(5))];
      const direction = [radius * Math.cos(angle), radius * Math.sin(angle), z];
      return Array.from(
        { length: 16 },
        (_, k) => 4 * (colourSeen(scene, k, direction, 3, [0, 0, 0])[0] - 0.5),
      );
    });
    for (let a = 0; a < 16; a++) {
      for (let b = 0; b <= a; b++) {
        const sum = samples.reduce((total, values) => total + values[a] * values[b], 0);
        expect((4 * Math.PI * sum) / count).toBeCloseTo(Number(a === b), 2);
      }
    }
  });

  test('only colour has a reference', () => {
    expect(() => reference(ball, { ...HEAD_ON, mode: 'depth' })).toThrow(/colour only/);
  });
});

describe('random splats', () => {
  const scene = randomSplats(600, { degree: 3, size: 0.2 });
  const shot = { size: { width: 96, height: 64 }, eye: [0.4, -0.6, -1.9], target: [0, 0, 0] };

  test('a probed pixel is that of the whole picture', () => expectProbeToMatchPicture(scene, shot));

  describe.each(['blend', 'tiles'])("the GPU's %s path", (splatPath) => {
    test.each([{}, { antialias: 0.1, shDegree: 1, background: [0, 0, 0, 0] }])(
      'agrees, with %j',
      async (options) => {
        expect(await agreement(scene, { ...shot, ...options, splatPath })).toBeGreaterThan(58);
      },
    );

    test("agrees through a headset's off-centre eye", async () => {
      const { size, view } = composeShot(scene, shot);
      const slopes = { left: -0.1, right: 0.5, top: -0.4, bottom: 0.1 };
      const offCentre = { ...view, cameras: [{ ...view.cameras[0], slopes }] };
      const drawn = await drawPicture(
        scene,
        { size, view: offCentre },
        { validate: true, splatPath },
      );
      expect(psnr(drawn, drawReference(scene, size, offCentre))).toBeGreaterThan(58);
    });
  });
});
