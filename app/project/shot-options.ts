import type { Pose } from '../core/camera.ts';
import type { Rectangle, Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { FirstView } from '../scene/first-view/first-view.ts';
import type { Subject } from '../scene/subject.ts';

/** Whatever is left out is chosen to suit the scene. */
export interface ShotOptions extends Partial<Pose>, Partial<Omit<View, 'cameras'>> {
  readonly size?: Size;
  readonly near?: number;
  /** The name of one of a project's views, which stands in for what is left out of the pose. */
  readonly savedView?: string;
  readonly region?: Rectangle;
  /** Maps: shifts layers with parallax as for a viewer at the middle of the region. */
  readonly parallax?: boolean;
}

export interface Shot {
  readonly size: Size;
  readonly view: View;
  /** For a three-dimensional scene: where its camera came from. */
  readonly pose?: Pose;
  /** And what that camera was aimed at. */
  readonly subject?: Subject;
  /** How that camera was chosen, if none was given. */
  readonly first?: FirstView;
}

export function withGiven(view: View, options: ShotOptions): View {
  const given = Object.entries(options).filter(
    ([name, value]) => name in view && value !== undefined,
  );
  return { ...view, ...Object.fromEntries(given), cameras: view.cameras };
}
