import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { convert } from '../../../app/formats/convert/convert.ts';
import { countAfter, DECIMATION } from '../../../app/formats/convert/decimation.ts';
import { decodeImage } from '../../../app/formats/image.ts';
import { openScene } from '../../../app/formats/open.ts';
import { encodeSog, writeSogFolder } from '../../../app/formats/sog/write-files.ts';
import { choosePalette } from '../../../app/formats/sog/write-palette.ts';
import { hasSolidCores } from '../../../app/scene/splats.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import {
  converted,
  expectClose,
  largestGap,
  largestTurn,
  savedAsPly,
} from '../../support/formats.ts';
import { randomSplats, splatsOf } from '../../support/splats.ts';
import { expectFailure, vitrail } from '../../support/vitrail.ts';

const sceneIn = async (path, options = {}) => (await openScene(path, {}, options)).scene;
const jsonOf = (bytes) => JSON.parse(Buffer.from(bytes).toString());
const metaIn = (path) => jsonOf(unzipSync(readFileSync(path))['meta.json']);
const allIn = (folder) => readdirSync(folder, { recursive: true }).sort();
const logs = (values) => values.map(Math.log);

async function throughFolder(scene, options = {}) {
  const folder = folderWith();
  await writeSogFolder(scene, folder, options);
  return sceneIn(join(folder, 'meta.json'));
}

describe('one scene', () => {
  test('has the bytes that the specification gives', async () => {
    const quarterTurn = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
    const scene = splatsOf([
      { at: [1 - Math.E, 0, 0], opacity: 0, colour: [0, 1, 1] },
      { at: [0, 0, 0], opacity: 0.25, rotation: quarterTurn.map((value) => -value) },
      { at: [Math.E ** 3 - 1, 0, 0], opacity: 1.5625, rotation: [1, 0, 0, 0] },
    ]);
    const files = await encodeSog(scene);
    const channel = async (name, k) => {
      const { pixels } = await decodeImage(files.get(name));
      return [0, 1, 2].map((splat) => pixels[4 * splat + k]);
    };
    const { version, count, means, opacity } = jsonOf(files.get('meta.json'));
    expect([version, count, opacity]).toEqual([3, 3, { max: 1.5625 }]);
    expectClose([...means.mins, ...means.maxs], [-1, 0, 0, 3, 0, 0]);
    expect(await channel('means_u.webp', 0)).toEqual([0, 64, 255]);
    expect(await channel('quats.webp', 0)).toEqual([128, 128, 255]);
    expect(Math.abs((await channel('quats.webp', 2))[1] - 191.5)).toBe(0.5);
    expect(await channel('sh0.webp', 3)).toEqual([0, 102, 255]);
    // The colour under an alpha of zero is kept.
    expect(await channel('sh0.webp', 1)).toEqual([1, 1, 1]);
  });

  test('comes back as it was, but for rounding', () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({ degree: fc.nat(3), seed: fc.nat() }),
        fc.integer({ min: 1, max: 400 }),
        fc.record({ version: fc.constantFrom(2, 3), isQuick: fc.boolean() }),
        async (kind, count, options) => {
          const scene = randomSplats(count, kind);
          const back = await throughFolder(scene, options);
          expect(largestGap(back.positions, scene.positions)).toBeLessThan(3e-5);
          expect(largestGap(logs(back.scales), logs(scene.scales))).toBeLessThan(0.04);
          expect(largestTurn(back.rotations, scene.rotations)).toBeLessThan(1.3);
          expect(largestGap(back.opacities, scene.opacities)).toBeLessThan(0.005);
          expect(largestGap(back.harmonics, scene.harmonics)).toBeLessThan(0.03);
        },
      ),
      { seed: 1, numRuns: 12 },
    ));

  test('keeps the sizes of its subject, whatever those of the sky and of flat splats are', async () => {
    const scene = randomSplats(3000);
    scene.scales.forEach((scale, i) => i < 900 && (scene.scales[i] = i % 30 ? 1e6 * scale : 0));
    const { scales } = await throughFolder(scene);
    expect(largestGap(logs(scales.subarray(900)), logs(scene.scales.subarray(900)))).toBeLessThan(
      0.05,
    );
    expect(scales[0]).toBeLessThan(1e-12);
  });

  test('has a palette that finds the kinds of splat that there are', async () => {
    const [scene, kinds] = [
      randomSplats(2000, { degree: 1 }),
      randomSplats(50, { degree: 1, seed: 2 }),
    ];
    scene.harmonics.forEach((_, i) => (scene.harmonics[i] = kinds.harmonics[i % (50 * 12)]));
    const { count, entries, labels } = await choosePalette(scene, scene.opacities, 1000, {});
    expect(count).toBe(50);
    const chosen = Array.from(labels).flatMap((label) => [
      ...entries.subarray(9 * label, 9 * label + 9),
    ]);
    expectClose(
      chosen,
      scene.harmonics.filter((_, i) => i % 12 >= 3),
    );
  });

  test('keeps degree 4, solid cores, its up and its filter in version 3, and says what 2 loses', async () => {
    const scene = { ...randomSplats(20, { degree: 4 }), up: [0, 0, 1], antialiasVariance: 0.3 };
    scene.opacities[0] = 1.44;
    const input = await savedAsPly(scene);
    const third = await sceneIn((await converted(input, 'a.SOG')).path);
    expect(third).toMatchObject({ count: 20, shDegree: 4, antialiasVariance: 0.3 });
    expectClose([...third.up, Math.max(...third.opacities)], [0, 0, 1, 1.44], 0.01);
    expectClose(third.positions.toSorted(), scene.positions.toSorted(), 3e-5);

    const { path, notes } = await converted(input, 'a.sog', { sogVersion: 2 });
    expect(metaIn(path)).toMatchObject({ version: 2, model: 'antialiased', shN: { bands: 3 } });
    for (const loss of ['above degree 3', 'widened 1 splat', '--antialias 0.3'])
      expect(notes).toMatch(loss);
  });

  test('is refused if a stray would coarsen it too much', async () => {
    const scene = randomSplats(600, { size: 1e-4 });
    scene.positions.forEach((value, i) => (scene.positions[i] = i === 0 ? 1e30 : value / 1000));
    await expect(converted(await savedAsPly(scene), 'a.sog')).rejects.toThrow(
      /out of place.*--crop/,
    );
  });
});

describe('a streamed scene', () => {
  const leavesOf = (region) => region.children?.flatMap(leavesOf) ?? [region];
  const holds = ({ min, max }, point) =>
    point.every((value, k) => min[k] <= value && value <= max[k]);
  const small = () => savedAsPly(randomSplats(40));

  test('has halving levels, whose splats lie in the bounds of their leaves', async () => {
    const scene = { ...randomSplats(4100, { size: 1e-6 }), up: [1, 0, 0] };
    const { path, notes } = await converted(await savedAsPly(scene), 'new/lod-meta.json');
    const { counts, lodLevels, filenames, tree } = jsonOf(readFileSync(path));
    expect([lodLevels, counts, leavesOf(tree).length]).toEqual([3, [4100, 2050, 1025], 5]);
    expect(notes).toMatch('made 3 levels');
    for (const [lod, total] of counts.entries()) {
      const { positions } = await sceneIn(join(dirname(path), filenames[lod]));
      let seen = 0;
      for (const { bound, lods } of leavesOf(tree).filter((leaf) => lod in leaf.lods)) {
        expect(lods[lod]).toMatchObject({ file: lod, offset: seen });
        expect([bound.min, bound.max].every((corner) => holds(tree.bound, corner))).toBe(true);
        const points = Array.from({ length: lods[lod].count }, () =>
          positions.subarray(3 * seen, 3 * ++seen),
        );
        expect(points.filter((point) => !holds(bound, point))).toEqual([]);
      }
      expect(seen).toBe(total);
      expect(await sceneIn(path, { lod })).toMatchObject({ count: total, up: [1, 0, 0] });
    }
    const volumeOf = ({ bound }) =>
      bound.min.reduce((all, least, k) => all * (bound.max[k] - least), 1);
    expect(Math.max(...leavesOf(tree).map(volumeOf))).toBeLessThan(volumeOf(tree) / 2);
    expectClose((await sceneIn(path)).positions.toSorted(), scene.positions.toSorted(), 3e-5);
  });

  test.each([1, 3000])('can be of %i splats at one point', async (count) => {
    const input = await savedAsPly(splatsOf(Array(count).fill({ at: [1, 2, 3] })));
    const { path } = await converted(input, 'lod-meta.json', { sogVersion: 2 });
    expect((await sceneIn(path)).count).toBe(count);
  });

  test.each(['new/lod-meta.json', 'lod-meta.json'])(
    'leaves nothing of %s if it is cancelled',
    async (name) => {
      const [folder, controller] = [folderWith(), new AbortController()];
      let drafted = [];
      const onProgress = (activity) => {
        if (activity !== 'Merging') return;
        drafted = allIn(folder);
        controller.abort();
      };
      const writing = convert(
        await small(),
        join(folder, name),
        {},
        { signal: controller.signal, onProgress },
      );
      await expect(writing).rejects.toThrow(/aborted/);
      expect(drafted.join()).toMatch('sh0.webp');
      expect(allIn(folder)).toEqual([]);
    },
  );

  test("replaces an earlier scene's chunks, and nothing else", async () => {
    const { path } = await converted(
      await savedAsPly(randomSplats(40, { degree: 1 })),
      'lod-meta.json',
    );
    const folder = dirname(path);
    writeFileSync(join(folder, '1_0/notes.txt'), 'mine');
    const before = allIn(folder);
    await expect(convert(await small(), path)).rejects.toThrow('give --overwrite');
    await expect(convert(join(folder, '1_0/meta.json'), path, { overwrite: true })).rejects.toThrow(
      'one of the inputs',
    );
    expect(allIn(folder)).toEqual(before);

    await convert(await savedAsPly(randomSplats(1)), path, { overwrite: true });
    expect(readdirSync(folder).sort()).toEqual(['0_0', '1_0', 'lod-meta.json']);
    expect(readdirSync(join(folder, '1_0'))).toEqual(['notes.txt']);
    expect(readdirSync(join(folder, '0_0'))).toHaveLength(6);
    expect((await sceneIn(path)).count).toBe(1);
  });

  test('removes no file that an earlier index names outside its chunks, and replaces none', async () => {
    const index = JSON.stringify({ filenames: ['../kept/meta.json'] });
    const folder = folderWith({ 'kept/meta.json': 'mine', 'out/lod-meta.json': index });
    const write = async () =>
      convert(await small(), join(folder, 'out/lod-meta.json'), { overwrite: true });
    mkdirSync(join(folder, 'out/3_0'));
    await write();
    expect(readFileSync(join(folder, 'kept/meta.json'), 'utf8')).toBe('mine');

    writeFileSync(join(folder, 'out/lod-meta.json'), index);
    const before = allIn(folder);
    await expect(write()).rejects.toThrow(/0_0\/meta.json.* is in the way/);
    expect(allIn(folder)).toEqual(before);
  });
});

describe('--decimate', () => {
  test('takes a count or a share', () => {
    const allowed = (text) => DECIMATION.allows(DECIMATION.parse(text));
    expect(['1', '2e5', '0.5%', '100%'].filter((text) => !allowed(text))).toEqual([]);
    expect(
      ['', '%', '0', '0%', '-3', '0.25', '101%', '1,000', '1,5%', '0x10'].filter(allowed),
    ).toEqual([]);
    expect(['29%', '0.1%', 7, 500, undefined].map((each) => countAfter(100, each))).toEqual([
      29, 1, 7, 100, 100,
    ]);
  });

  test('gives solid cores only to the formats that hold them', async () => {
    const input = await savedAsPly(splatsOf(Array(8).fill({ at: [0, 0, 0] })));
    const outputs = await Promise.all(
      ['a.ply', 'a.sog', 'a.splat'].map(async (name) =>
        sceneIn((await converted(input, name, { decimate: 2 })).path),
      ),
    );
    expect(outputs.map(({ count }) => count)).toEqual([2, 2, 2]);
    expect(outputs.map(hasSolidCores)).toEqual([true, true, false]);
    expect(outputs[2].scales[0]).toBeGreaterThan(0.12);
  });

  test('is a flag, and counts what the cut leaves', async () => {
    const scene = randomSplats(100);
    scene.opacities.fill(0.01, 0, 60).fill(0.5, 60);
    const [input, cwd] = [await savedAsPly(scene), folderWith()];
    const run = (...args) => vitrail(['convert', ...args], { cwd });
    const { stderr } = run(
      input,
      'a.sog',
      '--min-opacity=0.1',
      '--decimate=25%',
      '--sog-version=2',
    );
    expect(stderr).toMatch('merged 40 splats into 10');
    expect(metaIn(join(cwd, 'a.sog'))).toMatchObject({ version: 2, count: 10 });
    expectFailure(
      run(fileWith('a.xyz', '1 2 3\n'), 'a.ply', '--decimate=5'),
      1,
      /these are points/,
    );
    expectFailure(run(input, 'my-lod-meta.json'), 2, /the very name lod-meta.json/);
    expect(allIn(cwd)).toEqual(['a.sog']);
  });
});
