import { drawParts, explainParts } from '../../app/reference/reference.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { DEFAULT_SAMPLER } from '../../app/scene/mesh.ts';
import { composeShot } from '../../app/scene/shot.ts';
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

const partsOf = (...scenes) =>
  scenes.map((scene) => ({ scene, view: composeShot(scene, HEAD_ON).view }));
const middleOf = (parts) => explainParts(parts, HEAD_ON.size, 20, 20);
const sourcesOf = ({ contributions }) => contributions.map(({ kind, part }) => `${kind} ${part}`);
const splatAt = (z, colour = [1, 1, 1]) => splatsOf([{ at: [0, 0, z], colour, opacity: 0.5 }]);

describe('several scenes in one picture', () => {
  const grey = meshOf(square(3, { colour: [0.2, 0.2, 0.2, 1] }));

  test('a mesh is encoded before splats blend over it, and hides those behind it', () => {
    const parts = partsOf(splatAt(4), splatAt(2, [1, 0, 0]), grey);
    expect(sourcesOf(middleOf(parts))).toEqual(['splat 1', 'triangle 2']);
    expect(middleOf(parts).colour).toEqual([189, 62, 62, 255]);
    expect(pixelAt(drawParts(parts, HEAD_ON.size), 20, 20)).toEqual([189, 62, 62, 255]);
  });

  test("the scenes' splats share one sort, each through its own camera", () => {
    const moved = splatAt(103);
    const options = { ...HEAD_ON, eye: [0, 0, 100], target: [0, 0, 101] };
    const parts = [
      ...partsOf(splatsOf([2, 4].map((z) => ({ at: [0, 0, z], opacity: 0.5 })))),
      { scene: moved, view: composeShot(moved, options).view },
    ];
    expect(sourcesOf(middleOf(parts))).toEqual(['splat 0', 'splat 1', 'splat 0']);
  });

  test('points and meshes hide each other, and points hide splats', () => {
    const sourcesWith = (z) => sourcesOf(middleOf(partsOf(cloudOf([0, 0, z]), grey, splatAt(2.5))));
    expect(sourcesWith(2)).toEqual(['point 0']);
    expect(sourcesWith(4)).toEqual(['splat 2', 'triangle 1']);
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
