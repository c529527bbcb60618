import { lookAt } from '../../../app/core/camera.ts';
import { seededRandom } from '../../../app/core/random.ts';
import { drawLayers, withRenderer } from '../../../app/headless/picture.ts';
import { drawReference } from '../../../app/project/reference.ts';
import { combineScenes } from '../../../app/scene/group.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { cloudOf } from '../../reference/support.ts';
import { draw, expectNear, maxDifference, pixelAt, psnr } from '../../support/draw.ts';
import { splatsOf } from '../../support/splats.ts';

const random = seededRandom(5);
const values = (count, most) => Array.from({ length: count }, () => random() * most);
const FAR_OFF = cloudOf(
  values(1800, 2).map((value) => value - 1),
  {
    origin: [5e5, -100, 4e6],
    colours: Uint8Array.from(values(1800, 256)),
    intensities: Float32Array.from(values(600, 900)),
  },
);
const size = { width: 97, height: 61 };
const POSE = {
  eye: [5e5 + 0.3, -100.4, 4e6 - 1.6],
  target: FAR_OFF.origin,
  up: [0, -1, 0],
  fov: 70,
};
const shotOf = (options) =>
  composeShot(FAR_OFF, { size, ...POSE, near: 0.8, pointSize: 3, ...options });
const referenceFor = ({ view }, camera = view.cameras[0]) =>
  drawReference(FAR_OFF, size, { ...view, cameras: [camera] });
const validate = true;

test('a point is a disc of the stated size, darker at its edge', async () => {
  // A lone point has a radius of 1/80, and the focal length is 32 pixels: 20 pixels in all.
  const point = cloudOf([0, 0, 0], { colours: Uint8Array.of(200, 100, 0) });
  const camera = {
    size: { width: 65, height: 64 },
    eye: [0, 1 / 64, -1],
    target: [0, 1 / 64, 0],
    fov: 90,
  };
  const picture = await draw(point, { ...camera, pointSize: 50 });
  expectNear(pixelAt(picture, 32, 31), [200, 100, 0, 255]);
  expectNear(
    pixelAt(picture, 32 + 19, 31).slice(0, 2),
    [200, 100].map((value) => value * (1 - 0.45 * 0.95 ** 4)),
  );
  expectNear(pixelAt(picture, 32 + 15, 31 + 14), [0, 0, 0, 255]);
});

test.each([
  {},
  { pointColour: 'height' },
  { pointColour: 'intensity', pointSize: 0.01 },
  { cut: { crop: { min: [5e5, -100.5, 4e6 - 1], max: [5e5 + 1, -99, 4e6 + 0.2] } } },
])('agrees with the reference for %j', async (options) => {
  const shot = shotOf(options);
  const [picture] = await drawLayers(FAR_OFF, shot, { validate });
  expect(psnr(picture, referenceFor(shot))).toBeGreaterThan(50);
});

test('each view lands in its own layer', async () => {
  const cameras = [-0.2, 0, 0.2].map((shift) =>
    lookAt({ ...POSE, eye: POSE.eye.with(0, POSE.eye[0] + shift) }, size, 0.8),
  );
  const shot = shotOf({});
  const layers = await drawLayers(FAR_OFF, { size, view: { ...shot.view, cameras } }, { validate });
  for (const [i, layer] of layers.entries())
    expect(psnr(layer, referenceFor(shot, cameras[i]))).toBeGreaterThan(50);
});

test('pages, frames in flight and a new size change nothing', () =>
  withRenderer(FAR_OFF, { size: { width: 8, height: 8 } }, { validate }, async (renderer) => {
    const { view } = shotOf({});
    renderer.render(view);
    await renderer.resize(size);
    for (const pointSize of [9, 1, 3]) renderer.render({ ...view, pointSize });
    const [whole] = await renderer.capture();
    expect(psnr(whole, referenceFor({ view }))).toBeGreaterThan(50);

    renderer.gpu.facts.limits.maxStorageBufferRange = 250 * 16;
    await renderer.load(renderer.loader);
    renderer.render(view);
    expect(maxDifference((await renderer.capture())[0], whole)).toBe(0);
  }));

test('points hide the splats behind them, and not those in front', async () => {
  const points = cloudOf([-1, 0, 0, 1, 0, 0], { colours: Uint8Array.of(255, 0, 0, 255, 0, 0) });
  const ball = { colour: [0, 1, 0], opacity: 0.5, scale: [0.3, 0.3, 0.3] };
  const splats = splatsOf([
    { ...ball, at: [-1.25, 0, 1] },
    { ...ball, at: [0.75, 0, -1] },
  ]);
  const options = {
    size: { width: 65, height: 64 },
    eye: [0, 0, -4],
    target: [0, 0, 0],
    fov: 90,
    pointSize: 20,
  };
  const picture = await draw(combineScenes([points, splats]), options);
  expectNear(pixelAt(picture, 24, 32), [255, 0, 0, 255]);
  expectNear(pixelAt(picture, 40, 32), [128, 127, 0, 255], 3);
});

test('a point shows the depth that a solid splat in its place does', async () => {
  const options = {
    size: { width: 33, height: 33 },
    eye: [0, 0, -2],
    target: [0, 0, 0],
    pointSize: 20,
    mode: 'depth',
    depthRange: [1, 4],
  };
  const middleOf = async (scene) => pixelAt(await draw(scene, options), 16, 16).slice(0, 3);
  const [near, far] = [await middleOf(cloudOf([0, 0, 0])), await middleOf(cloudOf([0, 0, 1]))];
  expectNear(near, await middleOf(splatsOf([{ at: [0, 0, 0] }])), 3);
  expect(near).not.toEqual(far);
});
