// Whatever is converted to whatever, the first view shows the same side, the same way up.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { openScene } from '../../../app/formats/open.ts';
import { openTogether } from '../../../app/formats/open-together.ts';
import { sceneBounds } from '../../../app/project/kinds/kinds.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { reference } from '../../reference/support.ts';
import { psnr } from '../../support/draw.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, converted, expectClose, savedAsPly } from '../../support/formats.ts';
import { ply, splatRow } from '../../support/ply.ts';
import { randomSplats } from '../../support/splats.ts';

const size = { width: 48, height: 48 };
const firstView = async (path) => reference((await openScene(path)).scene, { size });
const through = async (scene, ...target) =>
  (await converted(await savedAsPly(scene), ...target)).path;

async function spzDeclaring(value, scene) {
  const bytes = gunzipSync(readFileSync(await through(scene, 'a.spz')));
  bytes[14] |= 2;
  return fileWith('a.spz', bytesOf(bytes, Uint32Array.of(0xadbe0003, 4, value)));
}

/** As another program may write it, with a turned node. */
async function gltfTurned(rotation, scene) {
  const bytes = readFileSync(await through(scene, 'a.glb'));
  const end = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.toString('utf8', 20, end));
  json.nodes[0].rotation = rotation;
  json.buffers[0].uri = `data:application/octet-stream;base64,${bytes.toString('base64', end + 8)}`;
  return fileWith('a.gltf', JSON.stringify(json));
}

const TARGETS = [
  ['b.ply', {}],
  ['b.ply', { scale: 2 }],
  ['b.ply', { for: 'blender' }],
  ['b.compressed.ply', {}],
  ['b.spz', {}],
  ['b.splat', {}],
  ['b.glb', {}],
];
const UPS = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, -1],
  [0.6, -0.8, 0],
  [0.48, 0.6, 0.64],
];
const SOURCES = [
  ...TARGETS.map((target) => [JSON.stringify(target), (scene) => through(scene, ...target)]),
  ...UPS.map((up) => [`a PLY whose up is ${up}`, (scene) => savedAsPly({ ...scene, up })]),
  ...[1, 7, 9, 12, 14, 15].map((value) => [
    `an SPZ of axes ${value}`,
    (scene) => spzDeclaring(value, scene),
  ]),
  ['a turned glTF', (scene) => gltfTurned([0, 0.6, 0, 0.8], scene)],
];

/** Formats round and sort differently, which leaves about 38. Another side gives 20 at most. */
const LEAST_DECIBELS = 28;

test.each(SOURCES)('%s opens on the same side in every format', (_, save) =>
  fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      const source = await save(randomSplats(40, { seed, size: 0.3 }));
      const expected = await firstView(source);
      for (const target of TARGETS) {
        const decibels = psnr(await firstView((await converted(source, ...target)).path), expected);
        expect([target, Math.min(decibels, LEAST_DECIBELS)]).toEqual([target, LEAST_DECIBELS]);
      }
    }),
    { numRuns: 2 },
  ),
);

test("a scan's front is at +Z in a GLB, and the two lie together in one scene", async () => {
  const input = fileWith('a.ply', ply([splatRow({ x: 1, y: -2, z: -3 })]));
  const { path } = await converted(input, 'a.glb');
  const { scene } = await openScene(path);
  expectClose(scene.positions, [1, 2, 3]);
  const { eye, target } = composeShot(scene).pose;
  expect(eye[2]).toBeGreaterThan(target[2]);
  const { min, max } = sceneBounds((await openTogether([input, path])).scene);
  expectClose([...min, ...max], [1, -2, -3, 1, -2, -3]);
});

test.each(['vitrail', 'splat-transform 2.7.1'])('a GLB by %s has its front at -Z', async (by) => {
  const input = fileWith('a.ply', ply([splatRow({ x: 1, y: -2, z: -3 })]));
  const glb = readFileSync((await converted(input, 'a.glb')).path);
  const jsonEnd = 20 + glb.readUint32LE(12);
  const json = JSON.parse(glb.subarray(20, jsonEnd).toString());
  json.asset.generator = by;
  json.buffers[0].uri = `data:;base64,${glb.subarray(jsonEnd + 8).toString('base64')}`;
  const { scene } = await openScene(fileWith('b.gltf', JSON.stringify(json)));
  const { eye, target } = composeShot(scene).pose;
  expect(eye[2]).toBeLessThan(target[2]);
});

test.each([
  ['b.ply', {}, [-2, 1, 3], [0, 0, 1]],
  ['b.ply', { for: 'blender' }, [-2, 1, 3], [0, 0, 1]],
  ['b.spz', {}, [-2, 3, -1], [0, 1, 0]],
])('a scene with Z up stays upright when turned about Z, in %s %j', async (name, edits, at, up) => {
  const row = splatRow({ x: 1, y: 2, z: 3 });
  const input = fileWith('a.ply', ply([row], { comments: ['Vertical Axis: z'] }));
  const { path } = await converted(input, name, { ...edits, rotate: [0, 0, 90] });
  const { scene } = await openScene(path);
  expectClose([...scene.positions, ...scene.up], [...at, ...up]);
});
