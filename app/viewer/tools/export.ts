// Writes what is shown as one file, and says how large that will be first.
import { Failure } from '../../core/errors.ts';
import { capitalised, counted } from '../../core/text.ts';
import { OUTPUT_ENDINGS } from '../../formats/convert/targets.ts';
import { framePosition } from '../../formats/open-together.ts';
import { editsFor } from '../../project/edits.ts';
import { exportSize } from '../../project/export-size.ts';
import { cloudsToExport, exportProject, type ExportOptions } from '../../project/export.ts';
import { hasTool, kindOf } from '../../project/kinds/kinds.ts';
import { tallyOf, totalOf } from '../../project/selection.ts';
import { buttons, choice, gap, segments, text, type Widgets } from '../../ui/widgets.ts';
import { convertCommand } from '../command-line.ts';
import { controlFor } from '../view/controls.ts';
import { Destination } from './destination.ts';
import { Tool } from './tool.ts';

interface Format extends Pick<ExportOptions, 'for'> {
  readonly ending: string;
  readonly hint: string;
  readonly takesPoints?: boolean;
}

const FORMATS: Record<string, Format> = {
  PLY: { ending: '.ply', takesPoints: true, hint: 'Keeps every value, and opens everywhere.' },
  Blender: {
    ending: '.ply',
    for: 'blender',
    takesPoints: true,
    hint: 'Z up, with all the columns that add-ons expect.',
  },
  'Blender, lean': { ending: '.ply', for: 'blender-lean', hint: 'Z up, with no columns of zeros.' },
  GLB: { ending: '.glb', hint: 'glTF, with its extension for splats.' },
  Compressed: { ending: '.compressed.ply', hint: "SuperSplat's PLY: a quarter of the size." },
  SOG: { ending: '.sog', hint: 'The smallest, for the web. It is slow to write.' },
  SPZ: { ending: '.spz', hint: 'Small, and quick to write.' },
  '.splat': { ending: '.splat', hint: 'For older web viewers. It has no harmonics.' },
};

function bytesText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

export class Export extends Tool {
  readonly name = 'Export';
  readonly icon = 'export';
  private wanted = 'PLY';
  private isChosenOnly = false;
  private sized?: { project: unknown; key: string; text: string; isPossible: boolean };
  private readonly destination = new Destination(this.workspace, this.document, () => ({
    suffix: this.format.for ? '-blender' : '-edited',
    ending: this.format.ending,
  }));

  override get isOffered(): boolean {
    return hasTool(this.document.current, 'crop');
  }

  get hint(): string {
    return this.format.hint;
  }

  widgets(): Widgets {
    const { document, destination, formats, degree } = this;
    const { project, view } = document;
    const size = this.size();
    const command = this.command();
    return [
      project.objects.length > 1 &&
        segments(
          'Export',
          [false, true],
          this.isChosenOnly,
          (isOnly) => (this.isChosenOnly = isOnly),
          (isOnly) => (isOnly ? 'The chosen object' : 'All shown, joined'),
        ),
      choice('Export as', formats, this.formatName, (name) => (this.wanted = name)),
      degree > 0 &&
        controlFor(
          'shDegree',
          Math.min(view.shDegree, degree),
          (shDegree) => document.change({ shDegree }),
          {
            choices: Array.from({ length: degree + 1 }, (_, each) => each),
          },
        ),
      gap(2),
      destination.widgets(),
      gap(6),
      size.isPossible ? text(size.text, 'text', 'strong') : text(size.text, 'caution', 'small'),
      buttons(
        destination.button(
          'Export',
          (path, replaces) => this.export(path, replaces),
          !size.isPossible,
        ),
        {
          label: 'Copy convert command',
          onPress: () =>
            command
              ? this.workspace.copy(command, false)
              : this.workspace.say(
                  'No flag can say these edits. Save the project, and the command converts that.',
                ),
        },
      ),
    ];
  }

  private get only(): number | undefined {
    return this.isChosenOnly && this.document.project.objects.length > 1
      ? this.document.chosen
      : undefined;
  }

  private get clouds() {
    return cloudsToExport(this.document.project, this.document.current, this.only);
  }

  private get degree(): number {
    return Math.max(
      0,
      ...this.clouds.map(({ cloud }) => kindOf(cloud).details(cloud).shDegree ?? 0),
    );
  }

  private get formats(): string[] {
    const arePoints = this.clouds.some(({ cloud }) => !hasTool(cloud, 'filter'));
    return Object.entries(FORMATS)
      .filter(
        ([, { ending, takesPoints }]) =>
          OUTPUT_ENDINGS.includes(ending) && (takesPoints || !arePoints),
      )
      .map(([name]) => name);
  }

  private get formatName(): string {
    return this.formats.includes(this.wanted) ? this.wanted : 'PLY';
  }

  private get format(): Format {
    return FORMATS[this.formatName];
  }

  private get options(): ExportOptions {
    const { view, moment, opened } = this.document;
    const { seconds, fps, hideBackground } = moment;
    return {
      for: this.format.for,
      only: this.only,
      shDegree: view.shDegree < this.degree ? view.shDegree : undefined,
      ...(opened.sequence && { seconds, fps }),
      ...(opened.sequence?.isTracked && { hideBackground }),
    };
  }

  private size(): { text: string; isPossible: boolean } {
    const { options, clouds, document } = this;
    const { opened, project } = document;
    const { ending } = this.format;
    const key = JSON.stringify([{ ...options, seconds: 0 }, ending]);
    if (this.sized?.project === project && this.sized.key === key) return this.sized;
    const kinds = new Set(clouds.map(({ cloud }) => kindOf(cloud)));
    const refused = (text: string) => (this.sized = { project, key, text, isPossible: false });
    if (kinds.size === 0)
      return refused('Only splats and points can be exported, and none are shown.');
    if (kinds.size > 1)
      return refused(
        'One file cannot hold both splats and points. Hide one kind, or export the chosen object.',
      );
    try {
      const { count, bytes, isExact } = exportSize(opened, project, `size${ending}`, options);
      const { crop, minOpacity, maxSize } = project.cut;
      // What a cut leaves is counted in a sample. What is deleted or hidden is known.
      const isCut = !!(crop ?? (minOpacity || maxSize));
      const left = clouds.reduce((sum, { cloud, object }) => {
        const { hidden, deleted } = tallyOf(project.objects[object]);
        return sum + cloud.count - hidden - deleted;
      }, 0);
      const said = !isCut ? left : isExact || count < 1000 ? count : Number(count.toPrecision(3));
      const text = `${isExact ? '' : 'About '}${bytesText(bytes)}, for ${counted(said, [...kinds][0].unit)}`;
      this.sized = { project, key, text, isPossible: true };
      return this.sized;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return refused(capitalised(error.message));
    }
  }

  /** Flags can say how one file was cut and stood. Anything more needs the saved project. */
  private command(): string | undefined {
    const { document, options, clouds } = this;
    const { project, opened, moment } = document;
    const { savedPath } = document.work;
    const { path } = this.destination;
    if (savedPath && options.only === undefined) return convertCommand(savedPath, path, options);
    if (clouds.length !== 1 || !document.work.isAsOpened(clouds[0].object)) return undefined;
    const source = opened.files.get(project.objects[clouds[0].object].file)!;
    return convertCommand(source.path, path, {
      ...editsFor(project, this.orbit.subject, clouds[0], source),
      ...source.options,
      ...options,
      frame: source.sequence && framePosition(source.sequence, moment),
    });
  }

  private export(path: string, overwrite: boolean): void {
    const { workspace, document, options, clouds } = this;
    const { opened, project } = document;
    const { edition } = document.work;
    const isAll = clouds.length === project.objects.length && totalOf(project, 'hidden') === 0;
    workspace.saving.start(`Exporting ${path}`, async (job) => {
      const notes = await exportProject(opened, project, path, { ...options, overwrite }, job);
      if (isAll) document.work.markExported(edition);
      workspace.announceSaved(path, notes);
    });
  }
}
