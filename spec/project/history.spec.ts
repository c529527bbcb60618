import { seededRandom } from '../../app/core/random.ts';
import { State } from '../../app/core/view.ts';
import { deletingInBox, editsFor } from '../../app/project/edits.ts';
import { History } from '../../app/project/history.ts';
import { marking } from '../../app/project/commands.ts';
import { combineScenes, objectsOf } from '../../app/scene/group.ts';
import { findSubject } from '../../app/scene/subject.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';

const COUNT = 50;
const projectOf = (scene, cut = {}) => ({ objects: objectsOf(scene), cut });

function randomCommand(random, depth = 0) {
  const object = Math.floor(2 * random());
  const mask = Uint8Array.from({ length: COUNT }, () => random() < 0.3);
  const commands = [
    { type: 'cut', cut: { minOpacity: random() } },
    { type: 'stand', up: [random(), 1, 0] },
    { type: 'hide', object, isHidden: random() < 0.5 },
    marking({ objects: [{}, {}] }, object, mask, State.DELETED),
  ];
  if (depth === 0 && random() < 0.2)
    return { type: 'together', commands: [1, 2, 3].map(() => randomCommand(random, 1)) };
  return commands[Math.floor(commands.length * random())];
}

test.each([1, 2, 3, 4, 5])('any walk of commands, undos and redos retraces itself (%d)', (seed) => {
  const random = seededRandom(seed);
  const history = new History(projectOf(combineScenes([randomSplats(COUNT), randomSplats(COUNT)])));
  const copyOf = ({ objects, ...rest }) => ({
    ...JSON.parse(JSON.stringify(rest)),
    objects: objects.map((each) => ({ ...each, states: each.states?.slice() })),
  });
  const trail = [copyOf(history.project)];
  let at = 0;
  for (let step = 0; step < 200; step++) {
    const [before, roll] = [history.project, random()];
    const copy = copyOf(before);
    if (roll < 0.45) {
      history.run(randomCommand(random));
      trail.splice(++at, Infinity, copyOf(history.project));
    } else if (roll < 0.8) {
      history.undo();
      at = Math.max(at - 1, 0);
    } else {
      history.redo();
      at = Math.min(at + 1, trail.length - 1);
    }
    expect(history.project).toEqual(trail[at]);
    expect(before).toEqual(copy);
    expect([history.canUndo, history.canRedo]).toEqual([at > 0, at < trail.length - 1]);
  }
});

test("a box in the project's coordinates means the same place in a file of other axes", () => {
  const points = [{ at: [1, 2, 3] }, { at: [1, -2, -3] }];
  const other = { ...splatsOf(points), axes: 'RUB', up: [0, 1, 0] };
  const scene = combineScenes([splatsOf(points), other]);
  const history = new History(projectOf(scene, { crop: { min: [0, 1, 2], max: [2, 3, 4] } }));
  expect(
    editsFor(history.project, findSubject(scene), { cloud: other, object: 1 }).cut.crop,
  ).toEqual({
    min: [0, -3, -4],
    max: [2, -1, -2],
  });
  const { command, count } = deletingInBox(history.project, scene);
  history.run(command);
  expect([count, ...history.project.objects.map(({ states }) => [...states])]).toEqual([
    2,
    [1, 0],
    [0, 1],
  ]);
});
