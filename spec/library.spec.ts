import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { maxDifference, open, render, renderViews, UsageError, writePng } from '../app/library.ts';
import { traceCalls } from '../app/library-vulkan.ts';
import { folderWith } from './support/files.ts';
import { ply, splatRow } from './support/ply.ts';

const size = { width: 32, height: 24 };

test('views of a sequence share a device, and match those drawn alone', async () => {
  const frames = { '0.ply': ply([splatRow()]), '1.ply': ply([splatRow({ x: 0.2, f_dc_0: 2 })]) };
  const opened = await open(folderWith(frames));
  const views = [{ size, seconds: 1, fps: 1 }, { size }, { size: { width: 9, height: 40 } }];
  const calls = [];
  const stop = traceCalls(({ name }, proceed) => (calls.push(name), proceed()));
  const pictures = await renderViews(opened, views, { validate: true }).finally(stop);

  expect(calls.filter((name) => name === 'vkCreateDevice')).toHaveLength(1);
  expect(maxDifference(pictures[0], pictures[1])).toBeGreaterThan(20);
  for (const [index, view] of views.entries())
    expect(pictures[index]).toEqual(await render(opened, { ...view, validate: true }));
});

test.each([
  { size: { width: 0, height: 5 } },
  { size: { width: 2.5, height: 5 } },
  { size: { width: 1e6, height: 5 } },
  { fov: 180 },
  { background: [1, 1, 1] },
  { background: [255, 255, 255, 255] },
  { background: '#ffffff' },
  { backgroud: [1, 1, 1, 1] },
  { eye: [0, NaN, 1] },
  { up: [0, 0, 0] },
  { near: -1 },
  { seconds: '2' },
  { mode: 'color' },
  { antialias: 0 },
  { shDegree: 1.5 },
  { pointSize: 0 },
  { splatPath: 'fast' },
  { cut: { crop: { min: [1, 1, 1], max: [0, 0, 0] } } },
  { cut: { opacity: 0.5 } },
  { hiddenLayers: 'ground' },
  { device: 0 },
])('%j is refused', async (view) => {
  const rendering = render(await open('demo:triangle'), { ...view, validate: true });
  await expect(rendering).rejects.toThrow(UsageError);
});

test('a cancelled job draws no further view', async () => {
  const job = { signal: AbortSignal.abort(new Error('enough')) };
  const rendering = renderViews(await open('demo:triangle'), [{ size }], { job, reference: true });
  await expect(rendering).rejects.toThrow('enough');
});

test('a bad path, option or picture is refused before any file is touched', async () => {
  const path = join(folderWith(), 'a.png');
  for (const call of [
    () => open(7),
    () => open('demo:triangle', { lod: -1 }),
    () => writePng(path, { ...size, pixels: new Uint8Array(5) }),
  ])
    await expect(call()).rejects.toThrow(UsageError);
});

test('thirty pictures written at once print no warning, and leave no listener', () => {
  const cwd = folderWith();
  const script = `
    const { writePng } = await import(${JSON.stringify(new URL('../dist/library.js', import.meta.url))});
    const picture = { width: 1, height: 1, pixels: new Uint8Array(4) };
    await Promise.all(Array.from({ length: 30 }, (_, i) => writePng(i + '.png', picture)));
    console.log(process.listenerCount('SIGINT'));`;
  const run = spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd });
  expect([`${run.stdout}`, `${run.stderr}`, readdirSync(cwd).length]).toEqual(['0\n', '', 30]);
});

test('what is not an opened scene, a job or a pixel is a UsageError', async () => {
  const { open, pixelAt, render, summarise, UsageError } = await import('../app/library.ts');
  const opened = await open('demo:triangle');
  const picture = { width: 1, height: 1, pixels: new Uint8Array(4) };
  for (const attempt of [
    () => render('a.ply'),
    () => render(open('demo:triangle')),
    () => render(opened, { job: { signal: 1 } }),
    async () => summarise('a.ply'),
    async () => pixelAt(picture, 1, 0),
  ])
    await expect(attempt()).rejects.toBeInstanceOf(UsageError);
});
