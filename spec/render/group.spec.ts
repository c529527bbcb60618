import { triangle } from '../../app/demos/triangle.ts';
import { combineScenes } from '../../app/scene/group.ts';
import { draw, expectNear, pixelAt } from '../support/draw.ts';
import { splatsOf } from '../support/splats.ts';

// The triangle lies at z = 0, with y up. A PLY's z runs the other way, so its +1 is behind.
const CAMERA = {
  size: { width: 81, height: 81 },
  eye: [0, 0, 4],
  target: [0, 0, 0],
  up: [0, 1, 0],
  background: [0.5, 0.5, 0.5, 1],
};
const veilAt = (z) =>
  splatsOf([{ at: [0, 0, z], scale: [90, 90, 0], colour: [1, 1, 1], opacity: 0.5 }]);

test.each(['tiles', 'blend'])(
  'by %s, a mesh hides the splats behind it, and those in front blend over its encoded colour',
  async (splatPath) => {
    const pixelsOf = async (...scenes) => {
      const picture = await draw(combineScenes([triangle(), ...scenes]), { ...CAMERA, splatPath });
      return [pixelAt(picture, 40, 45), pixelAt(picture, 2, 2)];
    };
    const veiled = (colour) => colour.map((value) => (value + 255) / 2);
    const [onMesh, beside] = await pixelsOf();
    expectNear(beside, [127.5, 127.5, 127.5, 255]);
    expectNear((await pixelsOf(veilAt(1))).flat(), [...onMesh, ...veiled(beside)]);
    expectNear((await pixelsOf(veilAt(-1))).flat(), [...veiled(onMesh), ...veiled(beside)]);
  },
);
