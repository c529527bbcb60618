// An object is moved by moving the cameras the other way, which is far cheaper than moving its data.
import { asKind, blankCamera, type PerspectiveCamera } from '../core/camera.ts';
import { IDENTITY, type Transform, type Vec3 } from '../core/geometry.ts';
import { defaultView, type SceneObject, type View } from '../core/view.ts';

/**
 * A view as one object sees it. Its cameras take the object's own coordinates, and their axes are
 * as long as its scale, so that view space, depths and `near` keep the project's units.
 */
export interface PartView extends View {
  object: SceneObject;
}

export const IN_PLACE: SceneObject = { transform: IDENTITY };

/** Turns `way` back into the object's axes, times `factor`. */
function turnBack({ turn }: Transform, way: Vec3, factor: number, out: Vec3): void {
  const x = way[0];
  const y = way[1];
  const z = way[2];
  for (let k = 0; k < 3; k++)
    out[k] = factor * (turn[3 * k] * x + turn[3 * k + 1] * y + turn[3 * k + 2] * z);
}

function carryBack(from: PerspectiveCamera, transform: Transform, to: PerspectiveCamera): void {
  const { scale, shift } = transform;
  for (let k = 0; k < 3; k++) to.eye[k] = from.eye[k] - shift[k];
  turnBack(transform, to.eye, 1 / scale, to.eye);
  turnBack(transform, from.right, scale, to.right);
  turnBack(transform, from.down, scale, to.down);
  turnBack(transform, from.forward, scale, to.forward);
  Object.assign(to.slopes, from.slopes);
  to.whole = from.whole;
  to.near = from.near;
}

type Optional = { [Key in keyof View]-?: object extends Pick<View, Key> ? Key : never }[keyof View];

/** What a view leaves out must not stay from the one before: a draft's filter, say. */
const LEFT_OUT: Record<Optional, undefined> = {
  showsSelection: undefined,
  draftMs: undefined,
  patienceMs: undefined,
  draftScale: undefined,
  stepMs: undefined,
};

/** Gives the view of the part with this index. It is the same object every time. */
export function partViewer(index: number): (view: View) => PartView {
  const own: PartView = { ...defaultView([]), object: IN_PLACE };
  const cameras: PerspectiveCamera[] = [];
  return (view) => {
    Object.assign(own, LEFT_OUT, view);
    own.object = view.objects[index] ?? IN_PLACE;
    if (own.object.transform === IDENTITY) return own;
    cameras.length = view.cameras.length;
    for (let i = 0; i < cameras.length; i++)
      carryBack(
        asKind('perspective', view.cameras[i]),
        own.object.transform,
        (cameras[i] ??= blankCamera()),
      );
    own.cameras = cameras;
    return own;
  };
}

/** One of the files in a scene, and its place in `View.objects`. */
export interface Part<Of> {
  readonly scene: Of;
  readonly index: number;
}
