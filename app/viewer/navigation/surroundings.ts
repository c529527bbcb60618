// What the camera knows of the scene as it now is: how to show it, and what is underfoot.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../../core/camera.ts';
import { vector, type Size, type Transform, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { posedScene } from '../../project/kinds/kinds.ts';
import { firstViewIn } from '../../project/shot.ts';
import type { FirstView } from '../../scene/first-view/first-view.ts';
import { Ground } from '../../scene/first-view/ground.ts';
import type { Scene, SpatialScene } from '../../scene/scene.ts';

export class Surroundings {
  /** Where the first object lay at the last survey. Levelling or scaling the scene moves it. */
  private surveyed: Transform;
  private built?: { from: readonly unknown[]; ground: Ground };

  constructor(
    private readonly now: () => { scene: Scene; view: View },
    /** As it was last worked out. */
    public first?: FirstView,
  ) {
    this.surveyed = now().view.objects[0].transform;
  }

  /** Works it out afresh, for what is shown now. */
  survey(given: Partial<Pick<Pose, 'up' | 'fov'>>, size: Size): FirstView {
    const { scene, view } = this.now();
    this.surveyed = view.objects[0].transform;
    return (this.first = firstViewIn(scene, { ...view, ...given }, size));
  }

  /** The last one will do, unless the scene has been moved or stood another way since. */
  firstFor(up: Vec3, size: Size): FirstView {
    const { first, surveyed } = this;
    const holds =
      first &&
      surveyed === this.now().view.objects[0].transform &&
      vec3.angle(first.pose.up, up) < 1e-6;
    return holds ? first : this.survey({ up }, size);
  }

  groundFor(up: Vec3, size: Size): Ground {
    const first = this.firstFor(up, size);
    const { scene, view } = this.now();
    const from = [first, view.objects, view.cut];
    if (!this.built?.from.every((each, i) => each === from[i])) {
      const posed = posedScene(scene, view) as SpatialScene;
      const top = vec3.normalize(vector(), up) as Vec3;
      const { point, eyeHeight } = first.ground;
      this.built = { from, ground: new Ground(posed, view, point, top, eyeHeight) };
    }
    return this.built.ground;
  }
}
