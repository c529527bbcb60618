import { triangle } from '../../app/demos/triangle.ts';
import { fixed, wordContribution } from '../../app/reference/wording.ts';
import { splatsOf } from '../support/splats.ts';
import { cloudOf, explain, HEAD_ON } from './support.ts';

function wordsFor(contribution) {
  const { title, rows } = wordContribution(contribution);
  return { title, ...Object.fromEntries(rows) };
}

const firstOf = (scene, options = HEAD_ON) => explain(scene, options, 20, 20).contributions[0];

test('a splat has its index, depth, alpha and the light left', () => {
  const scene = splatsOf([{ at: [0, 0, 2.5], colour: [1, 0.2, 0], opacity: 0.25 }]);
  expect(wordsFor(firstOf(scene))).toEqual({
    title: 'Splat 0',
    depth: '2.5',
    alpha: '0.250 here, 0.250 at its centre',
    colour: '255, 51, 0',
    'share of the pixel': '25.0%',
    'light left': '75.0%',
  });
});

test('a triangle has both UVs and both colours, and says when it is seen from behind', () => {
  expect(wordsFor(firstOf(triangle(), { ...HEAD_ON, eye: [0, 0, -2] }))).toMatchObject({
    title: 'Triangle 0 of part 0, from behind',
    'weights, corrected': '0.500, 0.250, 0.250',
    'UV, affine': expect.stringMatching(/^0\.5000, /),
    'UV, corrected': expect.stringMatching(/^0\.5000, /),
    linear: expect.stringMatching(/^0\.\d{3}, .*1\.000$/),
    encoded: expect.stringMatching(/^\d+, \d+, \d+, 255$/),
  });
});

test('a point has its disc', () => {
  expect(wordsFor(firstOf(cloudOf([0, 0, 2])))).toMatchObject({
    title: 'Point 0',
    disc: '0.75 pixels around 20.50, 20.50',
  });
});

test('a tile mentions only what is not plain about it', () => {
  const tile = {
    kind: 'tile',
    layer: 'roofs',
    tile: { tileset: 'town', id: 7, flips: [] },
    texel: [1, 2],
    imageTexel: [17, 2],
    texels: [],
    tint: [1, 1, 1, 1],
    blendMode: 'normal',
    colour: [0, 0, 0, 0],
  };
  expect(wordsFor(tile)).toEqual({
    title: 'Layer "roofs"',
    tile: '7 of "town"',
    texel: '1,2 (17,2 in its image)',
    colour: 'transparent',
  });
  expect(wordsFor({ ...tile, blendMode: 'add', tint: [1, 0, 0, 0.2] })).toMatchObject({
    'blend mode': 'add',
    'tint and opacity': '255, 0, 0, 51',
  });
});

test('numbers are rounded as by hand', () => {
  expect([fixed(11.998 / 8, 4), fixed(-0.00001), fixed(-1.26, 1)]).toEqual([
    '1.4998',
    '0.000',
    '-1.3',
  ]);
});
