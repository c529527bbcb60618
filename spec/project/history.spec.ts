import { seededRandom } from '../../app/core/random.ts';
import { State } from '../../app/core/view.ts';
import { haveSameAssets, openAnother, withProject } from '../../app/formats/open-together.ts';
import * as commands from '../../app/project/commands.ts';
import { History } from '../../app/project/history.ts';
import { perform } from '../../app/project/project.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { gradeOf, NEUTRAL } from '../../app/scene/grade.ts';
import { packStates, unpackStates } from '../../app/scene/packed-states.ts';
import { transformPoint } from '../../app/scene/transform.ts';
import { maxDifference } from '../support/draw.ts';
import { expectClose } from '../support/formats.ts';
import { plain, randomCommand, twoScans } from '../support/projects.ts';

let opened;
beforeAll(async () => ({ opened } = await twoScans()));

const pose = { eye: [1, -1, -4], target: [0, 0, 0], up: [0, -1, 0], fov: 50 };
const after = (project, ...list) => list.reduce((now, each) => perform(now, each)[0], project);

function pictureOf(project, options = pose) {
  const { scene } = withProject(opened, project);
  const { size, view } = composeShot(scene, { ...options, size: { width: 48, height: 36 } });
  return drawReference(scene, size, view);
}

test.each([1, 2, 3, 4, 5])('any walk of commands, undos and redos retraces itself (%d)', (seed) => {
  const random = seededRandom(seed);
  const history = new History(opened.project);
  const trail = [plain(history.project)];
  let at = 0;
  for (let step = 0; step < 150; step++) {
    const [before, from, roll] = [history.project, trail[at], random()];
    if (roll < 0.55) {
      const other = random() < 0.1 && commands.levelling(before, [0.6, -0.8, 0], [1, 2, 3]).command;
      history.run(other || randomCommand(before, opened, random));
      trail.splice(++at, Infinity, plain(history.project));
    } else if (roll < 0.85) {
      history.undo();
      at = Math.max(at - 1, 0);
    } else {
      history.redo();
      at = Math.min(at + 1, trail.length - 1);
    }
    expect([plain(history.project), plain(before)]).toEqual([trail[at], from]);
    expect([history.canUndo, history.canRedo]).toEqual([at > 0, at < trail.length - 1]);
  }
  while (history.canUndo) history.undo();
  expect(history.project).toEqual(opened.project);
});

test.each([1, 7, 8, 9, 1001])('%d states come back from their bitmaps', (count) => {
  const random = seededRandom(count);
  const [a, b] = [0, 0].map(() => Uint8Array.from({ length: count }, () => 1 + 7 * random()));
  expect(unpackStates(packStates(a))).toEqual(a);
  expect(unpackStates(packStates(a, b), b)).toEqual(a);
  expect(unpackStates(packStates(a), a)).toBeUndefined();
});

test('a command on splats in random order is at most a bit for each, and far less for few', () => {
  const random = seededRandom(1);
  const bytesFor = (share) => {
    const mask = new Uint8Array(400_000).map(() => random() < share);
    const { bits } = commands.marking({ objects: [{}] }, 0, mask, State.DELETED);
    return bits.deleted.buffer.byteLength;
  };
  expect(bytesFor(0.5)).toBeLessThan(50_100);
  expect(bytesFor(0.001)).toBeLessThan(2000);
});

test('a split-off object shares its asset, and the picture stays until it is moved', () => {
  const mask = Uint8Array.from({ length: 203 }, (_, i) => i % 3 === 0);
  const selected = after(opened.project, commands.marking(opened.project, 0, mask, State.SELECTED));
  const split = after(selected, commands.splitting(selected, 0));
  const { parts } = withProject(opened, split).scene;
  expect(split.objects.map(({ name }) => name)).toEqual(['a.ply', 'a.ply part', 'b.spz']);
  expect([parts[0] === parts[1], haveSameAssets(selected, split)]).toEqual([true, false]);
  expect([...split.objects[0].states]).toEqual([...mask]);
  expect(maxDifference(pictureOf(split), pictureOf(opened.project))).toBe(0);
  expect(() => commands.splitting(split, 0)).toThrow('nothing of a.ply is selected');
});

test('a file that is added later lies as it would had it been opened with the rest', async () => {
  const alone = after(opened.project, commands.removing(opened.project, 1));
  const { file } = await openAnother(opened, opened.paths[1]);
  expect(after(alone, commands.adding(alone, file))).toEqual(opened.project);
  expect(() => commands.removing(alone, 0)).toThrow('the last object');
  await expect(openAnother(opened, 'demo:tiles')).rejects.toThrow('a map cannot share');
});

test('scaling and a new origin move the cut and the views too, so that each picture stays', () => {
  const cut = { crop: { min: [-1, -0.5, -1], max: [0.4, 1, 1] }, maxSize: 0.15 };
  const before = { ...opened.project, cut, views: [{ name: 'Door', pose }] };
  const scaling = commands.scalingTo(before, [0, 1, 0], [3, 5, 0], 10);
  const scaled = after(before, scaling.command);
  const moved = after(scaled, commands.settingOrigin(scaled, [6, 10, 0]).command);
  expect(transformPoint(moved.objects[0].transform, [3, 5, 0])).toEqual([0, 0, 0]);
  expect([before.isMeasured, moved.isMeasured]).toEqual([undefined, true]);
  const [first, second] = [before, moved].map((each) => pictureOf(each, { savedView: 'door' }));
  expect(maxDifference(first, second)).toBeLessThanOrEqual(1);
  expect(maxDifference(first, pictureOf(opened.project))).toBeGreaterThan(50);
  expect(() => commands.scalingTo(before, [1, 1, 1], [1, 1, 1], 2)).toThrow('apart');
});

test('a stop doubles the light, warmth keeps it, and no saturation leaves a grey', () => {
  const ofWhite = (colour, asset) => {
    const grade = gradeOf({ ...NEUTRAL, ...colour }, asset);
    return [0, 1, 2].map((k) => grade[k] + grade[3 + k] + grade[6 + k]);
  };
  expectClose(ofWhite({ exposure: 1 }, { isLinear: true }), [2, 2, 2]);
  expectClose(
    ofWhite({ exposure: 1 }, {}).map((value) => value ** 2.2),
    [2, 2, 2],
  );
  const [red, green, blue] = ofWhite({ temperature: 0.5 }, { isLinear: true });
  expectClose([red / blue, 0.2126 * red + 0.7152 * green + 0.0722 * blue], [2, 1]);
  expectClose(gradeOf({ ...NEUTRAL, saturation: 0 }, {}).slice(0, 3), [0.2126, 0.2126, 0.2126]);
});
