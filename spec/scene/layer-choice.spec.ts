import { chooseLayers, isShown, keptChoice, pathOf } from '../../app/scene/tiles/layer-choice.ts';
import { mapOf, sceneOf } from '../formats/tiled/support.ts';

const layer = (name, visible = true) => ({ name, visible, data: [1] });
const group = (name, ...layers) => ({ type: 'group', name, layers });
const scene = await sceneOf(
  mapOf(1, 1, [layer('a'), layer('a'), group('g', layer('a')), group('g', layer('b', false))]),
);

test.each([
  [[], [], '/a /a#2 /g/a'],
  [['a'], [], ''],
  [['/a'], [], '/a#2 /g/a'],
  [['/a#2', '/g'], ['b'], '/a /g#2/b'],
  [['g'], ['b'], '/a /a#2'],
  [[], ['/g#2'], '/a /a#2 /g/a /g#2/b'],
])('hiding %j and revealing %j shows "%s"', (hiddenLayers, revealedLayers, expected) => {
  const choice = chooseLayers(scene, { hiddenLayers, revealedLayers });
  const shown = scene.layers.filter((each) => isShown(each, choice));
  expect(shown.map(pathOf).join(' ')).toBe(expected);
});

test('a reload forgets the layers that have gone', () => {
  const choice = { hiddenLayers: new Set(['/g', '/gone']), revealedLayers: new Set(['/old']) };
  expect(keptChoice(scene, choice)).toEqual({
    hiddenLayers: new Set(['/g']),
    revealedLayers: new Set(),
  });
});

test("a cell's top left corner is its own", () => {
  expect(scene.layers[0].grid.cellAt(8, 4)).toEqual([2, 1]);
});
