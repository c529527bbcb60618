import { maxDifference, open, render, renderViews, UsageError } from '../app/library.ts';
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
])('%j is refused', async (view) => {
  const rendering = render(await open('demo:triangle'), { ...view, validate: true });
  await expect(rendering).rejects.toThrow(UsageError);
});

test('a cancelled job draws no further view', async () => {
  const job = { signal: AbortSignal.abort(new Error('enough')) };
  const rendering = renderViews(await open('demo:triangle'), [{ size }], { job, reference: true });
  await expect(rendering).rejects.toThrow('enough');
});
