import { linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { convert } from '../../../app/formats/convert/convert.ts';
import { openScene } from '../../../app/formats/open.ts';
import { allocateSplats, copySplat, SH_C0 } from '../../../app/scene/splats.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import {
  converted,
  expectClose,
  largestGap,
  largestTurn,
  savedAsPly,
  worldPositions,
} from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { ply, splatRow } from '../../support/ply.ts';
import { randomSplats } from '../../support/splats.ts';

const reopened = async (...args) => (await openScene((await converted(...args)).path)).scene;

/** The splats of `scene`, each in the place of the nearest one of `model`. */
function inOrderOf(model, scene) {
  const ordered = allocateSplats(scene.count, scene.shDegree);
  const [ours, theirs] = [scene.positions, model.positions];
  for (let i = 0; i < 3 * model.count; i += 3) {
    let [nearest, least] = [0, Infinity];
    for (let j = 0; j < ours.length; j += 3) {
      const squared =
        (ours[j] - theirs[i]) ** 2 +
        (ours[j + 1] - theirs[i + 1]) ** 2 +
        (ours[j + 2] - theirs[i + 2]) ** 2;
      if (squared < least) [nearest, least] = [j, squared];
    }
    copySplat(scene, nearest / 3, ordered, i / 3);
  }
  return ordered;
}

/** Half a step of each quantity, for scenes from randomSplats. Turns are in degrees. */
const SPZ = {
  position: 2 ** -13,
  logScale: 1 / 32,
  opacity: 1 / 510,
  colour: 1 / 510 / 0.15,
  rest: 4 / 128,
  turn: 0.3,
};
const EXACT = { position: 0, logScale: 0, opacity: 0, colour: 0, rest: 0, turn: 0.1 };
const MOST_DEGREES = { 'a.splat': 0, 'a.glb': 3 };
const FORMATS = [
  // A scale too slight to show keeps the rows from being merely copied.
  ['a.ply', { scale: 1 + 2 ** -40 }, EXACT],
  [
    'a.compressed.ply',
    {},
    {
      position: 1 / 1023,
      logScale: 1.6 / 1023,
      opacity: 1 / 510,
      colour: 1.5 / 255,
      rest: 1 / 64,
      turn: 0.3,
    },
  ],
  ['a.glb', {}, EXACT],
  ['a.spz', {}, SPZ],
  // Version 2 leaves w to be worked out, which is ill-conditioned near half a turn.
  ['a.spz', { spzVersion: 2 }, { ...SPZ, turn: 14 }],
  ['a.splat', {}, { position: 0, logScale: 0, opacity: 1 / 510, colour: 1 / 510 / SH_C0, turn: 1 }],
];

test.each(FORMATS)('a round trip through %s %j stays within its steps', (name, edits, most) =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 600 }),
      fc.nat(4),
      fc.nat(),
      async (count, wanted, seed) => {
        const degree = Math.min(wanted, MOST_DEGREES[name] ?? 4);
        const before = randomSplats(count, { degree, seed });
        const { path } = await converted(await savedAsPly(before), name, edits);
        const after = inOrderOf(before, await reopened(path, 'b.ply'));
        const gap = (pick) => largestGap(pick(after), pick(before)) - 2e-6;
        const isBase = (i) => i % (3 * (degree + 1) ** 2) < 3;

        expect(gap(({ positions }) => positions)).toBeLessThan(most.position);
        expect(gap(({ scales }) => scales.map(Math.log))).toBeLessThan(most.logScale);
        expect(gap(({ opacities }) => opacities)).toBeLessThan(most.opacity);
        expect(gap(({ harmonics }) => harmonics.filter((_, i) => isBase(i)))).toBeLessThan(
          most.colour,
        );
        expect(gap(({ harmonics }) => harmonics.filter((_, i) => !isBase(i)))).toBeLessThan(
          most.rest ?? 0,
        );
        expect(largestTurn(after.rotations, before.rotations)).toBeLessThan(most.turn);
      },
    ),
    { numRuns: 12 },
  ),
);

const ONE = () =>
  fileWith(
    'in.ply',
    ply([splatRow({ x: 1, y: 2, z: 3, label: 5 })], { comments: ['postshot.anti_aliasing=1'] }),
  );

test('it cuts, scales, rotates and translates, in that order', async () => {
  const edits = {
    cut: { crop: { min: [1, 2, 3], max: [1, 2, 3] } },
    scale: 2,
    rotate: [0, 0, 90],
    translate: [10, 0, 0],
  };
  const scene = await reopened(ONE(), 'a.ply', edits);
  expectClose([...worldPositions(scene), scene.scales[0]], [6, 2, 6, 2 * Math.exp(-2)]);
});

test.each([
  ['a.ply', /dropped "label"$/],
  ['a.compressed.ply', /dropped "label"\n/],
  ['a.spz', /dropped "label", the header's comments/],
  ['a.glb', /only vitrail will find/],
])('%s keeps the anti-aliasing flag, and says what it dropped', async (name, dropped) => {
  const { path, notes } = await converted(ONE(), name, { scale: 2 });
  expect((await openScene(path)).scene.antialiasVariance).toBe(0.1);
  expect(notes).toMatch(dropped);
  expect((await reopened(path, 'b.ply')).antialiasVariance).toBe(0.1);
});

test('a format with no flag says how to view the scene, and what it clipped', async () => {
  const scene = { ...randomSplats(5, { degree: 1 }), antialiasVariance: 0.3 };
  scene.harmonics[0] = 5;
  const { notes } = await converted(await savedAsPly(scene), 'a.splat');
  expect(notes).toMatch(/above degree 0[^]*clipped 1 colour value[^]*--antialias 0.3/);
});

test("Blender gets INRIA's 62 properties in order, with Z up", async () => {
  const scene = randomSplats(1, { degree: 1 });
  scene.scales[2] = 0;
  scene.opacities[0] = 1;
  const { path } = await converted(await savedAsPly(scene), 'a.ply', { for: 'blender' });
  const bytes = readFileSync(path);
  const numbered = (name, count) => Array.from({ length: count }, (_, i) => `${name}_${i}`);
  expect(
    [...bytes.toString('latin1').matchAll(/^property float (\w+)$/gm)].map(([, name]) => name),
  ).toEqual([
    ...['x', 'y', 'z', 'nx', 'ny', 'nz', ...numbered('f_dc', 3), ...numbered('f_rest', 45)],
    ...['opacity', ...numbered('scale', 3), ...numbered('rot', 4)],
  ]);
  const row = new Float32Array(new Uint8Array(bytes.subarray(-248)).buffer);
  const [[x, y, z], sh] = [scene.positions, scene.harmonics];
  expectClose(row.slice(0, 6), [x, z, -y, 0, 0, 0]);
  // The first band is -y, z, -x; green's starts at f_rest_15.
  expectClose(row.slice(9 + 15, 9 + 20), [-sh[7], sh[4], sh[10], 0, 0]);
  expect(row.every(Number.isFinite)).toBe(true);
  expectClose((await openScene(path)).scene.up, [0, 0, 1]);
});

test('a scene that names its own up is stood upright in a format that cannot', async () => {
  const input = fileWith('a.ply', ply([splatRow({ x: 2 })], { comments: ['Vertical axis: x'] }));
  expectClose((await reopened(input, 'a.spz')).positions, [0, 2, 0]);
  expectClose((await reopened(input, 'a.compressed.ply')).up, [1, 0, 0]);
});

describe('a geo-referenced scene', () => {
  const scene = { ...randomSplats(30), origin: [494992, -4878816, 112] };

  test('keeps its coordinates in a PLY', async () => {
    const moved = await reopened(await savedAsPly(scene), 'a.ply', { translate: [0.001, 0, 0] });
    expectClose(
      worldPositions(moved),
      worldPositions(scene).map((x, i) => (i % 3 ? x : x + 0.001)),
    );
  });

  test.each(['a.spz', 'a.splat', 'a.compressed.ply'])(
    'is refused by %s, with a remedy that works',
    async (name) => {
      const [input, rotate] = [await savedAsPly(scene), [10, 20, 30]];
      const message = await converted(input, name, { rotate }).catch((error) => error.message);
      const translate = /--translate (\S+)/.exec(message)[1].split(',').map(Number);
      expectClose(
        worldPositions(await reopened(input, name, { rotate, translate })),
        Array(90).fill(0),
        2,
      );
    },
  );

  test('is brought to zero for Blender', async () => {
    const { path, notes } = await converted(await savedAsPly(scene), 'a.ply', { for: 'blender' });
    expect(notes).toMatch(/494992,112,4878816 was moved to zero/);
    expectClose(worldPositions((await openScene(path)).scene), Array(90).fill(0), 1);
  });
});

test('the input cannot be the output, under any name', async () => {
  const input = ONE();
  linkSync(input, join(dirname(input), 'twin.ply'));
  await expect(convert(input, join(dirname(input), 'twin.ply'))).rejects.toThrow(
    'one of the inputs',
  );
});

test.each([
  ['in.ply', (x) => ply([splatRow({ x })])],
  ['in.csv', (x) => `x,y,z,class\n${x},2,3,${x}\n`],
  ['in.csv', (x) => `x,y,z\n${x === 1 ? '1,2,3' : 'half!'}\n`],
])('%s is refused if it is saved over between the passes: %#', async (name, version) => {
  const input = fileWith(name, version(1));
  const onProgress = (_, fraction) => fraction > 0.5 && writeFileSync(input, version(77));
  await expect(convert(input, join(dirname(input), 'out.ply'), {}, { onProgress })).rejects.toThrow(
    'it changed while it was being read',
  );
  expect(readdirSync(dirname(input))).toEqual([name]);
});

test.each(['a.ply', 'a.compressed.ply', 'a.spz', 'a.splat', 'a.glb'])(
  'cancelling while %s is written leaves nothing',
  async (name) => {
    const [folder, controller] = [folderWith(), new AbortController()];
    const onProgress = (activity) =>
      activity === 'Writing' && controller.abort(new Error('enough'));
    const converting = convert(
      ONE(),
      join(folder, name),
      { scale: 2 },
      { signal: controller.signal, onProgress },
    );
    await expect(converting).rejects.toThrow('enough');
    expect(readdirSync(folder)).toEqual([]);
  },
);

test.each(['b.ply', 'b.compressed.ply', 'b.spz', 'b.splat'])(
  'whatever a damaged file converts to as %s can be opened',
  (name) => {
    const input = fileWith('a.ply', '');
    const output = join(dirname(input), name);
    const rows = [splatRow({ x: 1.5 }), splatRow({ y: 2, opacity: 3 })];
    return fuzz(input, ply(rows, { encoding: 'ascii' }), {
      open: (path) => convert(path, output, { overwrite: true }),
      use: () => expect(openScene(output)).resolves.toMatchObject({ skipped: 0 }),
      runs: 60,
    });
  },
);
