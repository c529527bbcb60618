// `vitrail layers` on images, with a headset, and as a series.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mat4, vec3 } from 'gl-matrix';
import sharp from 'sharp';
import { readImage } from '../../app/formats/image.ts';
import { writePng } from '../../app/formats/png.ts';
import {
  drawEye,
  EXTRA_BOARD,
  eyesOf,
  misaligned,
  recoloured,
  ROOM,
} from '../headless/stereo/pairs.ts';
import { expectNear, maxDifference, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { splatsOf } from '../support/splats.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const cwd = folderWith({
  'dot.ply': ply([
    splatRow({
      x: 0.3,
      y: -0.2,
      z: 0,
      opacity: 9,
      f_dc_0: 2,
      scale_0: -2,
      scale_1: -2,
      scale_2: -2,
    }),
  ]),
  'broken.png': 'no picture',
});
const at = (...names) => join(cwd, ...names);
const run = (line) => vitrail(['layers', ...line.split(' ')], { cwd });
const eyes = eyesOf(splatsOf(ROOM), {});
const [left, right] = eyes.map((eye) => drawEye(ROOM, eye));
const lower = drawEye([...ROOM, ...EXTRA_BOARD], misaligned(eyes[1], { vertical: 2 }));
const black = recoloured(left, () => 0);

beforeAll(async () => {
  for (const folder of ['l', 'r', 'short']) mkdirSync(at(folder));
  writeFileSync(at('l/log.txt'), 'not a frame');
  // As an engine may leave it.
  const clear = { ...left, pixels: left.pixels.map((value, i) => (i % 4 === 3 ? 0 : value)) };
  const stacked = { width: 320, height: 480, pixels: Buffer.concat([left.pixels, lower.pixels]) };
  const files = {
    ...{ 'left.PNG': clear, 'lower.png': lower, 'stacked.png': stacked, 'black.png': black },
    ...{ 'l/9.png': left, 'l/10.png': left, 'l/11.png': black, 'short/9.png': right },
    ...{ 'r/9.png': right, 'r/10.png': lower, 'r/11.png': black },
  };
  for (const [name, picture] of Object.entries(files)) await writePng(at(name), picture);
  // With a divider of one pixel.
  await sharp(at('l/9.png'))
    .extend({ right: 321 })
    .composite([{ input: at('r/9.png'), left: 321, top: 0 }])
    .jpeg({ quality: 90 })
    .toFile(at('wide.jpg'));
});

test('two images are measured, compared and marked, and only a limit that is given fails', async () => {
  const { status, stdout, stderr } = run(
    'left.PNG lower.png --json --max-vertical 1 --compare wipe -o out',
  );
  expect([status, stderr]).toEqual([
    5,
    'vitrail: left.PNG, lower.png: the right eye is 2.00 px lower\n',
  ]);
  const { oneEyeOnly, ...figures } = JSON.parse(stdout);
  expect(figures).toMatchObject({
    ...{
      verticalPx: expect.closeTo(2, 1),
      rollDegrees: expect.closeTo(0, 1),
      scale: expect.closeTo(1, 3),
    },
    ...{ swapped: false, disparityPx: { median: expect.closeTo(6, 0) } },
  });
  expect(oneEyeOnly).toMatchObject([{ eye: 'right' }]);
  const [compared, marked] = await Promise.all(
    ['compare', 'marked'].map((name) => readImage(at('out', `${name}.png`))),
  );
  expect([pixelAt(compared, 90, 99), pixelAt(compared, 230, 60)]).toEqual([
    pixelAt(left, 90, 99),
    pixelAt(lower, 230, 60),
  ]);
  const [{ x, y, width, height }] = oneEyeOnly;
  expectNear(pixelAt(marked, 320 + x + (width >> 1), y + height - 1), [0xf7, 0x76, 0x8e, 255], 8);
  expect(pixelAt(marked, 20, 220)).toEqual(pixelAt(left, 20, 220));
});

test('one image holds both eyes', async () => {
  expect(run('wide.jpg --split side-by-side --check')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/320x240[^]*No faults/),
  });
  const { status, stdout } = run(
    'stacked.png --split top-bottom --max-vertical 3 --compare disparity -o split',
  );
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/Vertical +\+2\.00 px[^]*Fault: only the right eye/),
  ]);
  expect(maxDifference(await readImage(at('split/layer-1.png')), lower)).toBe(0);
  // The near board is 12 pixels, and so over a degree, in front of the wall, where the eyes rest.
  const map = await readImage(at('split/compare.png'));
  const [wall, board] = [pixelAt(map, 150, 30), pixelAt(map, 97, 108)];
  expect([Math.abs(wall[0] - wall[2]) < 20, wall[0] > 120, board[0] > 2 * board[2]]).toEqual([
    true,
    true,
    true,
  ]);
});

test('folders are paired in the order of their numbers, and a fade to black is no failure', () => {
  const { status, stdout, stderr } = run('l r --check --json -o frames');
  expect([status, stderr]).toEqual([
    5,
    expect.stringMatching(/^vitrail: l.10\.png, r.10\.png: .* 2\.00 px lower; only the right/),
  ]);
  const { frames, verticalPx } = JSON.parse(stdout);
  expect(frames.map(({ faults, notes }) => [faults.length, notes.length])).toEqual([
    [0, 0],
    [2, 0],
    [0, 1],
  ]);
  expect(verticalPx).toBe(frames[1].verticalPx);
  expect(readdirSync(at('frames/marked'))).toEqual([
    'frame-0000.png',
    'frame-0001.png',
    'frame-0002.png',
  ]);
});

test('a check that could measure nothing has not passed', () =>
  expect(run('black.png black.png --max-vertical 1')).toMatchObject({
    status: 5,
    stderr: expect.stringMatching(/too little detail/),
  }));

test.each([
  ['lower.png --json', 2, /two images .* or one with --split/],
  ['lower.png stacked.png --json', 1, /320x240, and stacked.png is 320x480/],
  ['lower.png broken.png -o none', 1, /broken.png: it cannot be read/],
  ['l short --json', 1, /short: it has no 10.png, which l has/],
  ['l r --ipd 1 --json', 2, /--ipd is for a scene/],
  ['dot.ply --max-vertical 1', 2, /--max-vertical is for images/],
  ['dot.ply --eye-fov -0.94,0.7,0.77,-0.96 --json', 2, /radians/],
  ['dot.ply --headset visor', 2, /quest-3/],
])('%s', (line, status, cause) => {
  expectFailure(run(line), status, cause);
  expect(existsSync(at('none'))).toBe(false);
});

test('--headset list needs no file', () =>
  expect(run('--headset list').stdout).toMatch(/^quest-3 +2064x2240, --eye-fov 54,40,44,55$/m));

test("in each frame of a turntable, a headset's matrices and depths put a point where it is drawn", async () => {
  const { stdout } = run(
    'dot.ply --headset index --eye-size 90x100 --eye 0,0,-2 --target 0,0,0 --up 0,-1,0 --ipd 0.2 --turntable 3 --depth --json --frames 1 -o turn',
  );
  const { frames, cameras, maxDifference } = JSON.parse(stdout);
  expect([frames.length, frames[0].cameras, maxDifference <= 1]).toEqual([3, cameras, true]);
  for (const [frame, { cameras }] of frames.entries()) {
    for (const [eye, { view, projection }] of cameras.entries()) {
      const point = [0.3, -0.2, 0];
      const clip = vec3.transformMat4([], point, mat4.multiply([], projection, view));
      const [x, y] = [90, 100].map((side, k) => Math.floor((side * (clip[k] + 1)) / 2));
      expect(
        pixelAt(await readImage(at(`turn/layer-${eye}/frame-000${frame}.png`)), x, y)[0],
      ).toBeGreaterThan(235);
      const file = readFileSync(at(`turn/depth-${eye}/frame-000${frame}.pfm`));
      const header = 'Pf\n90 100\n-1.0\n';
      const depthAt = (x, y) => file.readFloatLE(header.length + 4 * ((99 - y) * 90 + x));
      expect([file.toString('latin1', 0, header.length), depthAt(0, 0)]).toEqual([
        header,
        Infinity,
      ]);
      expect(depthAt(x, y)).toBeCloseTo(-vec3.transformMat4([], point, view)[2], 2);
    }
  }
});

test('--cameras puts the head at each, with its own size', async () => {
  const camera = (x, width) => ({
    img_name: `${x}`,
    width,
    height: 40,
    position: [x, 0, -3],
    rotation: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
    fx: 40,
    fy: 40,
  });
  writeFileSync(at('cameras.json'), JSON.stringify([camera(0, 40), camera(1, 60)]));
  const { frames } = JSON.parse(
    run('dot.ply --cameras cameras.json --ipd 0.5 --json --frames 1').stdout,
  );
  expect(frames.map(({ eyes, size }) => [eyes[0][0], eyes[1][0], size.width])).toEqual([
    [-0.25, 0.25, 40],
    [0.75, 1.25, 60],
  ]);
});
