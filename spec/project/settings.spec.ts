import { Command } from 'commander';
import { addPictureFlags, pictureOptionsOf } from '../../app/cli/picture-flags.ts';
import { SETTINGS, wordsFor } from '../../app/project/settings.ts';

const EXAMPLES = {
  savedView: 'Front door',
  find: new Set(['scans', 'old scans']),
  acceptChanged: true,
  skipMissing: true,
  size: { width: 30, height: 20 },
  background: [1, 0, 0, 1],
  seconds: 1.5,
  fps: 12,
  mode: 'depth',
  eye: [-1, 2, 3e-9],
  target: [636000.125, 0, 0],
  up: [0, 0, 1],
  fov: 33,
  near: 0.25,
  region: { x: -4, y: 5, width: 6, height: 7 },
  hiddenLayers: new Set(['a, b', '']),
  revealedLayers: new Set(['c']),
  parallax: true,
  showGrid: true,
  animation: 'Run, fast',
  variant: 'Beach',
  samples: 1,
  antialias: 0.1,
  splatPath: 'blend',
  shDegree: 0,
  lod: 99,
  trails: true,
  hideBackground: true,
  columns: 'id,y,x,z',
  pointColour: 'height',
  pointSize: 2,
  crop: { min: [-1, -2, -3], max: [1, 2, 3] },
  minOpacity: 0.5,
  maxSize: 4,
};

test('every setting comes back from its own flag as it was', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(Object.keys(SETTINGS).sort());
  const command = addPictureFlags(new Command().exitOverride());
  command.parse(wordsFor(EXAMPLES), { from: 'user' });
  expect(pictureOptionsOf(command)).toMatchObject(EXAMPLES);
});

test("a flag that is left out does not hide a command's own default, nor take its own flag", () => {
  const own = new Command().option('--mode <mode>');
  const command = addPictureFlags(own).parse(['--mode', 'multiview'], { from: 'user' });
  expect(Object.keys(pictureOptionsOf(command))).toEqual(['cut']);
});
