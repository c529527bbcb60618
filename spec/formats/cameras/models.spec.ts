import { join } from 'node:path';
import { readCameras } from '../../../app/formats/cameras/read.ts';
import { folderWith } from '../../support/files.ts';
import { bytesOf, uint64 } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

const POSE = [1, 0, 0, 0, 0, 0, 0];
const ROUND = { left: -0.5, right: 1.1, top: -0.75, bottom: 0.45 };
const STRETCHED = { ...ROUND, top: -0.6, bottom: 0.36 };
const QUARTER_TURN = { left: -1, right: 1, top: -0.75, bottom: 0.75 };
const DISTORTED = [expect.stringMatching(/distortion of 1 camera/)];
const PANORAMA = [expect.stringMatching(/90 degrees ahead .* 1 panorama/)];

const MODELS = [
  ['SIMPLE_DIVISION', 12, [40, 20, 30, 0.1], ROUND, DISTORTED],
  ['DIVISION', 13, [40, 50, 20, 30, 0], STRETCHED, []],
  ['SIMPLE_FISHEYE', 14, [40, 20, 30], ROUND, DISTORTED],
  ['FISHEYE', 15, [40, 50, 20, 30], STRETCHED, DISTORTED],
  ['EUCM', 16, [40, 50, 20, 30, 0.6, 1], STRETCHED, DISTORTED],
  ['EUCM', 16, [40, 50, 20, 30, 0, 1], STRETCHED, []],
  ['EQUIRECTANGULAR', 17, [64, 48], QUARTER_TURN, PANORAMA],
];

/** The image's own lens comes last, so that it is found only past all the others. */
const binary = (lenses) => ({
  'cameras.bin': bytesOf(
    uint64(lenses.length),
    ...lenses.flatMap(([, id, parameters], index) => [
      Uint32Array.of(index + 1, id),
      uint64(64, 48),
      Float64Array.from(parameters),
    ]),
  ),
  'images.bin': bytesOf(
    uint64(1),
    Uint32Array.of(1),
    Float64Array.from(POSE),
    Uint32Array.of(lenses.length),
    'a.jpg\0',
    uint64(0),
  ),
});

test.each(MODELS)("COLMAP's %s, model %d, with %j", async (name, id, parameters, slopes, notes) => {
  const text = {
    'cameras.txt': `1 ${name} 64 48 ${parameters.join(' ')}\n`,
    'images.txt': `1 ${POSE.join(' ')} 1 a.jpg\n\n`,
  };
  for (const files of [text, binary([...MODELS, [name, id, parameters]])]) {
    const found = await readCameras(folderWith(files));
    expect([found.cameras[0].camera.slopes, found.notes]).toEqual([slopes, notes]);
  }
});

test("nerfstudio's panoramas are drawn as COLMAP's are", async () => {
  const matrix = [0, 1, 2].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));
  const frames = [{ transform_matrix: matrix }];
  const json = JSON.stringify({ camera_model: 'EQUIRECTANGULAR', w: 64, h: 48, frames });
  const { cameras, notes } = await readCameras(folderWith({ 'transforms.json': json }));
  expect([cameras[0].camera.slopes, notes]).toEqual([QUARTER_TURN, PANORAMA]);
});

test('the later models survive damage', () => {
  const files = binary(MODELS);
  return fuzz(join(folderWith(files), 'cameras.bin'), files['cameras.bin'], { open: readCameras });
});
