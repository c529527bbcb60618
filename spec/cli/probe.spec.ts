import { expectNear } from '../support/draw.ts';
import { fileWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const CAMERA = ['--size', '41x41', '--eye', '0,0,-2', '--target', '0,0,0'];
const twoSplats = () => fileWith('two.ply', ply([splatRow({ z: 1 }), splatRow()]));

test("--json gives the GPU's pixel, the reference's, and the splats front to back", () => {
  const { status, stdout } = vitrail([
    'probe',
    twoSplats(),
    ...CAMERA,
    '--pixel',
    '20,20',
    '--json',
  ]);
  expect(status).toBe(0);
  const { gpu, ...rest } = JSON.parse(stdout);
  expectNear(gpu, [96, 96, 96, 255]);
  expect(rest).toMatchObject({
    reference: [96, 96, 96, 255],
    contributions: [
      { kind: 'splat', index: 1, depth: 2, alpha: 0.5, lightLeft: 0.5 },
      { kind: 'splat', index: 0, depth: 3, alpha: 0.5, lightLeft: 0.25 },
    ],
  });
});

test('without it, the same is put in words', () => {
  const { stdout } = vitrail(['probe', 'demo:triangle', '--size', '64x48', '--pixel', '32,24']);
  expect(stdout).toMatch(/^Pixel +32,24 of 64x48\nGPU +\d+, \d+, \d+, 255\nReference +\d+, /);
  expect(stdout).toMatch(/1 contribution, front to back\n\nTriangle 0 of part 0\n/);
  expect(stdout).toMatch(/\n {2}UV, corrected +0\.\d{4}, 0\.\d{4}\n/);
});

test.each([
  [['--pixel', '41,0'], /no pixel 41,0 in a picture of 41x41/],
  [['--pixel', '1.5,2'], /a column and a row/],
  [['--pixel', '1,2', '--show', 'depth'], /colour only/],
  [[], /--pixel/],
])('%j is wrong usage', (flags, cause) => {
  expectFailure(vitrail(['probe', twoSplats(), ...CAMERA, ...flags]), 2, cause);
});

test("a difference under a map's shapes is explained", () => {
  const map = `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
    <objectgroup name="zones"><object x="2" y="2" width="12" height="12"/></objectgroup></map>`;
  const { stdout } = vitrail(['probe', fileWith('map.tmx', map), '--pixel', '8,8']);
  expect(stdout).toMatch(/Difference +\d+ of 255; the reference leaves out shapes/);
});
