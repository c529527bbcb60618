import { drawReference } from '../../app/project/reference.ts';
import { combineScenes, objectsOf } from '../../app/scene/group.ts';
import { DEFAULT_SAMPLER } from '../../app/scene/mesh.ts';
import { composeShot } from '../../app/project/shot.ts';
import { pixelAt } from '../support/draw.ts';
import { randomSplats, splatsOf } from '../support/splats.ts';
import {
  agreement,
  cloudOf,
  expectProbeToMatchPicture,
  explain,
  HEAD_ON,
  meshOf,
  noiseImage,
  square,
} from './support.ts';

const together = (...scenes) =>
  combineScenes(scenes.map((scene) => ({ ...scene, axes: 'RDF', up: [0, -1, 0] })));
const middleOf = (scene, options = {}) => explain(scene, { ...HEAD_ON, ...options }, 20, 20);
const sourcesOf = ({ contributions }) => contributions.map(({ kind, part }) => `${kind} ${part}`);
const splatAt = (z, colour = [1, 1, 1]) => splatsOf([{ at: [0, 0, z], colour, opacity: 0.5 }]);

describe('several scenes in one picture', () => {
  const grey = meshOf(square(3, { colour: [0.2, 0.2, 0.2, 1] }));

  test('a mesh is encoded before splats blend over it, and hides those behind it', () => {
    const parts = together(splatAt(4), splatAt(2, [1, 0, 0]), grey);
    expect(sourcesOf(middleOf(parts))).toEqual(['splat 2', 'triangle 0']);
    expect(middleOf(parts).colour).toEqual([189, 62, 62, 255]);
    expect(
      pixelAt(drawReference(parts, HEAD_ON.size, composeShot(parts, HEAD_ON).view), 20, 20),
    ).toEqual([189, 62, 62, 255]);
  });

  test("the scenes' splats share one sort, wherever each is moved to", () => {
    const scene = together(
      splatsOf([2, 4].map((z) => ({ at: [0, 0, z], opacity: 0.5 }))),
      splatAt(103),
    );
    const [first, second] = objectsOf(scene);
    const objects = [first, { transform: { ...second.transform, shift: [0, 0, -100] } }];
    expect(sourcesOf(middleOf(scene, { objects }))).toEqual(['splat 0', 'splat 1', 'splat 0']);
  });

  test('points and meshes hide each other, and points hide splats', () => {
    const sourcesWith = (z) =>
      sourcesOf(middleOf(together(cloudOf([0, 0, z]), grey, splatAt(2.5))));
    expect(sourcesWith(2)).toEqual(['point 1']);
    expect(sourcesWith(4)).toEqual(['splat 2', 'triangle 0']);
  });

  test('the GPU agrees on a mesh among points and splats of other axes', async () => {
    const texture = { image: noiseImage(4, 4), sampler: DEFAULT_SAMPLER };
    const scene = combineScenes([
      meshOf(square(0.1, { texture, isDoubleSided: true }, 0.7)),
      randomSplats(200),
      cloudOf(randomSplats(100, { seed: 2 }).positions),
    ]);
    const options = { size: { width: 160, height: 120 }, pointSize: 3 };
    expect(await agreement(scene, options)).toBeGreaterThan(45);
    expectProbeToMatchPicture(scene, options);
  });

  test.each([
    [41, 0],
    [0, -1],
    [0.5, 0],
  ])('there is no pixel %d,%d', (x, y) => {
    expect(() => explain(grey, HEAD_ON, x, y)).toThrow(/no pixel .* 41x41/);
  });
});

describe('points', () => {
  test('the nearest is seen, unless it is cropped', () => {
    const colours = Uint8Array.of(9, 9, 9, 10, 20, 30, 40, 50, 60);
    const cloud = cloudOf([0, 0, 4, 0, 0, 2, 0, 0, 3], { colours });
    expect(explain(cloud, HEAD_ON, 20, 20)).toMatchObject({
      colour: [10, 20, 30, 255],
      contributions: [{ index: 1, depth: 2 }],
    });
    const cut = { crop: { min: [-1, -1, 2.5], max: [1, 1, 9] } };
    expect(explain(cloud, { ...HEAD_ON, cut }, 20, 20).colour).toEqual([40, 50, 60, 255]);
    expect(explain(cloud, HEAD_ON, 22, 20).contributions).toEqual([]);
  });

  test.each(['rgb', 'height'])('the GPU agrees on a cloud coloured by %s', async (pointColour) => {
    const colours = noiseImage(300, 1).pixels.subarray(0, 900);
    const cloud = cloudOf(randomSplats(300).positions, { colours });
    const options = { size: { width: 160, height: 120 }, pointColour, pointSize: 4 };
    expect(await agreement(cloud, options)).toBeGreaterThan(45);
    expectProbeToMatchPicture(cloud, options);
  });
});
