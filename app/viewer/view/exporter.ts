// Turns what the window shows into a conversion, to run or to copy as a command.
import { join, parse } from 'node:path';
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { Edits } from '../../formats/convert/convert.ts';
import { framePosition } from '../../formats/open-together.ts';
import { standingAxes } from '../../scene/axes.ts';
import {
  levellingAngles,
  transformOf,
  transformPoint,
  type Placement,
} from '../../scene/transform.ts';
import { buttons, choice, hint, type Widgets } from '../../ui/widgets.ts';
import { convertCommand } from '../command-line.ts';
import type { Document } from '../document.ts';
import { unusedName, type Workspace } from '../workspace.ts';

const ENDINGS = {
  PLY: '.ply',
  Blender: '.ply',
  Compressed: '.compressed.ply',
  SPZ: '.spz',
  '.splat': '.splat',
  GLB: '.glb',
};
type Format = keyof typeof ENDINGS;

const FOR_SPLATS = Object.keys(ENDINGS) as Format[];
const FOR_POINTS: Format[] = ['PLY', 'Blender'];

/** Stands the scene as the user has it standing. */
function placementOf({ edit: { up }, scene, orbit }: Document): Placement {
  if (!up || !orbit || scene.kind === 'tiles' || vec3.angle(up, scene.up) < 1e-7) return {};
  const rotate = levellingAngles(up, standingAxes(scene));
  const { centre, radius } = orbit.subject;
  if (vec3.length(centre) < 10 * radius) return { rotate };
  // A rotation is about zero, and would swing a geo-referenced scene far from its place.
  const back = vec3.subtract(vector(), centre, transformPoint(transformOf({ rotate }), centre));
  return { rotate, translate: Array.from(back, (value) => Number(value.toFixed(4))) as Vec3 };
}

export class Exporter {
  private format: Format = 'PLY';

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
  ) {}

  widgets(): Widgets {
    const { workspace } = this;
    const { opened, scene } = this.document;
    if (opened.paths.length > 1) return [hint('To export, open one file by itself.')];
    const formats = scene.kind === 'splats' ? FOR_SPLATS : FOR_POINTS;
    return [
      choice('Export as', formats, this.format, (format) => (this.format = format)),
      buttons(
        {
          label: 'Export',
          isPrimary: true,
          isDisabled: !!workspace.saving.progress,
          onPress: () => this.export(),
        },
        {
          label: 'Copy convert command',
          onPress: () => workspace.copy(convertCommand(opened.path, this.outputPath, this.edits)),
        },
      ),
    ];
  }

  private get edits(): Edits {
    const { edit, scene, view, opened, options, moment } = this.document;
    const dropsBands = scene.kind === 'splats' && view.shDegree < scene.shDegree;
    return {
      ...placementOf(this.document),
      cut: edit.cut,
      shDegree: dropsBands ? view.shDegree : undefined,
      for: this.format === 'Blender' ? 'blender' : undefined,
      frame: opened.sequence && framePosition(opened.sequence, moment),
      hideBackground: moment.hideBackground,
      lod: options.lod,
    };
  }

  /** Beside the input, under a name that no file has. */
  private get outputPath(): string {
    const { dir, name } = parse(this.document.opened.path.replace(/^demo:/, ''));
    const stem = `${name.replace(/\.compressed$/i, '')}-${this.format === 'Blender' ? 'blender' : 'edited'}`;
    return unusedName(join(dir, stem), ENDINGS[this.format]);
  }

  private export(): void {
    const { workspace, outputPath, edits, document } = this;
    const { edit } = document;
    workspace.saving.start(`Exporting ${outputPath}`, async (job) => {
      const { convert } = await import('../../formats/convert/convert.ts');
      const notes = await convert(document.opened.path, outputPath, edits, job);
      document.saved = edit;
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
