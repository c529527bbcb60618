// Levelling, cropping, filtering and exporting a scan.
import { join, parse } from 'node:path';
import { vec3 } from 'gl-matrix';
import { asKind, project } from '../../core/camera.ts';
import { vector, type Box, type Vec3 } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Cut } from '../../core/view.ts';
import type { Edits } from '../../formats/convert/convert.ts';
import { framePosition } from '../../formats/open-together.ts';
import { mapAxes, quantilePoint } from '../../scene/positions.ts';
import type { Subject } from '../../scene/subject.ts';
import { levellingAngles } from '../../scene/transform.ts';
import { around, box, COLOURS, line, type Point, type Shape } from '../../ui/shapes.ts';
import { buttons, choice, hint, slider, text, toggle, type Widgets } from '../../ui/widgets.ts';
import { convertCommand } from '../command-line.ts';
import type { Document } from '../document.ts';
import { unusedName, type Workspace } from '../workspace.ts';
import { dragFace, edgesOf, handlesOf, type Face } from './crop-box.ts';

const EXPORTS = {
  PLY: '.ply',
  Blender: '-blender.ply',
  Compressed: '.compressed.ply',
  SPZ: '.spz',
  '.splat': '.splat',
  GLB: '.glb',
};
type Export = keyof typeof EXPORTS;

const AXIS_COLOURS = [COLOURS.wrong, COLOURS.right, COLOURS.accent];
const HANDLE_POINTS = 7;

function boxAround({ points, centre, radius }: Subject): Box {
  const corner = (share: number, outwards: number): Vec3 => {
    const offset = quantilePoint(points, share);
    return mapAxes((k) => centre[k] + offset[k] + (outwards * radius) / 50);
  };
  return { min: corner(0, -1), max: corner(1, 1) };
}

/** The normal of the plane through three points, on the side where the eye is. */
export function floorThrough([a, b, c]: readonly Vec3[], eye: Vec3): Vec3 | undefined {
  const [first, second, toEye] = [b, c, eye].map((point) => vec3.subtract(vector(), point, a));
  if (!(Math.sin(vec3.angle(first, second)) > 0.05) || !vec3.length(first) || !vec3.length(second))
    return undefined;
  const normal = vec3.normalize(vector(), vec3.cross(vector(), first, second));
  return vec3.scale(normal, normal, Math.sign(vec3.dot(normal, toEye))) as Vec3;
}

export class Editor {
  /** The points clicked so far, while the floor is being levelled. */
  floorPoints?: Vec3[];
  private format: Export = 'PLY';
  private dragging?: { face: Face; from: Point; box: Box; isFirst: boolean };

  constructor(
    private readonly workspace: Workspace,
    readonly document: Document,
  ) {}

  addFloorPoint(point: Vec3): void {
    const { floorPoints = [], document, workspace } = this;
    if (floorPoints.push(point) < 3 || !document.orbit) return;
    const floor = floorThrough(floorPoints, document.orbit.pose.eye);
    this.floorPoints = undefined;
    if (floor) document.applyEdit({ floor });
    else workspace.say('Those points are in a line. Pick three that are well apart.');
  }

  handle(event: InputEvent): boolean {
    const { document, dragging, workspace } = this;
    const { gestures, viewport, scale } = workspace;
    const { cut } = document.edit;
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
    if (event.type !== 'pointer' || !dragging) return false;
    const crop = dragFace(
      dragging.box,
      dragging.face,
      [event.x - dragging.from[0], event.y - dragging.from[1]],
      this.camera,
      viewport,
    );
    this.changeCut({ crop }, dragging.isFirst);
    dragging.isFirst = false;
    return false;
  }

  decorations(): Shape[] {
    const { crop } = this.document.edit.cut;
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
    const { scene, orbit, opened } = document;
    const { crop, minOpacity = 0, maxSize } = document.edit.cut;
    if (!orbit) return [];
    const { radius } = orbit.subject;
    const formats =
      scene.kind === 'splats' ? (Object.keys(EXPORTS) as Export[]) : (['PLY'] as const);
    return [
      buttons(
        {
          label: floorPoints ? 'Stop levelling' : 'Level the floor',
          onPress: () => (this.floorPoints = floorPoints ? undefined : []),
        },
        { label: 'Undo', isDisabled: !document.canUndo, onPress: () => document.undo() },
      ),
      floorPoints &&
        text(
          `Click three points on the floor, well apart. ${floorPoints.length} so far.`,
          'caution',
          'small',
        ),
      toggle('Crop box', crop !== undefined, (isOn) =>
        this.changeCut({ crop: isOn ? boxAround(orbit.subject) : undefined }),
      ),
      crop && [
        hint('Drag its handles in the picture, or use these.'),
        this.cropSliders(crop, orbit.subject),
      ],
      scene.kind === 'splats' && [
        slider({
          label: 'Least opacity',
          value: minOpacity,
          range: [0, 1],
          step: 0.01,
          onChange: (value, isFirst) => this.changeCut({ minOpacity: value }, isFirst),
        }),
        slider({
          label: 'Largest size',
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
      opened.paths.length > 1
        ? hint('To export, open one file by itself.')
        : [
            choice<Export>('Export as', formats, this.format, (format) => (this.format = format)),
            buttons(
              {
                label: 'Export',
                isPrimary: true,
                isDisabled: !!workspace.saving.progress,
                onPress: () => this.export(),
              },
              {
                label: 'Copy convert command',
                onPress: () =>
                  workspace.copy(convertCommand(opened.path, this.outputPath, this.edits)),
              },
            ),
          ],
    ];
  }

  private cropSliders(crop: Box, { centre, radius }: Subject): Widgets {
    const step = 10 ** Math.floor(Math.log10(radius / 100));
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
    this.document.applyEdit({ cut: { ...this.document.edit.cut, ...changes } }, isNewStep);
  }

  private get edits(): Edits {
    const { edit, scene, view, opened, options, moment, orbit } = this.document;
    // A scene that the user has stood on another axis is exported that way up.
    const up = edit.floor ?? orbit?.chosenUp;
    return {
      cut: edit.cut,
      rotate: up && scene.kind !== 'tiles' ? levellingAngles(up, scene.axes) : undefined,
      shDegree:
        scene.kind === 'splats' && view.shDegree < Math.min(scene.shDegree, 3)
          ? view.shDegree
          : undefined,
      for: this.format === 'Blender' ? 'blender' : undefined,
      frame: opened.sequence && framePosition(opened.sequence, moment),
      hideBackground: moment.hideBackground,
      lod: options.lod,
    };
  }

  /** Beside the input, under a name that no file has. */
  private get outputPath(): string {
    const { dir, name } = parse(this.document.opened.path.replace(/^demo:/, ''));
    return unusedName(
      join(dir, `${name.replace(/\.compressed$/i, '')}-edited`),
      EXPORTS[this.format],
    );
  }

  private export(): void {
    const { workspace, outputPath, edits, document } = this;
    workspace.saving.start(`Exporting ${outputPath}`, async (job) => {
      const { convert } = await import('../../formats/convert/convert.ts');
      const notes = await convert(document.opened.path, outputPath, edits, job);
      const own = notes
        .filter((note) => note.startsWith(outputPath))
        .map((note) => note.slice(outputPath.length + 2));
      workspace.notice = {
        text: [`Saved ${outputPath}`, ...own].join('\n'),
        isError: false,
        until: Infinity,
      };
    });
  }
}
