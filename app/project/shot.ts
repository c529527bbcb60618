// Turns what a user asked for into a complete view of a scene.
import { vec3 } from 'gl-matrix';
import { lookAt } from '../core/camera.ts';
import { UsageError } from '../core/errors.ts';
import { vector, type Size } from '../core/geometry.ts';
import { defaultView, type View } from '../core/view.ts';
import { firstView, type FirstView } from '../scene/first-view/first-view.ts';
import { mainPartOf, objectsOf } from '../scene/group.ts';
import type { Scene, SpatialScene } from '../scene/scene.ts';
import {
  defaultNear,
  depthRangeOf,
  findSubject,
  framePose,
  type Subject,
} from '../scene/subject.ts';
import { kindOf, modesFor, posedScene, withOwnNames } from './kinds/kinds.ts';
import { withProjectDefaults } from './shot-defaults.ts';
import { withGiven, type Shot, type ShotOptions } from './shot-options.ts';

export type { Shot, ShotOptions };

export const DEFAULT_SIZE: Size = { width: 1280, height: 720 };

export const subjectIn = (scene: Scene, view: Partial<View>): Subject =>
  findSubject(posedScene(scene, view) as SpatialScene, view.objects);

export const firstViewIn = (
  scene: Scene,
  options: ShotOptions,
  size: Size,
  whole?: Subject,
): FirstView =>
  firstView(posedScene(scene, options) as SpatialScene, options, size, options, whole);

function perspectiveShot(scene: Scene, options: ShotOptions): Shot {
  const { size = DEFAULT_SIZE } = options;
  const subject = subjectIn(scene, options);
  const first =
    (options.eye ?? options.target) ? undefined : firstViewIn(scene, options, size, subject);
  const pose = first?.pose ?? framePose(subject, size, options);
  const sight = vec3.subtract(vector(), pose.target, pose.eye);
  if (vec3.length(sight) === 0) throw new UsageError('--eye and --target are the same point');
  if (!(Math.sin(vec3.angle(sight, pose.up)) > 1e-7)) {
    throw new UsageError('the camera looks straight along its up axis; give another --up');
  }
  const camera = lookAt(pose, size, options.near ?? defaultNear(subject, pose));
  const [objects, depthRange] = [objectsOf(scene), depthRangeOf(subject, camera)];
  const view = withGiven({ ...defaultView([camera]), objects, depthRange }, options);
  return { size, pose, view, subject, first };
}

export function composeShot(scene: Scene, given: ShotOptions = {}): Shot {
  const options = withProjectDefaults(scene, given);
  if (options.mode && !modesFor(scene).includes(options.mode))
    throw new UsageError(`only splats can show ${options.mode}`);
  const first = mainPartOf(scene);
  return (
    kindOf(first).flat?.shot(first, options) ?? perspectiveShot(scene, withOwnNames(scene, options))
  );
}

/** From the eye to the target. A map has none, and counts as 1. */
export const distanceOf = ({ pose }: Shot): number =>
  pose ? vec3.distance(pose.eye, pose.target) : 1;
