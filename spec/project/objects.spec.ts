import { project } from '../../app/core/camera.ts';
import { State } from '../../app/core/view.ts';
import { triangle } from '../../app/demos/triangle.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { combineScenes, objectsOf } from '../../app/scene/group.ts';
import { transformInPlace, transformOf } from '../../app/scene/transform.ts';
import { cloudOf } from '../reference/support.ts';
import { draw, maxDifference, psnr } from '../support/draw.ts';
import { randomSplats } from '../support/splats.ts';

const size = { width: 120, height: 90 };
const byReference = (scene, options) =>
  drawReference(scene, size, composeShot(scene, { size, ...options }).view);
const everyNth = (count, n) =>
  Uint8Array.from({ length: count }, (_, i) => (i % n === 0 ? State.DELETED : 0));

const transform = transformOf({ rotate: [20, -35, 50], scale: 1.7, translate: [0.3, -0.2, 0.4] });
const cut = { crop: { min: [-0.8, -9, -9], max: [9, 0.7, 9] }, maxSize: 0.25 };

test('the reference draws a moved object as it draws splats that were moved', async () => {
  const [still, own] = [randomSplats(80), () => randomSplats(80, { seed: 5, degree: 2 })];
  const baked = combineScenes([still, await transformInPlace(own(), transform)]);
  const options = { ...composeShot(baked, { size }).pose, near: 0.01, cut };
  const scene = combineScenes([still, own()]);
  const objects = objectsOf(scene).with(1, { transform });
  const expected = byReference(baked, options);
  expect(maxDifference(byReference(scene, { ...options, objects }), expected)).toBeLessThan(2);
  expect(psnr(byReference(scene, options), expected)).toBeLessThan(25);
});

test.each(['tiles', 'blend'])(
  'by %s, objects follow their transforms, states and switches from frame to frame',
  (splatPath) => {
    const twin = randomSplats(300, { degree: 1 });
    const scene = combineScenes([
      twin,
      twin,
      cloudOf(randomSplats(200, { seed: 3 }).positions),
      triangle(),
    ]);
    const [first, , , mesh] = objectsOf(scene);
    const steps = [
      [first, { transform }, { transform }, mesh],
      [{ ...first, states: everyNth(300, 2) }, { transform }, { transform, isHidden: true }, mesh],
      [
        first,
        { transform, states: everyNth(300, 3) },
        { transform, states: everyNth(200, 2) },
        mesh,
      ],
      [{ ...first, isHidden: true }, { transform }, { transform }, { ...mesh, isHidden: true }],
    ];
    return withRenderer(scene, { size }, { splatPath, validate: true }, (renderer) => {
      let last;
      for (const objects of steps) {
        const { view } = composeShot(scene, { size, objects, cut, pointSize: 3 });
        renderer.render(view);
        const [[picture], expected] = [renderer.capture(), drawReference(scene, size, view)];
        expect(psnr(picture, expected)).toBeGreaterThan(42);
        if (last) expect(psnr(last, expected)).toBeLessThan(35);
        last = expected;
      }
    });
  },
);

test("a mesh takes none of the splats' view modes away, and adds nothing to their overdraw", async () => {
  const splats = randomSplats(100);
  const options = { size, ...composeShot(splats, { size }).pose, near: 0.01 };
  const both = combineScenes([splats, triangle()]);
  const overdraw = { ...options, mode: 'overdraw' };
  expect(maxDifference(await draw(both, overdraw), await draw(splats, overdraw))).toBe(0);
  const centres = { ...options, mode: 'centres' };
  expect(psnr(await draw(both, centres), await draw(splats, centres))).toBeLessThan(35);
});

test('a large mesh and a small scan are both framed, and a hidden file is not', () => {
  const small = randomSplats(500);
  const large = triangle();
  large.positions.forEach((value, at) => (large.positions[at] = 100 * value));
  const scene = combineScenes([large, small]);
  const { view } = composeShot(scene, { size });
  for (let at = 0; at < large.positions.length; at += 3) {
    const [x, y] = project(view.cameras[0], size, [...large.positions.subarray(at, at + 3)]);
    expect([x > 0 && x < size.width, y > 0 && y < size.height]).toEqual([true, true]);
  }
  const objects = objectsOf(scene).with(0, { ...view.objects[0], isHidden: true });
  expect(composeShot(scene, { size, objects }).subject.radius).toBeLessThan(3);
});
