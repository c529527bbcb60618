import { IDENTITY } from '../../app/core/geometry.ts';
import { SELECTION_COLOUR, State } from '../../app/core/view.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { drawReference } from '../../app/project/reference.ts';
import { composeShot } from '../../app/project/shot.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { splatsOf } from '../support/splats.ts';

const CAMERA = { size: { width: 21, height: 21 }, eye: [0, 0, -5], target: [0, 0, 0] };
const COLOUR = [0.2, 0.4, 0.8];
const splat = splatsOf([{ at: [0, 0, 0], scale: [9, 9, 0], colour: COLOUR }]);
const point = { ...splat, kind: 'points', colours: Uint8Array.from(COLOUR, (each) => 255 * each) };

test.each([
  ['splat', splat, 0.99],
  ['point', point, 1],
])('a %s is graded, hidden and tinted as its object says', (_, scene, alpha) =>
  withRenderer(scene, CAMERA, { validate: true }, (renderer) => {
    const expectColour = (object, showsSelection, colour) => {
      const objects = [{ transform: IDENTITY, ...object }];
      const view = { ...composeShot(scene, CAMERA).view, objects, showsSelection };
      renderer.render(view);
      for (const picture of [renderer.capture()[0], drawReference(scene, CAMERA.size, view)])
        expectNear(pixelAt(picture, 10, 10), [...colour.map((each) => 255 * alpha * each), 255]);
    };
    expectColour({ grade: [2, 0, 0, 1, -1, 0, 0, 0, 0.5] }, false, [0.8, 0, 0.4]);
    expectColour({ states: Uint8Array.of(State.HIDDEN) }, true, [0, 0, 0]);
    const selected = { states: Uint8Array.of(State.SELECTED) };
    expectColour(selected, false, COLOUR);
    expectColour(
      selected,
      true,
      COLOUR.map((each, k) => (each + SELECTION_COLOUR[k]) / 2),
    );
  }),
);
