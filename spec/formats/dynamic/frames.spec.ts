import { join } from 'node:path';
import { convert } from '../../../app/formats/convert/convert.ts';
import { openScene } from '../../../app/formats/open.ts';
import { folderWith } from '../../support/files.ts';
import { ply, splatRow } from '../../support/ply.ts';

const frame = (x) => ply([splatRow({ x })]);
const FILES = { 'take2_10.ply': frame(10), 'take2_9.PLY': frame(9), 'take2_100.ply': frame(100) };

test('frames go by their numbers, and other files are left out', async () => {
  const others = {
    '._take2_1.ply': 'x',
    'notes1.txt': 'x',
    'input.ply': frame(0),
    'a1.ply': frame(0),
  };
  const { sequence, notes } = await openScene(folderWith({ ...FILES, ...others }));
  const scenes = await Promise.all([0, 1.9, 2, 3].map((position) => sequence.frameAt(position)));
  expect([sequence.frames, ...scenes.map(({ positions }) => positions[0])]).toEqual([
    3, 9, 10, 100, 100,
  ]);
  expect(notes).toEqual([expect.stringMatching(/left out 2 files/)]);
});

test('a bad frame is named when it is reached', async () => {
  const { sequence } = await openScene(
    folderWith({ ...FILES, 'take2_11.ply': ply([{ x: 0, y: 0, z: 0 }]) }),
  );
  await expect(sequence.frameAt(2)).rejects.toThrow('take2_11.ply: a frame must hold splats');
});

test('a folder with no frames is refused', () =>
  expect(openScene(folderWith({ 'scan.ply': frame(0) }))).rejects.toThrow('no numbered frames'));

test('no frame can be overwritten by a conversion', async () => {
  const folder = folderWith(FILES);
  await expect(convert(folder, join(folder, 'take2_100.ply'), { overwrite: true })).rejects.toThrow(
    'one of the inputs',
  );
});
