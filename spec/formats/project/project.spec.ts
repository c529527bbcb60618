import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../../../app/core/random.ts';
import { State } from '../../../app/core/view.ts';
import { openTogether } from '../../../app/formats/open-together.ts';
import { LostFiles } from '../../../app/formats/project/lost.ts';
import { saveProject } from '../../../app/formats/project/save.ts';
import { marking } from '../../../app/project/commands.ts';
import { History } from '../../../app/project/history.ts';
import { perform } from '../../../app/project/project.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { travelOf } from '../../../app/scene/camera-path.ts';
import { folderWith } from '../../support/files.ts';
import { expectClose, SAVED_AS } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { plain, randomCommand, twoScans } from '../../support/projects.ts';

const FIXTURE = fileURLToPath(new URL('version-1', import.meta.url));

/** Two scans, with the first ten splats of the first deleted. */
async function savedProject() {
  const made = await twoScans();
  const mask = new Uint8Array(203).fill(1, 0, 10);
  const [project] = perform(
    made.opened.project,
    marking(made.opened.project, 0, mask, State.DELETED),
  );
  await saveProject(made.path, made.opened, project);
  return { ...made, project };
}

const deletedIn = ({ project }) => project.objects[0].states?.filter(Boolean).length;

/** The same splats in another order, in a file of the same size and time. */
function swapLastRows(path) {
  const [bytes, { atime, mtime }] = [fs.readFileSync(path), fs.statSync(path)];
  const row = 59 * 4;
  const [rest, one, other] = [[0, -2 * row], [-2 * row, -row], [-row]].map((ends) =>
    bytes.subarray(...ends),
  );
  fs.writeFileSync(path, Buffer.concat([rest, other, one]));
  fs.utimesSync(path, atime, mtime);
}

test.each([1, 2, 3])('any run of commands survives saving and opening (%d)', async (seed) => {
  const { opened, path, a } = await twoScans();
  const scan = fs.readFileSync(a);
  const [history, random] = [new History(opened.project), seededRandom(seed)];
  for (let round = 0; round < 6; round++) {
    for (let step = 0; step < 8; step++)
      history.run(randomCommand(history.project, opened, random));
    expect(await saveProject(path, opened, history.project)).toEqual([]);
    const again = await openTogether([path]);
    const named = ({ objects, ...rest }) =>
      plain({
        ...rest,
        objects: objects.map((each) => ({ ...each, file: fs.realpathSync(each.file) })),
      });
    expect(named(again.project)).toEqual(named(history.project));
    expect(again.files.size).toBeLessThanOrEqual(2);
  }
  expect(fs.readFileSync(a)).toEqual(scan);
});

test('it holds relative paths and the SHA-256 of each file, and survives a move', async () => {
  const { folder, path, a } = await savedProject();
  const text = fs.readFileSync(path, 'utf8');
  const sha256 = createHash('sha256').update(fs.readFileSync(a)).digest('hex');
  expect(JSON.parse(text).files[0]).toEqual({
    path: 'scans/a.ply',
    bytes: fs.statSync(a).size,
    sha256,
  });
  expect(text.length).toBeLessThan(1500);
  fs.renameSync(folder, `${folder} é`);
  expect(deletedIn(await openTogether([join(`${folder} é`, 'work.vitrail')]))).toBe(10);
});

test('paths hold through links to the folder and to the project [needs Linux]', async () => {
  const { opened, project, folder } = await savedProject();
  const elsewhere = folderWith({ 'deep/er/keep': '' });
  fs.symlinkSync(join(elsewhere, 'deep/er'), join(folder, 'link'));
  await saveProject(join(folder, 'link/p.vitrail'), opened, project);
  fs.symlinkSync(join(elsewhere, 'deep/er/p.vitrail'), join(folder, 'p.vitrail'));
  const ways = ['link/p.vitrail', 'p.vitrail'].map((name) => join(folder, name));
  for (const path of ways) {
    for (const each of ways) expect(deletedIn(await openTogether([each]))).toBe(10);
    await saveProject(ways.at(ways.indexOf(path) - 1), opened, project);
  }
});

test('a scan that has gone is named, and is found by its content under any name', async () => {
  const { path, a } = await savedProject();
  const shelf = folderWith({ 'old/keep': '' });
  fs.copyFileSync(a, join(shelf, 'a.ply'));
  swapLastRows(join(shelf, 'a.ply'));
  fs.renameSync(a, join(shelf, 'old', 'final.PLY'));
  for (const options of [{}, { acceptChanged: true }, { find: [join(shelf, 'a.ply')] }]) {
    const error = await openTogether([path], {}, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(LostFiles);
    expect(error.message).toMatch(/work.vitrail: .*a.ply is missing; give --find/);
  }
  const found = await openTogether([path], {}, { find: [shelf] });
  expect([deletedIn(found), found.sources[0].name]).toEqual([10, 'final.PLY']);
  await expect(openTogether([path], {}, { find: ['typo'] })).rejects.toThrow('typo: no such file');
});

test('a scan that is gone for good can be left out, and the other keeps its mask', async () => {
  const { path, a, opened, project } = await savedProject();
  const other = project.objects[1].file;
  await saveProject(path, opened, { ...project, objects: project.objects.toReversed() });
  fs.rmSync(other);
  await expect(openTogether([path])).rejects.toThrow('or --skip-missing');
  const rest = await openTogether([path], {}, { skipMissing: true });
  expect([rest.project.objects.length, deletedIn(rest)]).toEqual([1, 10]);
  expect(rest.notes[0]).toMatch(/ is missing, and is left out$/);
  swapLastRows(a);
  await expect(openTogether([path], {}, { skipMissing: true })).rejects.toMatchObject({
    lost: [{ why: 'changed' }],
  });
  fs.rmSync(a);
  await expect(openTogether([path], {}, { skipMissing: true })).rejects.toThrow(/holds it$/);
});

test('a mask is never laid on a scan that has changed', async () => {
  const { path, a } = await savedProject();
  swapLastRows(a);
  await expect(openTogether([path])).rejects.toMatchObject({
    lost: [{ path: fs.realpathSync(a), why: 'changed' }],
  });
  const accepted = await openTogether([path], {}, { acceptChanged: true });
  expect([deletedIn(accepted), accepted.notes[0]]).toEqual([
    undefined,
    'scans/a.ply has changed, and is shown without its masks',
  ]);
});

test('nor on one that changed between opening and saving', async () => {
  const { path, a, opened } = await twoScans();
  swapLastRows(a);
  expect(await saveProject(path, opened, opened.project)).toEqual([
    expect.stringMatching('changed'),
  ]);
  await expect(openTogether([path])).rejects.toThrow('has changed');
});

test('a save that is refused or cancelled leaves all as it was [needs Linux]', async () => {
  const { folder, path, a, opened, project } = await savedProject();
  fs.symlinkSync(a, join(folder, 'trap.vitrail'));
  const state = () => [fs.readdirSync(folder), fs.readFileSync(path), fs.readFileSync(a)];
  const before = state();
  const unreadable = { ...project, up: [NaN, 0, 0] };
  await expect(saveProject(path, opened, unreadable)).rejects.toThrow('"up.0" is wrong');
  await expect(saveProject(a, opened, project)).rejects.toThrow('must end in .vitrail');
  await expect(saveProject(join(folder, 'trap.vitrail'), opened, project)).rejects.toThrow(
    'inputs',
  );
  const signal = AbortSignal.abort(new Error('enough'));
  await expect(saveProject(path, opened, opened.project, { signal })).rejects.toThrow('enough');
  expect(state()).toEqual(before);
});

describe('the project that version 1 wrote', () => {
  const text = fs.readFileSync(join(FIXTURE, 'garden.vitrail'), 'utf8');
  function copyWith(contents, name = 'garden.vitrail') {
    const folder = folderWith({ [name]: contents });
    fs.copyFileSync(join(FIXTURE, 'row.ply'), join(folder, 'row.ply'));
    return join(folder, name);
  }

  test('opens whole', async () => {
    const { project, scene } = await openTogether([join(FIXTURE, 'garden.vitrail')]);
    const [row, copy, sky] = project.objects;
    expect([...row.states]).toEqual([1, 0, 2, 0, 4, 0, 0, 0, 0, 1]);
    expect(copy).toMatchObject({
      name: 'Copy',
      states: undefined,
      transform: { scale: 2, shift: [0, 3, 0] },
    });
    expectClose(copy.transform.turn, [0, 1, 0, -1, 0, 0, 0, 0, 1]);
    expectClose(
      copy.grade,
      [0, 0, 0, 1, 1, 1, 2, 2, 2].map((k) => 2 ** (1 / 2.2) * [0.2126, 0.7152, 0.0722][k]),
    );
    expect([sky.isHidden, scene.parts.map(({ kind }) => kind)]).toEqual([
      true,
      ['splats', 'splats', 'mesh'],
    ]);
    expect(project).toMatchObject({ cut: { minOpacity: 0.1 }, up: [0, 0, 1], isMeasured: true });
    expect(composeShot(scene).pose.eye).toEqual([0, -20, 5]);
    expect(composeShot(scene, { savedView: 'Side', fov: 30 }).pose).toMatchObject({
      eye: [20, 0, 5],
      fov: 30,
    });
    expectClose(travelOf(project.path).poseAt(1).eye, [20, 0, 5]);
  });

  test.each(Object.entries(SAVED_AS))('opens with %s', async (_, save) => {
    expect(deletedIn(await openTogether([copyWith(save(text), 'GARDEN.VITRAIL')]))).toBe(4);
  });

  test.each([
    ['"version": 1', '"version": 2', 'version 2, and this vitrail opens up to 1'],
    [
      '"count": 10',
      '"count": 4000000000',
      'is for 4,000,000,000 splats or points, and its file has 10',
    ],
    [/"deleted": ".*"/, '"deleted": "AAAA"', 'the mask of "row.ply" is damaged'],
    ['"part": 0', '"part": 1', 'names a file or part that is not there'],
    ['[1, 0, 0, 0, 1', '[1, 0.5, 0, 0, 1', 'expected a rotation or a mirror'],
    ['"demo:triangle"', '"demo:tiles"', 'is a map'],
    [/\s*}\s*$/, '', 'cut off'],
  ])('is refused with %s as %s', async (from, to, cause) => {
    await expect(openTogether([copyWith(text.replace(from, to))])).rejects.toThrow(cause);
  });

  test('fuzz: opens or is refused', () =>
    fuzz(copyWith(text), Buffer.from(text), {
      open: (path) => openTogether([path]),
      use({ project }) {
        const { eye = [] } = (project.path && travelOf(project.path).poseAt(0.5)) ?? {};
        expect(eye.filter(Number.isNaN)).toEqual([]);
      },
      runs: 300,
    }));
});
