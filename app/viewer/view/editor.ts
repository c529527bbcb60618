// Levelling, cropping and filtering a scan.
import { vec3 } from 'gl-matrix';
import { asKind, project } from '../../core/camera.ts';
import { degrees, vector, type Box, type Vec3 } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import { grouped } from '../../core/text.ts';
import type { Cut } from '../../core/view.ts';
import { deletingInBox } from '../../project/edits.ts';
import { hasTool } from '../../project/kinds/kinds.ts';
import { CUT } from '../../project/settings.ts';
import { mapAxes, quantilePoint } from '../../scene/positions.ts';
import type { Subject } from '../../scene/subject.ts';
import { around, box, COLOURS, line, type Point, type Shape } from '../../ui/shapes.ts';
import { buttons, hint, slider, text, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';
import { controlFor } from './controls.ts';
import { dragFace, edgesOf, handlesOf, snapped, type Face } from './crop-box.ts';
import { Exporter } from './exporter.ts';

const AXIS_COLOURS = [COLOURS.wrong, COLOURS.right, COLOURS.accent];
const HANDLE_POINTS = 7;

/** A round number, so that a copied command stays short. */
const cropStep = ({ radius }: Subject): number => 10 ** Math.floor(Math.log10(radius / 100));

function boxAround(subject: Subject): Box {
  const { points, centre, radius } = subject;
  const corner = (share: number, outwards: number): Vec3 => {
    const offset = quantilePoint(points, share);
    return mapAxes((k) => centre[k] + offset[k] + (outwards * radius) / 50);
  };
  return snapped({ min: corner(0, -1), max: corner(1, 1) }, cropStep(subject));
}

/** The normal of the plane through three points, on the side where the eye is. */
function floorThrough([a, b, c]: readonly Vec3[], eye: Vec3): Vec3 | undefined {
  const [first, second, toEye] = [b, c, eye].map((point) => vec3.subtract(vector(), point, a));
  if (!(Math.sin(vec3.angle(first, second)) > 0.05) || !vec3.length(first) || !vec3.length(second))
    return undefined;
  const normal = vec3.normalize(vector(), vec3.cross(vector(), first, second));
  return vec3.scale(normal, normal, Math.sign(vec3.dot(normal, toEye))) as Vec3;
}

export class Editor {
  /** The points clicked so far, while the floor is being levelled. */
  floorPoints?: Vec3[];
  private readonly exporter: Exporter;
  private dragging?: { face: Face; from: Point; box: Box; isFirst: boolean };

  constructor(
    private readonly workspace: Workspace,
    readonly document: Document,
  ) {
    this.exporter = new Exporter(workspace, document);
  }

  addFloorPoint(point: Vec3): void {
    const { floorPoints = [], document, workspace } = this;
    workspace.notice = undefined;
    if (floorPoints.push(point) < 3 || !document.orbit) return;
    const floor = floorThrough(floorPoints, document.orbit.pose.eye);
    this.floorPoints = undefined;
    if (!floor) return workspace.say('Those points are in a line. Pick three that are well apart.');
    workspace.say(
      `The floor is level. It was ${degrees(vec3.angle(floor, document.orbit.goal.up)).toFixed(1)}° off.`,
    );
    document.standOn(floor, workspace.viewport);
  }

  handle(event: InputEvent): boolean {
    const { document, dragging, workspace } = this;
    const { gestures, viewport, scale } = workspace;
    const { cut } = document.project;
    if (event.type === 'key' && event.key === 'escape') this.floorPoints = undefined;
    if (event.type === 'button' && event.down && cut.crop) {
      const from: Point = [gestures.x, gestures.y];
      const isUnder = ({ at }: { at: Point }): boolean =>
        Math.hypot(at[0] - from[0], at[1] - from[1]) < 1.6 * HANDLE_POINTS * scale;
      const face = handlesOf(cut.crop, this.camera, viewport).find(isUnder)?.face;
      this.dragging = face && { face, from, box: cut.crop, isFirst: true };
      return face !== undefined;
    }
    if (event.type === 'button') this.dragging = undefined;
    if (event.type !== 'pointer' || !dragging || !document.orbit) return false;
    const crop = dragFace(
      dragging.box,
      dragging.face,
      [event.x - dragging.from[0], event.y - dragging.from[1]],
      this.camera,
      viewport,
    );
    this.changeCut(
      { crop: snapped(crop, cropStep(document.orbit.subject) / 100) },
      dragging.isFirst,
    );
    dragging.isFirst = false;
    return false;
  }

  decorations(): Shape[] {
    const { crop } = this.document.project.cut;
    if (!crop && !this.floorPoints) return [];
    const { camera, workspace } = this;
    const { viewport } = workspace;
    const dot = (at: readonly number[], colour: string): Shape =>
      box(around(workspace.inPoints(at), HANDLE_POINTS), colour, HANDLE_POINTS, COLOURS.text);
    return [
      ...(crop ? edgesOf(crop, camera, viewport) : []).map((ends) =>
        line(
          ends.map((end) => workspace.inPoints(end)),
          `${COLOURS.text}b0`,
        ),
      ),
      ...(crop ? handlesOf(crop, camera, viewport) : []).map(({ face, at }) =>
        dot(at, AXIS_COLOURS[face.axis]),
      ),
      ...(this.floorPoints ?? []).map((point) =>
        dot(project(camera, viewport, point), COLOURS.caution),
      ),
    ];
  }

  widgets(): Widgets {
    const { document, floorPoints, workspace } = this;
    const { scene, orbit } = document;
    const { crop, minOpacity = 0, maxSize } = document.project.cut;
    if (!orbit) return [];
    const { radius } = orbit.subject;
    return [
      buttons(
        {
          label: floorPoints ? 'Stop levelling' : 'Level the floor',
          onPress: () => (this.floorPoints = floorPoints ? undefined : []),
        },
        {
          label: 'Undo',
          isDisabled: !document.canUndo,
          onPress: () => document.undo(workspace.viewport),
        },
        {
          label: 'Redo',
          isDisabled: !document.canRedo,
          onPress: () => document.redo(workspace.viewport),
        },
      ),
      floorPoints &&
        text(
          `Click three points on the floor, well apart. ${floorPoints.length} so far.`,
          'caution',
          'small',
        ),
      controlFor<'crop', boolean>('crop', crop !== undefined, (isOn) =>
        this.changeCut({
          crop: isOn ? (document.lastCrop ?? boxAround(orbit.subject)) : undefined,
        }),
      ),
      crop && [
        hint('Drag its handles in the picture, or use these.'),
        this.cropSliders(crop, orbit.subject),
        // A sequence's splats differ from frame to frame.
        !document.opened.sequence &&
          buttons({ label: 'Delete what is in the box', onPress: () => this.deleteInBox() }),
      ],
      hasTool(scene, 'filter') && [
        controlFor('minOpacity', minOpacity, (value, isFirst) =>
          this.changeCut({ minOpacity: value }, isFirst),
        ),
        slider({
          label: CUT.maxSize.control!.label,
          value: maxSize === undefined ? 0 : Math.log10(maxSize / radius),
          text: maxSize === undefined ? 'any' : String(maxSize),
          range: [-4, 0],
          step: 0.02,
          onChange: (power, isFirst) =>
            this.changeCut(
              { maxSize: power < 0 ? Number((radius * 10 ** power).toPrecision(3)) : undefined },
              isFirst,
            ),
        }),
      ],
      this.exporter.widgets(),
    ];
  }

  private cropSliders(crop: Box, subject: Subject): Widgets {
    const { centre, radius } = subject;
    const step = cropStep(subject);
    return [0, 1, 2].flatMap((axis) =>
      (['min', 'max'] as const).map((side) =>
        slider({
          label: `${'XYZ'[axis]} ${side === 'min' ? 'from' : 'to'}`,
          value: crop[side][axis],
          text: crop[side][axis].toFixed(Math.max(0, Math.round(-Math.log10(step)))),
          range: [centre[axis] - 1.5 * radius, centre[axis] + 1.5 * radius],
          step,
          onChange: (value, isFirst) => {
            const kept =
              side === 'min' ? Math.min(value, crop.max[axis]) : Math.max(value, crop.min[axis]);
            this.changeCut({ crop: { ...crop, [side]: crop[side].with(axis, kept) } }, isFirst);
          },
        }),
      ),
    );
  }

  private get camera() {
    return asKind('perspective', this.document.viewAt(this.workspace.viewport).cameras[0]);
  }

  private changeCut(changes: Cut, isNewStep = true): void {
    const cut = { ...this.document.project.cut, ...changes };
    this.document.run({ type: 'cut', cut }, isNewStep);
  }

  private deleteInBox(): void {
    const { document, workspace } = this;
    const { command, count } = deletingInBox(document.project, document.scene);
    if (count === 0) return workspace.say('There is nothing in the box to delete.');
    document.run(command);
    workspace.say(`Deleted ${grouped(count)}. Undo brings them back.`);
  }
}
