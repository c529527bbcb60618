// The View tab's ways of getting about a three-dimensional scene: their keys, controls and marks.
import { vec3 } from 'gl-matrix';
import { asKind, type PerspectiveCamera } from '../../core/camera.ts';
import { clamp, type Rectangle, type Vec3 } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import { capitalised } from '../../core/text.ts';
import type { Drawable } from '../../gpu/drawable.ts';
import { withGrid } from '../../render/grid/grid.ts';
import type { Shape } from '../../ui/shapes.ts';
import { buttons, choice, hint, slider, toggle, type Widgets } from '../../ui/widgets.ts';
import { nextOf } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { axisAt, gizmoArea, gizmoShapes } from './gizmo.ts';
import { directionsOf, SIDES, type Side } from './side-view.ts';

/** In doublings. */
const SPEED_RANGE = [-4, 5] as const;
const SPEED_STEP = 0.5;
const MAIN_SIDES = ['top', 'front', 'right'] as const;

const speedText = (speed: number): string => `${Number(speed.toPrecision(2))}×`;

/** The scene as the View tab draws it: on its grid, if that is on. */
export function griddedScene({ renderer, document, viewport }: Workspace): Drawable {
  const orbit = document?.orbit;
  const { drawable } = renderer;
  return orbit?.showsGrid ? withGrid(drawable, orbit.gridPlane(viewport)) : drawable;
}

export class CameraTools {
  constructor(private readonly workspace: Workspace) {}

  /** Returns whether it took the event. */
  handle(event: InputEvent): boolean {
    const { document, gestures, viewport } = this.workspace;
    const orbit = document?.orbit;
    if (!orbit) return false;
    if (event.type === 'button' && event.down && event.button === 'left') {
      const area = this.gizmoArea;
      const way =
        area && axisAt(this.camera, area, this.workspace.inPoints([gestures.x, gestures.y]));
      if (way) this.lookFrom(way);
      return !!way;
    }
    if (event.type !== 'character') return false;
    const actions: Partial<Record<string, () => void>> = {
      v: () => {
        orbit.walk(!orbit.isWalking, viewport);
        this.workspace.say(orbit.isWalking ? 'Walking. V orbits again.' : 'Orbiting. V walks.');
      },
      n: () =>
        this.showSide(nextOf([undefined, ...MAIN_SIDES] as (Side | undefined)[], orbit.side)),
      g: () => this.showGrid(!orbit.showsGrid),
      ',': () => this.changeSpeed(-SPEED_STEP),
      '.': () => this.changeSpeed(SPEED_STEP),
    };
    const action = actions[event.text.toLowerCase()];
    action?.();
    return !!action;
  }

  /** In points. With the panel hidden, nothing lies over the picture. */
  get gizmoArea(): Rectangle | undefined {
    const { viewport, scale, document } = this.workspace;
    if (!document?.orbit || viewport.x === 0) return undefined;
    return gizmoArea({ x: viewport.x / scale, y: 0, width: viewport.width / scale, height: 0 });
  }

  gizmo(): Shape[] {
    const area = this.gizmoArea;
    return area ? gizmoShapes(this.camera, area) : [];
  }

  widgets(): Widgets {
    const { document, viewport } = this.workspace;
    const orbit = document?.orbit;
    if (!orbit) return [];
    const { side, isWalking } = orbit;
    return [
      choice(
        'Move',
        [false, true],
        isWalking,
        (walks) => orbit.walk(walks, viewport),
        (walks) => (walks ? 'Walk' : 'Orbit'),
      ),
      isWalking && hint('Drag to look about. W A S D walk, and Q and E change your height.'),
      slider({
        label: 'Speed',
        id: 'Camera speed',
        value: Math.log2(orbit.speed),
        text: speedText(orbit.speed),
        range: [...SPEED_RANGE],
        step: SPEED_STEP,
        onChange: (doublings) => (orbit.speed = 2 ** doublings),
      }),
      buttons(
        ...MAIN_SIDES.map((each) => ({
          label: capitalised(each),
          onPress: () => this.showSide(each),
        })),
        { label: 'Perspective', isDisabled: !side, onPress: () => this.showSide(undefined) },
      ),
      side &&
        hint(`Orthographic, from the ${side}. W and S move the plane that cuts the scene open.`),
      toggle('Ground grid', orbit.showsGrid, (isOn) => this.showGrid(isOn)),
    ];
  }

  private get camera(): PerspectiveCamera {
    const { document, viewport } = this.workspace;
    return asKind('perspective', document!.viewAt(viewport).cameras[0]);
  }

  private showGrid(isOn: boolean): void {
    const document = this.workspace.document!;
    document.orbit!.showsGrid = isOn;
    document.change({});
  }

  private showSide(side: Side | undefined): void {
    const { document, viewport } = this.workspace;
    document?.orbit?.showSide(side, viewport);
  }

  /** The scene may stand askew to its axes, so this is the side nearest to one. Twice is the opposite. */
  private lookFrom(way: Vec3): void {
    const { subject, goal, side } = this.workspace.document!.orbit!;
    const nearness = SIDES.map((each) => vec3.dot(directionsOf(each, subject, goal.up)[0], way));
    const index = nearness.indexOf(Math.max(...nearness));
    this.showSide(SIDES[SIDES[index] === side ? (index + 3) % 6 : index]);
  }

  private changeSpeed(doublings: number): void {
    const orbit = this.workspace.document!.orbit!;
    orbit.speed = 2 ** clamp(Math.log2(orbit.speed) + doublings, ...SPEED_RANGE);
    this.workspace.say(`Speed ${speedText(orbit.speed)}`);
  }
}
