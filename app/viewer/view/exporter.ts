// Turns what the window shows into a conversion, to run or to copy as a command.
import { join, parse } from 'node:path';
import type { Edits } from '../../formats/convert/convert.ts';
import { framePosition } from '../../formats/open-together.ts';
import { cloudsIn, editsFor } from '../../project/edits.ts';
import { hasTool, kindOf } from '../../project/kinds/kinds.ts';
import { subjectIn } from '../../project/shot.ts';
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

export class Exporter {
  private format: Format = 'PLY';
  /** Among the objects that can be exported. */
  private chosen = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
  ) {}

  widgets(): Widgets {
    const { workspace, document, subject } = this;
    const names = cloudsIn(document.scene).map(
      ({ object }) => document.opened.sources[object].name,
    );
    const hasDeletions = !!document.project.objects[subject.object].states;
    return [
      names.length > 1 &&
        choice(
          'Object to export',
          [...names.keys()],
          this.chosen,
          (index) => (this.chosen = index),
          (index) => `${index + 1}. ${names[index]}`,
        ),
      choice('Export as', subject.formats, subject.format, (format) => (this.format = format)),
      buttons(
        {
          label: 'Export',
          isPrimary: true,
          isDisabled: !!workspace.saving.progress,
          onPress: () => this.export(),
        },
        {
          label: 'Copy convert command',
          isDisabled: hasDeletions,
          onPress: () =>
            workspace.copy(convertCommand(subject.source.path, this.outputPath, this.edits), false),
        },
      ),
      hasDeletions && hint('No flag can say what you have deleted, so only Export keeps that.'),
    ];
  }

  private get subject() {
    const { scene, opened } = this.document;
    const { cloud, object } = cloudsIn(scene)[this.chosen];
    const formats = hasTool(cloud, 'filter') ? FOR_SPLATS : FOR_POINTS;
    const format = formats.includes(this.format) ? this.format : formats[0];
    return { cloud, object, source: opened.sources[object], formats, format };
  }

  private get edits(): Edits {
    const { project, opened, view, options, moment } = this.document;
    const { cloud, object, source, format } = this.subject;
    const { shDegree = 0 } = kindOf(cloud).details(cloud);
    return {
      ...editsFor(project, subjectIn(opened.scene, {}), { cloud, object }, source),
      shDegree: view.shDegree < shDegree ? view.shDegree : undefined,
      for: format === 'Blender' ? 'blender' : undefined,
      frame: source.sequence && framePosition(source.sequence, moment),
      hideBackground: source.sequence?.isTracked && moment.hideBackground,
      lod: options.lod,
      columns: options.columns,
    };
  }

  /** Beside the input, under a name that no file has. */
  private get outputPath(): string {
    const { source, format } = this.subject;
    const { dir, name } = parse(source.path.replace(/^demo:/, ''));
    const stem = `${name.replace(/\.compressed$/i, '')}-${format === 'Blender' ? 'blender' : 'edited'}`;
    return unusedName(join(dir, stem), ENDINGS[format]);
  }

  private export(): void {
    const { workspace, outputPath, edits, document } = this;
    const { cloud, object, source } = this.subject;
    const { project } = document;
    workspace.saving.start(`Exporting ${outputPath}`, async (job) => {
      const { exportShown } = await import('../../formats/convert/export-shown.ts');
      const notes = await exportShown(source, cloud, outputPath, edits, job);
      document.markExported(object, project);
      const text = [`Saved ${outputPath}`, ...notes].join('\n');
      workspace.notice = { text, isError: false, until: Infinity };
    });
  }
}
