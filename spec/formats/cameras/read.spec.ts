import { join } from 'node:path';
import sharp from 'sharp';
import { readCameras } from '../../../app/formats/cameras/read.ts';
import { drawPicture } from '../../../app/headless/picture.ts';
import { defaultView } from '../../../app/core/view.ts';
import { pixelAt } from '../../../app/core/difference.ts';
import { folderWith } from '../../support/files.ts';
import { bytesOf, expectClose, SAVED_AS, uint64 } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { splatsOf } from '../../support/splats.ts';

// One camera in every format. It stands at (1, 2, 3) and looks along +X, with +Y down.
const HALF = Math.SQRT1_2;
const POSE = [HALF, 0, -HALF, 0, 3, -2, -1];
const NAME = 'day 1/a.jpg';
const matrix = [
  [0, 0, -1, 1],
  [0, -1, 0, 2],
  [-1, 0, 0, 3],
  [0, 0, 0, 1],
];
const json = (value) => JSON.stringify(value, undefined, 1);

const MODELS = {
  INRIA: {
    'cameras.json': json([
      {
        id: 0,
        img_name: NAME,
        width: 64,
        height: 48,
        position: [1, 2, 3],
        rotation: [
          [0, 0, 1],
          [0, 1, 0],
          [-1, 0, 0],
        ],
        fx: 40,
        fy: 50,
        cx: 20,
        cy: 30,
      },
    ]),
  },
  nerfstudio: {
    'transforms.json': json({
      w: 64,
      h: 48,
      fl_x: 1,
      fl_y: 50,
      cx: 20,
      cy: 30,
      frames: [{ file_path: `./${NAME}`, fl_x: 40, transform_matrix: matrix }],
    }),
  },
  'COLMAP text': {
    'images.txt': `# Image list\n9 ${POSE.join(' ')} 7 ${NAME}\n1.5 2.5 -1 3.5 4.5 12 1 2 3 4 5 6\n`,
    'cameras.txt': '# Camera list\n2 SIMPLE_RADIAL 9 9 1 1 1 0.1\n7 PINHOLE 64 48 40 50 20 30\n',
  },
  'COLMAP binary': {
    'images.bin': bytesOf(
      uint64(1),
      Uint32Array.of(9),
      Float64Array.from(POSE),
      Uint32Array.of(7),
      `${NAME}\0`,
      uint64(1),
      Buffer.alloc(24),
    ),
    'cameras.bin': bytesOf(
      uint64(1),
      Uint32Array.of(7, 1),
      uint64(64, 48),
      Float64Array.of(40, 50, 20, 30),
    ),
  },
};

function expectTheCamera({ cameras, notes }) {
  const [{ name, size, camera }] = cameras;
  expect([cameras.length, name, size, notes]).toEqual([1, NAME, { width: 64, height: 48 }, []]);
  expectClose(
    [...camera.eye, ...camera.right, ...camera.down, ...camera.forward],
    [1, 2, 3, 0, 0, -1, 0, 1, 0, 1, 0, 0],
  );
  expect(camera.slopes).toEqual({ left: -0.5, right: 1.1, top: -0.6, bottom: 0.36 });
}

const mapFiles = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, contents]) => change(name, contents)));

describe.each(Object.entries(MODELS))('%s', (_, files) => {
  test('is read from a file or from its folder', async () => {
    expectTheCamera(
      await readCameras(folderWith(mapFiles(files, (name, text) => [`sparse/0/${name}`, text]))),
    );
    const shouted = folderWith(mapFiles(files, (name, text) => [name.toUpperCase(), text]));
    for (const name of Object.keys(files))
      expectTheCamera(await readCameras(join(shouted, name.toUpperCase())));
  });

  test.each(Object.keys(files))('survives damage to %s', (name) =>
    fuzz(join(folderWith(files), name), files[name], { open: readCameras, runs: 80 }),
  );
});

test.each(Object.keys(SAVED_AS))('text with %s reads the same', async (way) => {
  for (const model of ['INRIA', 'nerfstudio', 'COLMAP text']) {
    expectTheCamera(
      await readCameras(
        folderWith(mapFiles(MODELS[model], (name, text) => [name, SAVED_AS[way](text)])),
      ),
    );
  }
});

test("COLMAP's images go by name, with or without their lines of features", async () => {
  const image = (name) => `1 ${POSE.join(' ')} 2 ${name}\n`;
  const images = `${image('b10')}\n${image('b9')}${image('0001')}1 2 3\n${image('a')}`;
  const { cameras, notes } = await readCameras(
    folderWith({ ...MODELS['COLMAP text'], 'images.txt': images }),
  );
  expect(cameras.map(({ name }) => name)).toEqual(['0001', 'a', 'b9', 'b10']);
  expect(notes).toEqual(['the lens distortion of 4 cameras is left out']);
});

test('the original NeRF form takes its size from a picture', async () => {
  const picture = await sharp({ create: { width: 8, height: 4, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  const text = json({
    camera_angle_x: Math.PI / 2,
    frames: [{ file_path: './train/r_0', transform_matrix: matrix }],
  });
  const { cameras } = await readCameras(
    folderWith({ 'transforms_train.json': text, 'train/r_0.png': picture }),
  );
  expectClose(Object.values(cameras[0].camera.slopes), [-1, 1, -0.5, 0.5]);
  await expect(readCameras(folderWith({ 'transforms.json': text }))).rejects.toThrow(
    /no "w" and "h"/,
  );
});

test('a mirrored pose is refused', async () => {
  const text = MODELS.INRIA['cameras.json'].replace('-1', '1');
  await expect(readCameras(folderWith({ 'cameras.json': text }))).rejects.toThrow('not a rotation');
});

test('a splat lands on the pixel that the intrinsics give', async () => {
  const [{ size, camera }] = (await readCameras(folderWith(MODELS['COLMAP text']))).cameras;
  // In the camera's frame it is at (1.05, -0.76, 4), so at 40 * 1.05 / 4 + 20, 50 * -0.76 / 4 + 30.
  const scene = splatsOf([
    { at: [5, 2 - 0.76, 3 - 1.05], scale: [0.01, 0.01, 0.01], opacity: 0.8 },
  ]);
  const picture = await drawPicture(
    scene,
    { size, view: defaultView([camera]) },
    { validate: true },
  );
  expect(pixelAt(picture, 30, 20)[0]).toBe(204);
});
