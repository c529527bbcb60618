// What the user has made of the open files, as plain data. project/project.ts has its commands.
import type { Pose } from '../core/camera.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Cut, SceneObject } from '../core/view.ts';
import type { Axes } from './axes.ts';
import type { CameraPath } from './camera-path.ts';
import type { Colour } from './grade.ts';

/** Several objects may show one asset, each with its own place, states and colour. */
export interface ProjectObject extends SceneObject {
  readonly name: string;
  /** The path by which its file was opened. */
  readonly file: string;
  /** Which of that file's assets it shows. */
  readonly part: number;
  /** What `grade` was made from. */
  readonly colour?: Colour;
}

export interface SavedView {
  readonly name: string;
  readonly pose: Pose;
}

/** The coordinates that objects are placed in: those of the first file, even once that has gone. */
export interface World {
  readonly axes: Axes;
  readonly up: Vec3;
  /** As `Placed` has it: a guess, which only the picture and an export for Blender follow. */
  readonly foundUp?: Vec3;
  /** For points in longitude and latitude: the place that x and y are metres from. */
  readonly anchor?: readonly [longitude: number, latitude: number];
}

export interface Project {
  readonly world: World;
  /** One for each part of the scene, and never none. */
  readonly objects: readonly ProjectObject[];
  readonly cut: Cut;
  /** Which way the user has the scene standing: by --up, on an axis, or on a levelled floor. */
  readonly up?: Vec3;
  /** Set once the scene has been scaled to a measured length, so that a unit is a metre. */
  readonly isMeasured?: boolean;
  readonly views: readonly SavedView[];
  readonly path?: CameraPath;
  /** Where the camera was when the project was saved. No command changes it. */
  readonly pose?: Pose;
}
