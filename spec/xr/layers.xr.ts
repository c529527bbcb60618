// What the runtime is handed, read back from its own swapchain images.
import { quat, vec3 } from 'gl-matrix';
import sharp from 'sharp';
import { pointAt, project } from '../../app/core/camera.ts';
import { seededRandom } from '../../app/core/random.ts';
import { drawLayers } from '../../app/headless/picture.ts';
import { VK } from '../../app/native/vulkan.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { expectNear, maxDifference, pixelAt, psnr } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { startMonado } from '../support/monado.js';
import { insideOf, startDesktop, until } from '../support/window.js';
import { cameraFor, inHeadset } from './support.ts';

let desktop, monado;
beforeAll(async () => {
  desktop = await startDesktop('1100x700x24');
  monado = await startMonado(desktop.name);
});
afterAll(async () => {
  await monado?.stop();
  desktop.stop();
});

const SIZE = { width: 72, height: 80 };
const BACKGROUND = [0.2, 0.4, 0.6, 1];
const turnOf = (...degrees) => [...quat.fromEuler([], ...degrees)];

/** Canted eyes, each with its own lopsided frustum, on a head that has moved, turned and rolled. */
const ASKEW = {
  head: { position: [0.2, 1.45, -0.4], turn: turnOf(-14, 9, 7) },
  eyes: [
    { position: [-0.034, 0, 0], turn: turnOf(0, 5, 0), fov: [-0.75, 0.5, 0.6, -0.7] },
    { position: [0.032, 0, 0], turn: turnOf(0, -5, 0), fov: [-0.45, 0.8, 0.65, -0.72] },
  ],
};
const isAskew = (views) =>
  Math.abs(views[0].fov.angleLeft + 0.75) < 1e-6 && views[0].pose.position.z < -0.3;
const isAtRest = (views) => views[0].pose.position.z === 0;

/** The scene is stood before the head at rest, and then seen from ASKEW. */
async function seenAskew(files, options, use) {
  monado.set();
  await inHeadset(files, { eyeSize: SIZE, exact: true, ...options }, async (given) => {
    await given.spy.frameWhere(({ layers, views }) => layers.length > 0 && isAtRest(views));
    monado.set(ASKEW);
    const picture = await given.spy.picture(isAskew);
    const cameras = picture.views.map((view) => cameraFor(view, given.headset.moves.toScene));
    await use({ ...given, ...picture, cameras });
  });
}

function splatFile(splats) {
  const rows = splats.map(({ at, size, colour }) => [
    Buffer.from(Float32Array.of(...at, ...size).buffer),
    Buffer.from([...colour, 255, 128, 128, 128]),
  ]);
  return fileWith('scan.splat', Buffer.concat(rows.flat()));
}

const random = seededRandom(3);
const several = (count, make) => Array.from({ length: count }, make);
const somewhere = () => several(3, () => 2 * random() - 1);
const bytes = (count) => several(count, () => Math.floor(40 + 215 * random()));
const splats = () =>
  splatFile(
    several(300, () => ({
      at: somewhere(),
      size: several(3, () => 0.02 + 0.1 * random()),
      colour: bytes(4),
    })),
  );
const points = () =>
  fileWith('cloud.xyz', several(400, () => [...somewhere(), ...bytes(3)].join(' ')).join('\n'));

test.each([
  ['splats in tiles', () => [splats()], { splatPath: 'tiles' }, 50],
  ['blended splats', () => [splats()], { splatPath: 'blend' }, 50],
  ['points', () => [points()], {}, 45],
  ['a mesh', () => ['demo:triangle'], {}, 40],
  ['a mesh among splats', () => ['demo:triangle', splats()], {}, 40],
])(
  "%s: each layer is a mono render from the runtime's pose and frustum",
  async (_, files, more, leastDecibels) => {
    const options = { background: BACKGROUND, ...more };
    const expected = [];
    await seenAskew(files(), options, ({ opened, eyes, views, cameras, ...frame }) => {
      expect(frame.asked.displayTime).toBe(frame.predicted.predictedDisplayTime);
      expect(frame.displayTime).toBe(frame.predicted.predictedDisplayTime);
      expect(eyes.map(({ pose, fov }) => ({ pose, fov }))).toEqual(views);
      expect(frame.spy.swapchains.get(eyes[0].subImage.swapchain)).toMatchObject({
        arraySize: 2,
        format: BigInt(VK.FORMAT_R8G8B8A8_SRGB),
      });
      const { view } = composeShot(opened.scene, options);
      for (const [eye, { colour }] of eyes.entries())
        expected.push({ scene: opened.scene, view: { ...view, cameras: [cameras[eye]] }, colour });
    });
    expect(psnr(expected[0].colour, expected[1].colour)).toBeLessThan(25);
    for (const { scene, view, colour } of expected)
      expect(psnr(colour, drawReference(scene, SIZE, view))).toBeGreaterThan(leastDecibels);
    for (const { scene, view, colour } of expected) {
      const [mono] = await drawLayers(scene, { size: SIZE, view }, { ...more, validate: true });
      // The hardware encodes an sRGB image, and may round the other way.
      expect(maxDifference(colour, mono)).toBeLessThanOrEqual(1);
    }
  },
);

/** By XR_KHR_composition_layer_depth, for a projection with one end at infinity. */
function metresAt({ depths, depthInfo }, [x, y]) {
  expect(depthInfo).toMatchObject({ minDepth: 0, maxDepth: 1, nearZ: Infinity });
  return depthInfo.farZ / depths[Math.floor(y) * SIZE.width + Math.floor(x)];
}

const FROM_THE_FRONT = { eye: [0, 0.5, 2], target: [0, 0, 0], up: [0, 1, 0] };

test("a mesh's depths are its distances in metres", () =>
  seenAskew(['demo:triangle'], FROM_THE_FRONT, ({ eyes, cameras, headset }) => {
    for (const [index, camera] of cameras.entries()) {
      for (const point of [
        [0, 0.4, 0],
        [-0.5, -0.6, 0],
        [0.5, -0.6, 0],
      ]) {
        const [x, y] = project(camera, SIZE, point).map((each) => Math.floor(each) + 0.5);
        const step = vec3.subtract([], pointAt(camera, SIZE, x, y, 1), camera.eye);
        const metres = -camera.eye[2] / step[2] / headset.moves.toScene.scale;
        expect(metresAt(eyes[index], [x, y])).toBeCloseTo(metres, 2);
      }
      expect(metresAt(eyes[index], [0, 0])).toBe(Infinity);
    }
  }));

test('so are those of splats, which leave none in a depth buffer', () => {
  const centres = [
    [-0.5, 0, -1],
    [0.2, 0.6, 0],
  ];
  const file = splatFile(
    centres.map((at) => ({ at, size: [0.1, 0.1, 0.1], colour: [255, 255, 255, 255] })),
  );
  return seenAskew(
    [file],
    { ...FROM_THE_FRONT, eye: [0, 0.5, 4], metres: 1 },
    ({ eyes, cameras }) => {
      for (const [index, camera] of cameras.entries()) {
        for (const place of centres.map((centre) => project(camera, SIZE, centre)))
          expect(metresAt(eyes[index], place)).toBeCloseTo(place[2], 2);
      }
    },
  );
});

test('a map hangs on a sheet, the right way round and in its own colours', async () => {
  const colours = [
    [200, 30, 30, 255],
    [30, 160, 60, 255],
    [20, 40, 220, 255],
    [128, 128, 128, 255],
  ];
  const raw = { width: 2, height: 2, channels: 4 };
  const tiles = await sharp(Buffer.from(colours.flat()), { raw })
    .resize(16, 16, { kernel: 'nearest' })
    .png()
    .toBuffer();
  const folder = folderWith({
    'tiles.png': tiles,
    'map.tmx': `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
      <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="4" columns="2">
        <image source="tiles.png" width="16" height="16"/></tileset>
      <layer name="ground" width="2" height="2"><data encoding="csv">1,2,3,4</data></layer></map>`,
  });
  await seenAskew([`${folder}/map.tmx`], {}, ({ eyes, cameras }) => {
    // It is 2 m high, and its middle is 2 m ahead and 1.5 m up.
    const middles = [
      [-0.2, 1.7, -2],
      [0.2, 1.7, -2],
      [-0.2, 1.3, -2],
      [0.2, 1.3, -2],
    ];
    for (const [index, camera] of cameras.entries()) {
      for (const [tile, middle] of middles.entries()) {
        const [x, y, metres] = project(camera, SIZE, middle);
        expectNear(pixelAt(eyes[index].colour, Math.floor(x), Math.floor(y)), colours[tile]);
        expect(metresAt(eyes[index], [x, y])).toBeCloseTo(metres, 1);
      }
    }
  });
});

test("the compositor's own window shows the same colours", async () => {
  monado.set();
  const file = splatFile(
    several(4, () => ({ at: [0, 0, 0], size: [0.2, 0.2, 0.2], colour: [200, 100, 30, 255] })),
  );
  const options = { eye: [0, 0, 2], target: [0, 0, 0], up: [0, 1, 0], background: BACKGROUND };
  await inHeadset([file], { ...options, metres: 1 }, async ({ spy }) => {
    await spy.frameWhere(({ layers }) => layers.length > 0);
    const search = () => desktop.run('xdotool', 'search', '--name', 'Monado').catch(() => '');
    const area = await insideOf(desktop, (await until(search)).trim());
    // On the floor, where the splats are.
    monado.set({ head: { position: [0, 0, 0] } });
    const shows = (x, y, colour) => {
      const at = {
        x: Math.round(area.x + x * area.width),
        y: Math.round(area.y + y * area.height),
      };
      const { pixels } = desktop.screenshot({ ...at, width: 1, height: 1 });
      return colour.every((value, k) => Math.abs(value - pixels[k]) <= 1);
    };
    const isRight = () =>
      [0.25, 0.75].every((x) => shows(x, 0.5, [200, 100, 30]) && shows(x, 0.05, [51, 102, 153]));
    expect(await until(isRight)).toBe(true);
  });
});
