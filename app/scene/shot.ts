// Turns what a user asked for into a complete view of a scene.
import { vec3 } from 'gl-matrix';
import { lookAt, type FlatCamera, type Pose } from '../core/camera.ts';
import { BLACK, TRANSPARENT } from '../core/colour.ts';
import { FileError, UsageError } from '../core/errors.ts';
import { sizeText, vector, type Rectangle, type Size } from '../core/geometry.ts';
import { isTooLarge } from '../core/values.ts';
import { defaultView, VIEW_MODES, type View } from '../core/view.ts';
import type { Scene, SpatialScene } from './scene.ts';
import { defaultNear, depthRangeOf, findSubject, framePose } from './subject.ts';
import { changeOfAxes } from './transform.ts';
import { chooseLayers } from './tiles/layer-choice.ts';
import type { TileMapScene } from './tiles/tile-map.ts';

export const DEFAULT_SIZE: Size = { width: 1280, height: 720 };

/** A map's layers have inverse depths from 1, at the back, to 2 on the screen. */
const MAP_DEPTHS: View['depthRange'] = [0.5, 1];

/** Whatever is left out is chosen to suit the scene. */
export interface ShotOptions extends Partial<Pose>, Partial<Omit<View, 'cameras'>> {
  readonly size?: Size;
  readonly near?: number;
  readonly region?: Rectangle;
  /** Maps: shifts layers with parallax as for a viewer at the middle of the region. */
  readonly parallax?: boolean;
}

export interface Shot {
  readonly size: Size;
  readonly view: View;
  /** For a three-dimensional scene: where its camera came from. */
  readonly pose?: Pose;
}

/** The least region of the picture's shape that holds `bounds`, centred on it. */
function fitRegion(bounds: Rectangle, size: Size): Rectangle {
  const scale = Math.max(bounds.width / size.width, bounds.height / size.height);
  const [width, height] = [size.width * scale, size.height * scale];
  const [x, y] = [bounds.x + (bounds.width - width) / 2, bounds.y + (bounds.height - height) / 2];
  return { x, y, width, height };
}

function flatShot(scene: TileMapScene, options: ShotOptions): Shot {
  const whole = options.region ?? scene.bounds;
  const size = options.size ?? { width: Math.ceil(whole.width), height: Math.ceil(whole.height) };
  if (isTooLarge(size)) {
    throw new FileError(`its picture would be ${sizeText(size)}; give a --size or a --region`);
  }
  const region = options.size ? (options.region ?? fitRegion(whole, size)) : { ...whole, ...size };
  const camera: FlatCamera = { kind: 'flat', region, eyeOffset: 0 };
  if (options.parallax) camera.focus = [region.x + region.width / 2, region.y + region.height / 2];
  return {
    size,
    view: { ...defaultView([camera]), background: TRANSPARENT, depthRange: MAP_DEPTHS },
  };
}

function perspectiveShot(scene: SpatialScene, options: ShotOptions): Shot {
  const { size = DEFAULT_SIZE } = options;
  const subject = findSubject(scene);
  const pose = framePose(subject, size, options);
  const sight = vec3.subtract(vector(), pose.target, pose.eye);
  if (vec3.length(sight) === 0) throw new UsageError('--eye and --target are the same point');
  if (!(Math.sin(vec3.angle(sight, pose.up)) > 1e-7)) {
    throw new UsageError('the camera looks straight along its up axis; give another --up');
  }
  const camera = lookAt(pose, size, options.near ?? defaultNear(subject, pose));
  return {
    size,
    pose,
    view: {
      ...defaultView([camera]),
      background: BLACK,
      objects:
        scene.kind === 'group'
          ? scene.parts.map(({ axes }) => ({ transform: changeOfAxes(axes, scene.axes) }))
          : [],
      depthRange: depthRangeOf(subject, camera),
    },
  };
}

/** The view modes that mean something for a scene. */
export function modesFor(scene: Scene): readonly View['mode'][] {
  return scene.kind === 'splats' ? VIEW_MODES : ['colour', 'depth'];
}

export function composeShot(scene: Scene, options: ShotOptions = {}): Shot {
  if (options.mode && !modesFor(scene).includes(options.mode))
    throw new UsageError(`only splats can show ${options.mode}`);
  const shot = scene.kind === 'tiles' ? flatShot(scene, options) : perspectiveShot(scene, options);
  const given = Object.entries(options).filter(
    ([name, value]) => name in shot.view && value !== undefined,
  );
  const layers = scene.kind === 'tiles' && chooseLayers(scene, options);
  return {
    ...shot,
    view: { ...shot.view, ...Object.fromEntries(given), ...layers, cameras: shot.view.cameras },
  };
}

/** From the eye to the target. A map has none, and counts as 1. */
export const distanceOf = ({ pose }: Shot): number =>
  pose ? vec3.distance(pose.eye, pose.target) : 1;
