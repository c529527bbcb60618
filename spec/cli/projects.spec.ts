import { renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  convert,
  edit,
  open,
  pixelAt,
  render,
  saveProject,
  UsageError,
} from '../../app/library.ts';
import { twoScans } from '../support/projects.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

test('a project is a file for every command', async () => {
  const { folder: cwd, path, b } = await twoScans();
  const run = (line) => vitrail(line.split(' '), { cwd });
  const json = (line) => JSON.parse(run(`${line} --json`).stdout);
  expect(run('convert scans/a.ply b.spz work.vitrail').status).toBe(0);
  const pose = { eye: [0, 0, -4], target: [0, 0, 0], up: [0, -1, 0], fov: 40 };
  const edited = await edit(await open(path), {
    objects: [{ isHidden: true }, { name: 'Bust', rotate: [10, 20, 30], saturation: 0 }],
    views: [{ name: 'Front', pose }],
  });
  await saveProject(path, edited);

  expect(json('info work.vitrail')).toMatchObject({
    format: 'project',
    objects: [{ isHidden: true }, { name: 'Bust', count: 163 }],
    views: ['Front'],
  });
  const shot = 'work.vitrail --view Front --size 32x24';
  const picture = await render(edited, {
    ...pose,
    size: { width: 32, height: 24 },
    reference: true,
  });
  const [grey, ...others] = pixelAt(picture, 16, 12);
  expect([grey > 20, others]).toEqual([true, [grey, grey, 255]]);
  expect(json(`probe ${shot} --pixel 16,12`)).toMatchObject({
    reference: [grey, grey, grey, 255],
    gpu: [expect.closeTo(grey, -0.5), expect.anything(), expect.anything(), 255],
  });
  for (const line of [`bench ${shot} --frames 1`, `layers ${shot} -o eyes`, `frame ${shot} --text`])
    expect([line, run(line).status]).toEqual([line, 0]);

  renameSync(b, join(cwd, 'scans', 'moved.spz'));
  expectFailure(run(`render ${shot} -o a.png`), 1, /b.spz is missing; give --find/);
  expect(run('convert work.vitrail work.vitrail --find . --overwrite').status).toBe(0);
  expectFailure(
    run('render work.vitrail --view Back -o a.png'),
    2,
    /no saved view "Back"; it has "Front"/,
  );
});

test('the library refuses slips in its projects and conversions', async () => {
  const { opened, a, path } = await twoScans();
  for (const attempt of [
    () => edit(opened, { objects: { 2: {} } }),
    () => edit(opened, { objects: [{ scale: 0 }] }),
    () => edit(opened, { objects: [{ exposur: 1 }] }),
    () => edit(opened, { views: [{ name: 'No pose' }] }),
    () => edit(opened, { path: { keys: [], seconds: 1, easing: 'linear' } }),
    () => convert(a, path, { rotate: 90 }),
    () => saveProject(path, opened.project),
  ])
    await expect(attempt()).rejects.toBeInstanceOf(UsageError);
});
