// The contract of view, render, info, bench, doctor, stages and layers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readImage } from '../../app/formats/image.ts';
import { cameraAt } from '../support/cameras.ts';
import { expectNear, maxDifference, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const red = { f_dc_0: 1.7725, f_dc_1: -1.7725, f_dc_2: -1.7725, opacity: 9 };
const SCAN = ply([splatRow({ ...red, x: 1 }), splatRow({ x: NaN }), splatRow({ x: -1, y: 2 })]);
const camera = (x) => cameraAt([x, 0, -1], { name: 'a', width: 41, height: 21, focal: 10 });
const FILES = {
  'scan.ply': SCAN,
  'frames/1.ply': ply([splatRow()]),
  'frames/2.ply': ply([splatRow(red)]),
  'cameras.json': JSON.stringify([camera(0), camera(1)]),
};
const FRONT = '--size 41x41 --eye 0,0,-2 --target 0,0,0 --fov 90';

function run(line, files = FILES, env = {}) {
  const cwd = folderWith(files);
  const result = vitrail(line.split(' '), { cwd, env });
  const made = readdirSync(cwd, { recursive: true })
    .filter((name) => /\.(png|part)$/.test(name))
    .map((name) => name.replaceAll('\\', '/'))
    .sort();
  return { result, made, image: (name) => readImage(join(cwd, name)), cwd };
}

function json(line, env) {
  const { result } = run(`${line} --json`, FILES, env);
  expect(result.status).toBe(0);
  return JSON.parse(result.stdout);
}

describe('render', () => {
  test('takes negative numbers, writes straight alpha, and says what it skipped', async () => {
    const { result, image } = run(
      'render scan.ply --size 41x41 --eye 1,0,-2 --target 1,0,0 --up -1,0,0 --background transparent -o a.png',
    );
    expect(result).toEqual({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(/^vitrail: scan.ply: skipped 1 splat .*\n$/),
    });
    expectNear(pixelAt(await image('a.png'), 20, 20), [255, 0, 0, 0.99 * 255]);
  });

  test('--reference needs no Vulkan, and agrees', async () => {
    const noDriver = { VK_ICD_FILENAMES: '/nowhere.json' };
    const [gpu, cpu] = [
      run(`render scan.ply ${FRONT} -o a.png`),
      run(`render scan.ply ${FRONT} --reference -o a.png`, FILES, noDriver),
    ];
    expect(maxDifference(await gpu.image('a.png'), await cpu.image('a.png'))).toBeLessThanOrEqual(
      1,
    );
    expectFailure(run('render scan.ply -o a.png', FILES, noDriver).result, 3, /vitrail doctor/);
  });

  test('--turntable with --frames draws its share of one turn', async () => {
    const { made, image } = run(`render scan.ply ${FRONT} --turntable 4 --frames 2:9 -o out`);
    expect(made).toEqual(['out/frame-0002.png', 'out/frame-0003.png']);
    // Half a turn on, the splat at x = 1 is on the left.
    expect(pixelAt(await image(made[0]), 10, 20)[0]).toBeGreaterThan(200);
  });

  test("--cameras uses each camera's size and pose", async () => {
    const { made, image } = run('render scan.ply --cameras cameras.json -o out');
    const [first, second] = await Promise.all(made.map(image));
    expect([
      first.width,
      first.height,
      pixelAt(first, 30, 10)[0] > 200,
      pixelAt(second, 20, 10)[0] > 200,
    ]).toEqual([41, 21, true, true]);
  });

  test('--play alone draws each frame of a sequence from one place', async () => {
    const { made, image } = run(`render frames ${FRONT} --play -o out`);
    const [first, second] = await Promise.all(made.map(image));
    expect(made.length).toBe(2);
    expect(maxDifference(first, second)).toBeGreaterThan(100);
  });

  test('--play steps a sequence, and several files share a picture', async () => {
    const { made, image } = run(`render frames scan.ply ${FRONT} --turntable 2 --play -o out`);
    const [first, second] = await Promise.all(made.map(image));
    expectNear(
      [...pixelAt(first, 20, 20), ...pixelAt(second, 20, 20)],
      [64, 64, 64, 255, 252, 0, 0, 255],
    );
    expect(pixelAt(first, 30, 20)[0]).toBeGreaterThan(200);
  });

  test.each([
    ['an empty file', '', /bad.ply: the file is empty/],
    ['a cut-off file', SCAN.subarray(0, -20), /bad.ply: the file is cut off/],
    ['a mislabelled file', '<!DOCTYPE html>', /bad.ply: .*web page/],
    [
      'billions of splats',
      Buffer.from(SCAN.toString('latin1').replace('vertex 3', 'vertex 4000000000'), 'latin1'),
      /bad.ply: .*4,000,000,000/,
    ],
  ])('%s is one line and no picture', (_, contents, cause) => {
    const { result, made } = run('render bad.ply -o a.png', { 'bad.ply': contents });
    expectFailure(result, 1, cause);
    expect(made).toEqual([]);
  });

  test('never replaces an input', () => {
    const { result, cwd } = run('render scan.ply -o ./scan.ply');
    expectFailure(result, 1, /one of the inputs/);
    expect(readFileSync(join(cwd, 'scan.ply')).equals(SCAN)).toBe(true);
  });
});

test.each([
  ['render scan.ply -o a.png --size 0x5', 2, /--size.*1280x720/],
  ['render scan.ply -o a.png --eye 1,2', 2, /--eye.*x,y,z/],
  ['render scan.ply -o a.png --eye 0,-1,0 --target 0,0,0', 2, /--up/],
  ['render scan.ply -o a.jpg', 2, /must end in .png/],
  ['render scan.ply demo:tiles -o a.png', 2, /a map cannot share/],
  ['render demo:tiles -o a.png --hide-layer Lava', 2, /no layer called "Lava"/],
  ['render scan.ply -o a.png --device nothing', 3, /does not match --device nothing/],
  ['bench scan.ply --size 60000x100', 1, /too large for/],
  ['layers scan.ply --json --views 32 --pair 0,40', 2, /no layer 40/],
  ['render scan.ply --play -o out', 2, /nothing in scan.ply moves/],
  ['--colour', 2, /unknown option/],
])('%s exits %i', (line, status, cause) => expectFailure(run(line).result, status, cause));

test.each([
  ['stages --json --break swapchain', /needs a display/],
  ['view scan.ply', /no display/],
])('%s exits 3 with no display [needs X11]', (line, cause) =>
  expectFailure(run(line).result, 3, cause),
);

test('view of a bad file exits, and leaves no window waiting [needs X11]', () => {
  expectFailure(
    run('absent.ply', FILES, { DISPLAY: process.env.DISPLAY }).result,
    1,
    /absent.ply: no such file/,
  );
});

test('info needs no Vulkan', () => {
  const bounds = { min: [-1, 0, 0], max: [1, 2, 0] };
  expect(json('info scan.ply', { VK_ICD_FILENAMES: '/nowhere.json' })).toMatchObject({
    kind: 'splats',
    format: 'ply',
    count: 2,
    bounds,
    shDegree: 0,
    skipped: 1,
  });
  expect(json('info frames')).toMatchObject({ frames: 2 });
});

test('bench has its keys', () => {
  const number = expect.any(Number);
  expect(json('bench scan.ply --size 32x32 --frames 2')).toMatchObject({
    device: expect.any(String),
    count: 2,
    loadMs: number,
    frameMs: { median: number, p95: number },
    passes: { project: number, sort: number, draw: number },
    peakRssMb: number,
  });
});

test('doctor gives each device a verdict, and the cure for a missing driver [needs X11]', () => {
  expect(run('doctor').result).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Validation layer +1\.\d[^]*no display[^]*was chosen: /),
  });
  expect(run('doctor', {}, { VK_ICD_FILENAMES: '/nowhere.json' }).result).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/driver +missing[^]*To install/),
  });
});

test('stages with no display skips those of the window, and --break adds the message [needs X11]', () => {
  const stages = json('stages --until texture --break device');
  expect(stages.filter(({ skipped }) => skipped).map(({ name }) => name)).toEqual([
    'surface',
    'swapchain',
    'image-views',
  ]);
  expect(stages.at(-1).name).toBe('texture');
  expect(stages[4]).toMatchObject({
    calls: [{ name: 'vkCreateDevice', result: 'VK_ERROR_VALIDATION_FAILED_EXT' }],
    messages: [{ vuid: expect.stringMatching(/^VUID-/), text: expect.any(String) }],
  });
  const { stdout } = run('stages --text --break sync', FILES, {
    DISPLAY: process.env.DISPLAY,
  }).result;
  expect(stdout).toMatch(
    /6\. swapchain\n[^]*VK_PRESENT_MODE_FIFO_KHR[^]*The fix: Call vkResetFences[^]*vkQueuePresentKHR -> VK_SUCCESS/,
  );
});

test('layers writes each eye, leftmost first, and reports', async () => {
  const { result, made, image } = run(
    `layers scan.ply ${FRONT} --ipd 1 --views 3 --mode multipass --frames 1 --max-difference 0 --json -o out`,
  );
  const ms = { multiview: expect.any(Number), multipass: expect.any(Number) };
  expect(JSON.parse(result.stdout)).toMatchObject({
    views: 3,
    mode: 'multipass',
    eyes: [
      [-1, 0, -2],
      [0, 0, -2],
      [1, 0, -2],
    ],
    ms,
    maxDifference: 0,
  });
  expect([result.status, made]).toEqual([
    0,
    ['out/compare.png', 'out/layer-0.png', 'out/layer-1.png', 'out/layer-2.png'],
  ]);
  expect(pixelAt(await image('out/layer-2.png'), 20, 20)[0]).toBeGreaterThan(250);
});
