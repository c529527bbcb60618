import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { openScene } from '../../../app/formats/open.ts';
import { encodeSog, writeSogFolder } from '../../../app/formats/sog/write-files.ts';
import { withRenderer } from '../../../app/headless/picture.ts';
import { hasTool } from '../../../app/project/kinds/kinds.ts';
import { drawReference, explainPixel } from '../../../app/project/reference.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { summarise } from '../../../app/project/summary.ts';
import { mergeSplats } from '../../../app/scene/merge.ts';
import { pixelAt, psnr } from '../../support/draw.ts';
import { folderWith } from '../../support/files.ts';
import { splatsOf, wallOf } from '../../support/splats.ts';

const REGIONS = 8;
const SIDES = [40, 20, 10];
/** Each level has a colour of its own, so that a picture tells which was drawn. */
const COLOURS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const centreOf = (region) => [2 * (region % 4) - 3, 2 * (region >> 2) - 1, region / 10];

/** Walls side by side, two to a chunk, before a sky that the lod-meta.json does not name. */
async function streamedFolder() {
  const folder = folderWith();
  const filenames = [];
  const children = Array.from({ length: REGIONS }, (_, region) => ({
    bound: {
      min: centreOf(region).map((each) => each - 1),
      max: centreOf(region).map((each) => each + 1),
    },
    lods: {},
  }));
  for (const [level, side] of SIDES.entries()) {
    for (let first = 0; first < REGIONS; first += 2) {
      const walls = [first, first + 1].map((region, i) => {
        children[region].lods[level] = {
          file: filenames.length,
          offset: i * side ** 2,
          count: side ** 2,
        };
        const shaded = (_x, _y, random) =>
          COLOURS[level].map((each) => each * (0.6 + 0.4 * random()));
        return { ...wallOf(side, shaded, (random) => random() / 20), origin: centreOf(region) };
      });
      const name = `${level}_${first / 2}`;
      filenames.push(`${name}/meta.json`);
      await writeSogFolder(mergeSplats([splatsOf([]), ...walls]), join(folder, name), {
        isQuick: true,
      });
    }
  }
  const sky = await encodeSog(
    splatsOf([{ at: [0, 0, 50], scale: [90, 90, 0.1], colour: [1, 1, 1], opacity: 0.5 }]),
    {},
    {},
  );
  writeFileSync(join(folder, 'environment.sog'), zipSync(Object.fromEntries(sky)));
  writeFileSync(
    join(folder, 'lod-meta.json'),
    JSON.stringify({ lodLevels: 3, environment: null, filenames, tree: { children } }),
  );
  return folder;
}

const size = { width: 160, height: 90 };
const CAMERA = { size, eye: [0.3, 0.1, -6], target: [0, 0, 0], up: [0, -1, 0], fov: 50, near: 0.1 };
const streamed = (folder) => openScene(folder, {}, { streamsAbove: 1000 });
const WHOLE = REGIONS * SIDES[0] ** 2 + 1;

let sound;
beforeAll(async () => (sound = await streamedFolder()));

test('only the coarsest level and the sky are read, and they cannot be edited as if they were all', async () => {
  const opened = await streamed(sound);
  expect(opened.scene.count).toBe(REGIONS * SIDES[2] ** 2 + 1);
  expect(summarise(opened).count).toBe(WHOLE);
  expect(hasTool(opened.scene, 'crop')).toBe(false);
  for (const options of [{}, { lod: 0, streamsAbove: 1000 }, { streamsAbove: WHOLE }])
    expect((await openScene(sound, {}, options)).scene).toMatchObject({ count: WHOLE });
});

test.each(['tiles', 'blend'])(
  'by %s, its exact picture and its probe are those of the whole, with room for a third',
  async (splatPath) => {
    const [{ scene }, { scene: whole }] = [await streamed(sound), await openScene(sound)];
    await withRenderer(
      scene,
      CAMERA,
      { validate: true, splatPath, sliceSize: 2048, poolBytes: 250_000 },
      (renderer) => {
        for (const eye of [CAMERA.eye, [-5, 1, -2]]) {
          const { view } = composeShot(scene, { ...CAMERA, eye });
          renderer.render(view);
          expect(psnr(renderer.capture()[0], drawReference(whole, size, view))).toBeGreaterThan(60);
          expect(explainPixel(scene, size, view, 81, 40)).toEqual(
            explainPixel(whole, size, view, 81, 40),
          );
        }
      },
    );
  },
);

test('drafts start from the coarsest level, and come to the finest where the camera is, within their room', async () => {
  const { scene } = await streamed(sound);
  await withRenderer(scene, CAMERA, { validate: true, poolBytes: 600_000 }, async (renderer) => {
    const levelAt = (region) => {
      const target = centreOf(region);
      const { view } = composeShot(scene, {
        ...CAMERA,
        target,
        eye: target.with(2, -0.5),
        fov: 30,
      });
      renderer.render({ ...view, draftMs: 1000 });
      const pixel = pixelAt(renderer.capture()[0], 80, 45).slice(0, 3);
      // While one level fades into the next, the sky must not show through.
      expect(Math.min(...pixel)).toBeLessThan(12);
      return pixel.findIndex((each) => each > 0.9 * pixel.reduce((sum, other) => sum + other));
    };
    for (const region of [0, 3, 7, 4, 0]) {
      const levels = new Set();
      while (!levels.has(0)) await setTimeout(15, levels.add(levelAt(region)));
      // By the second visit to the first, it has been let go to make room.
      expect([...levels][0]).toBe(2);
    }
  });
});

test.each([
  ['missing', (folder) => rmSync(join(folder, '0_1'), { recursive: true })],
  ['damaged', (folder) => truncateSync(join(folder, '0_1/sh0.webp'), 60)],
])('a %s chunk gives a note, and leaves the rest', async (_, spoil) => {
  const folder = await streamedFolder();
  spoil(folder);
  const [opened, whole] = [await streamed(folder), await openScene(folder)];
  expect(whole.scene.count).toBe(WHOLE - 2 * SIDES[0] ** 2);
  expect(whole.notes.join()).toMatch(/left out 1 chunk that could not be read: "0_1\/meta.json"/);
  const notes = [...opened.notes];
  await withRenderer(
    opened.scene,
    CAMERA,
    { validate: true, onNote: (note) => notes.push(note) },
    (renderer) => {
      const { view } = composeShot(opened.scene, CAMERA);
      renderer.render(view);
      expect(psnr(renderer.capture()[0], drawReference(whole.scene, size, view))).toBeGreaterThan(
        60,
      );
    },
  );
  expect(notes.filter((note) => /could not be read.*0_1/.test(note))).toHaveLength(1);
});

test('with no chunk left, it is refused with the cause', async () => {
  const folder = await streamedFolder();
  for (let chunk = 0; chunk < 4; chunk++) rmSync(join(folder, `0_${chunk}`), { recursive: true });
  await expect(openScene(folder)).rejects.toThrow(/"0_0\/meta.json": no such file/);
});
