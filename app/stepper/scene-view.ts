import type { Rgba } from '../core/colour.ts';
import { defaultIpd, eyesFor } from '../scene/eyes.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot, distanceOf } from '../scene/shot.ts';
import type { ViewFor } from './specimen.ts';

/** Neither black nor white, so that every blend state looks different. */
const BACKGROUND: Rgba = [0.24, 0.28, 0.36, 1];

export const specimenView =
  (scene: Scene): ViewFor =>
  (size, views) => {
    const shot = composeShot(scene, { size, background: BACKGROUND });
    const [head] = shot.view.cameras;
    return {
      ...shot.view,
      cameras: eyesFor(head, size, { views, ipd: 3 * defaultIpd(head, distanceOf(shot)) }),
    };
  };

export const SPECIMEN = { title: 'vitrail specimen', size: { width: 360, height: 240 } };
