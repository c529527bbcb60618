import { join } from 'node:path';
import { readImage } from '../../app/formats/image.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

test('with no name, it lists the labs', () => {
  expect(vitrail(['lab']).stdout.match(/^\w+/gm).join(' ')).toBe(
    'barycentric perspective sampler blending projection precision skinning easing',
  );
});

test('--json and --text give the numbers for the settings, and need no Vulkan', () => {
  const env = { VK_ICD_FILENAMES: join(folderWith(), 'none.json') };
  const run = (flag) => vitrail(['lab', 'perspective', '--set', 'rightW=3', flag], { env }).stdout;
  expect(JSON.parse(run('--json'))).toMatchObject({
    name: 'perspective',
    values: { leftW: 1, rightW: 3 },
    numbers: { 'affine u': 0.5, 'correct u': expect.closeTo(0.25, 9) },
  });
  expect(run('--text')).toMatch(/\ncorrect u +0\.2500\n[^]*\n {2}rightW=3 +w at the right edge: /);
});

test('-o draws it with no display, at the size and with the settings', async () => {
  const output = join(folderWith(), 'lab.png');
  const flags = ['--size', '480x290', '--set', 'background=#102030', '-o', output];
  expect(vitrail(['lab', 'blending', ...flags])).toEqual({ status: 0, stdout: '', stderr: '' });
  const picture = await readImage(output);
  expect(picture).toMatchObject({ width: 480, height: 290 });
  expectNear(pixelAt(picture, 14, 40), [0x10, 0x20, 0x30, 255]);
});

test.each([
  [['optics'], 2, /no lab called "optics"; the labs are barycentric/],
  [['-o', 'lab.png'], 2, /name a lab/],
  [['easing', '--set', 't=2', '--json'], 2, /t takes a number from 0 to 1/],
])('%j fails with status %d', (args, status, cause) => {
  expectFailure(vitrail(['lab', ...args]), status, cause);
});
