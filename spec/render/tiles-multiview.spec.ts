import { drawLayers } from '../../app/headless/picture.ts';
import { composeShot } from '../../app/project/shot.ts';
import { mapOf, randomCells, sceneOf } from '../formats/tiled/support.ts';
import { maxDifference, pixelAt } from '../support/draw.ts';

const size = { width: 48, height: 40 };

describe('in multiview', () => {
  const objects = [
    { gid: 1, x: 8, y: 14, width: 90, height: 9, rotation: 20 },
    { x: 20, y: 20, width: 12, height: 12 },
  ];
  const layers = [
    { data: randomCells(400, [1, 2]), parallaxx: 0 },
    { data: randomCells(400, [0, 0, 3]), parallaxx: 0.75, mode: 'screen' },
    { type: 'objectgroup', name: 'things', objects, parallaxx: 0.5 },
  ];
  const eyes = [-8, 0, 6];
  async function drawEyes(scene, offsets) {
    const { view } = composeShot(scene, { size, region: { x: 0, y: 0, ...size } });
    const cameras = offsets.map((eyeOffset) => ({ ...view.cameras[0], eyeOffset }));
    return drawLayers(scene, { size, view: { ...view, cameras } }, { validate: true });
  }

  test('each layer is the mono picture of its eye', async () => {
    const scene = await sceneOf(mapOf(20, 20, layers));
    const together = await drawEyes(scene, eyes);
    expect(maxDifference(together[0], together[2])).toBeGreaterThan(100);
    for (const [i, eye] of eyes.entries())
      expect(maxDifference(together[i], (await drawEyes(scene, [eye]))[0])).toBeLessThanOrEqual(1);
  });

  test('shapes shift with their layer', async () => {
    const scene = await sceneOf(mapOf(20, 20, [{ ...layers[2], objects: objects.slice(1) }]));
    const starts = (await drawEyes(scene, eyes)).map((picture) =>
      Array.from({ length: size.width }, (_, x) => pixelAt(picture, x, 26)[3]).findIndex(Boolean),
    );
    // Half as far as the eye. The outline starts 1.5 pixels left of the rectangle.
    expect(starts).toEqual(eyes.map((eye) => 18 + eye / 2));
  });
});
