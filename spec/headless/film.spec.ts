import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { drawOn, withRenderer } from '../../app/headless/picture.ts';
import { edit, film, open, render, saveProject } from '../../app/library.ts';
import { composeShot } from '../../app/project/shot.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { expectNear, maxDifference, pixelAt, psnr } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { savedAsPly } from '../support/formats.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';

const streamOf = (path) =>
  JSON.parse(execFileSync('ffprobe', ['-v', 'error', '-show_streams', '-of', 'json', path]))
    .streams[0];

/** As a player does it: by the file's own tags. */
function decoded(path, width, height, ...flags) {
  const to = '-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -'.split(' ');
  const bytes = execFileSync('ffmpeg', ['-v', 'error', ...flags, '-i', path, ...to]);
  const size = 4 * width * height;
  return Array.from({ length: bytes.length / size }, (_, i) => ({
    width,
    height,
    pixels: bytes.subarray(i * size, (i + 1) * size),
  }));
}

const pose = (x) => ({ eye: [x, 0, -4], target: [x, 0, 0], up: [0, -1, 0], fov: 50 });
const path = { keys: [-1, 1].map((x) => ({ pose: pose(x) })), seconds: 0.5, easing: 'linear' };
const size = { width: 65, height: 49 };
let [scan, opened] = [];
beforeAll(async () => {
  scan = await savedAsPly(splatsOf([{ at: [0, 0, 0], scale: [0.3, 0.3, 0.3] }]));
  opened = await edit(await open(scan), { path });
});

describe('a film [needs Linux]', () => {
  test.each([
    ['a.mp4', 66, 50],
    ['a: b.WEBM', 65, 49],
  ])('%s has its frames, in their colours, at an odd size', async (name, width, height) => {
    const output = join(folderWith(), name);
    // BT.601 in place of BT.709 would be off by 20 here.
    const background = [0.1, 0.8, 0.2, 1];
    const notes = await film(output, opened, { size, background, fps: 10, validate: true });
    expect(notes).toHaveLength(width - size.width);
    expect(streamOf(output)).toMatchObject({
      ...{ width, height, r_frame_rate: '10/1', pix_fmt: 'yuv420p', color_range: 'tv' },
      ...{ color_space: 'bt709', color_primaries: 'bt709', color_transfer: 'iec61966-2-1' },
    });
    const frames = decoded(output, width, height);
    expect(frames).toHaveLength(5);
    expectNear(pixelAt(frames[0], width - 1, height - 1), [26, 204, 51, 255], 3);
    for (const [index, frame] of frames.entries()) {
      const still = await render(opened, {
        size,
        background,
        ...pose(index / 2 - 1),
        reference: true,
      });
      const pixels = still.pixels.map(
        (_, at) => frame.pixels[at + 4 * (width - 65) * Math.floor(at / 260)],
      );
      expect(psnr({ ...size, pixels }, still)).toBeGreaterThan(36);
    }
  });

  test('keeps transparency as WebM, and lies over black as MP4', async () => {
    const [mp4, webm] = ['a.mp4', 'a.webm'].map((name) => join(folderWith(), name));
    const options = { size: { width: 64, height: 48 }, turntable: 1, ...pose(0), reference: true };
    for (const each of [mp4, webm])
      await film(each, opened, { ...options, background: [0, 0, 0, 0] });
    expect(
      psnr(
        decoded(mp4, 64, 48)[0],
        await render(opened, { size: options.size, ...pose(0), reference: true }),
      ),
    ).toBeGreaterThan(36);
    const [clear] = decoded(webm, 64, 48, '-c:v', 'libvpx-vp9');
    expectNear([pixelAt(clear, 0, 0)[3], pixelAt(clear, 32, 24)[3]], [0, 251], 6);
  });

  test('that is cancelled leaves the earlier one, and nothing else', async () => {
    const folder = folderWith({ 'a.mp4': 'earlier' });
    const cancel = new AbortController();
    const onProgress = (_, done) => done > 0.5 && cancel.abort(new Error('enough'));
    const job = { signal: cancel.signal, onProgress };
    await expect(
      film(join(folder, 'a.mp4'), opened, { size, job, validate: true }),
    ).rejects.toThrow('enough');
    expect([readdirSync(folder), readFileSync(join(folder, 'a.mp4'), 'utf8')]).toEqual([
      ['a.mp4'],
      'earlier',
    ]);
  });

  test('leaves nothing when the program is told to end', async () => {
    const cwd = folderWith();
    const args = [
      'render',
      scan,
      ...'--turntable 100000 --size 32x32 --reference -o a.mp4'.split(' '),
    ];
    const child = spawn(process.execPath, [MAIN, ...args], { cwd });
    while (readdirSync(cwd, { recursive: true }).length < 2 && child.exitCode === null)
      await setTimeout(20);
    child.kill('SIGTERM');
    expect([await once(child, 'exit'), readdirSync(cwd)]).toEqual([[null, 'SIGTERM'], []]);
  });

  test('is split by --frames, and says what it lacks', async () => {
    const cwd = folderWith({
      'bin/ffmpeg': '#!/bin/sh\necho version 1; echo "Unknown encoder" >&2; exit 1',
    });
    chmodSync(join(cwd, 'bin/ffmpeg'), 0o755);
    await saveProject(join(cwd, 'p.vitrail'), opened);
    const run = (line, env) =>
      vitrail(['render', ...line.split(' '), '--size=64x48', '--reference'], { cwd, env });
    expectFailure(
      run('p.vitrail --path -o a.mp4', { PATH: cwd }),
      3,
      /needs ffmpeg.*to get it: .*install/,
    );
    expectFailure(
      run('p.vitrail --path -o a.mp4', { PATH: join(cwd, 'bin') }),
      1,
      /a.mp4: ffmpeg failed: Unknown encoder/,
    );
    expectFailure(run('p.vitrail -o a.mp4'), 2, /a film needs --turntable/);
    expectFailure(run('demo:triangle --path -o a.mp4'), 2, /no camera path/);
    expect(readdirSync(cwd)).toEqual(['bin', 'p.vitrail']);

    expect(run('p.vitrail --path --frames 12: -o a.mp4').status).toBe(0);
    const frames = decoded(join(cwd, 'a.mp4'), 64, 48);
    const last = await render(opened, {
      size: { width: 64, height: 48 },
      ...pose(1),
      reference: true,
    });
    expect([frames.length, psnr(frames[2], last) > 36]).toEqual([3, true]);
  });
});

test('a still in tiles is the single picture', async () => {
  const splats = randomSplats(300, { size: 0.8 });
  const { scene: mesh } = await open('demo:triangle');
  const scene = combineScenes([
    splats,
    { ...randomSplats(300, { seed: 2 }), kind: 'points' },
    mesh,
  ]);
  await withRenderer(scene, { size }, { validate: true }, async (renderer) => {
    for (const [width, height, fov] of [
      [4101, 12, 0.3],
      [12, 4101, 70],
    ]) {
      const shot = composeShot(scene, {
        size: { width, height },
        ...pose(0),
        eye: [0.2, 0.1, -1.5],
        fov,
      });
      const tiled = await drawOn(renderer, shot);
      expect(renderer.target.size).not.toEqual(shot.size);
      renderer.resize(shot.size);
      renderer.render(shot.view);
      expect(maxDifference(tiled, renderer.capture()[0])).toBeLessThanOrEqual(1);
    }
  });
});
