import { sameSize, type Size } from '../core/geometry.ts';
import type { Target } from '../gpu/target.ts';
import type { Document } from './document.ts';
import type { Workspace } from './workspace.ts';

/** What the View and Layers tabs both do each turn: move the camera, and see what has changed. */
export class SceneFollower {
  /** The document, while the device is ready to draw it. */
  ready?: Document;
  /** When the camera last moved. */
  movedAt = -Infinity;
  private version = -1;
  private target?: Target;

  constructor(private readonly workspace: Workspace) {}

  /** Returns whether the picture differs from the one at the last call. */
  advance(elapsed: number, layers: number, size: Size, framing = size): boolean {
    const { workspace } = this;
    const { document, gestures, viewport, renderer } = workspace;
    // Until the user moves, the subject stays framed as the picture changes shape.
    const framedFor = document?.navigation.framedFor;
    if (framedFor && !sameSize(framedFor, framing)) document.navigation.refit(framing);
    // Eyes a thousand radii away would see no depth.
    if (layers > 1 && document?.orbit?.side) document.orbit.showSide(undefined, framing);
    if (document) gestures.applyKeys(document.navigation, elapsed, viewport);
    if (document?.advance(elapsed)) this.movedAt = performance.now();
    const ready = workspace.follow(layers) ? document : undefined;
    if (ready) renderer.resize(size);

    const { target } = renderer;
    const hasChanged =
      ready !== this.ready ||
      (!!ready && (ready.version !== this.version || target !== this.target));
    this.ready = ready;
    this.version = ready?.version ?? -1;
    this.target = target;
    return hasChanged;
  }
}
