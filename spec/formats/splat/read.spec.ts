import { SH_C0 } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, expectClose, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

const ONE = bytesOf(
  Float32Array.of(1, 2, 3, 0.5, 0.25, 2),
  Uint8Array.of(255, 0, 51, 102, 158, 128, 88, 128),
);

test('unpacks each field', async () => {
  const { scene } = await openBytes('a.Splat', ONE);
  expectClose(
    [...scene.positions, ...scene.scales, ...scene.opacities],
    [1, 2, 3, 0.5, 0.25, 2, 0.4],
  );
  expectClose(
    scene.harmonics,
    [0.5, -0.5, -0.3].map((value) => value / SH_C0),
  );
  expectClose(scene.rotations, [0, -0.8, 0, 0.6]);
});

test('a file that is cut off, or something else, is refused', async () => {
  await expect(openBytes('a.splat', ONE.subarray(1))).rejects.toThrow(
    '31 bytes is no multiple of 32',
  );
  await expect(openBytes('a.splat', '<!DOCTYPE html>'.padEnd(64))).rejects.toThrow(
    'looks like a web page',
  );
});

test('survives damage', () => fuzz(fileWith('a.splat', ''), bytesOf(ONE, ONE, ONE)));
