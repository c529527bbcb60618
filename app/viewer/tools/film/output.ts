// Renders a still, a turntable or the path, on a device of its own.
import { Failure, UsageError } from '../../../core/errors.ts';
import { sameSize, sizeText, type Size } from '../../../core/geometry.ts';
import type { Job } from '../../../core/job.ts';
import { counted } from '../../../core/text.ts';
import * as values from '../../../core/values.ts';
import { withProject } from '../../../formats/open-together.ts';
import { refuseToReplace } from '../../../formats/output-file.ts';
import { writePng } from '../../../formats/png.ts';
import { film, FILM_FPS, filmSizeOf } from '../../../headless/film.ts';
import { drawPicture } from '../../../headless/picture.ts';
import { pathSeries, turntableSeries } from '../../../headless/series.ts';
import {
  buttons,
  gap,
  hint,
  numbers,
  segments,
  toggle,
  type Widgets,
} from '../../../ui/widgets.ts';
import type { Document } from '../../document.ts';
import type { Workspace } from '../../workspace.ts';
import { Destination } from '../destination.ts';
import { isDuration } from './path.ts';

const SUBJECTS = ['Still', 'Turntable', 'Path'] as const;
const ENDINGS = { MP4: '.mp4', WebM: '.webm' };
const SIZES = new Map<Size, string>([
  [{ width: 1280, height: 720 }, '720p'],
  [{ width: 1920, height: 1080 }, '1080p'],
  [{ width: 3840, height: 2160 }, '4K'],
  [{ width: 1080, height: 1080 }, 'Square'],
  [{ width: 1080, height: 1920 }, 'Upright'],
]);

export class Output {
  size: Size = { width: 1920, height: 1080 };
  private wanted?: (typeof SUBJECTS)[number];
  private container: keyof typeof ENDINGS = 'MP4';
  private fps = FILM_FPS;
  private turnSeconds = 8;
  private plays = true;
  private readonly destination: Destination;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
  ) {
    this.destination = new Destination(workspace, document, () => ({
      suffix: `-${this.subject.toLowerCase()}`,
      ending: this.subject === 'Still' ? '.png' : ENDINGS[this.container],
    }));
  }

  widgets(): Widgets {
    const { subject, size, destination, hasPath, fps } = this;
    const side = (name: keyof Size) => ({
      name,
      value: size[name],
      allows: (to: number) => values.size.allows({ ...size, [name]: to }),
      onChange: (to: number) => (this.size = { ...size, [name]: to }),
    });
    const seconds = subject === 'Path' ? this.document.project.path?.seconds : this.turnSeconds;
    const filmed = filmSizeOf(ENDINGS[this.container], size);
    const lacksKeys = subject === 'Path' && !hasPath;
    return [
      segments('Render', SUBJECTS, subject, (to) => (this.wanted = to)),
      segments(
        'Size',
        [...SIZES.keys()],
        [...SIZES.keys()].find((each) => sameSize(each, size)) ?? size,
        (to) => (this.size = to),
        (each) => SIZES.get(each)!,
      ),
      numbers('Pixels', side('width'), side('height')),
      subject === 'Turntable' &&
        numbers('Seconds', {
          value: this.turnSeconds,
          allows: isDuration,
          onChange: (to) => (this.turnSeconds = to),
        }),
      subject !== 'Still' && [
        numbers('Frame rate', {
          value: fps,
          allows: (to) => to >= 1 && to <= 240,
          onChange: (to) => (this.fps = to),
        }),
        segments('Format', ['MP4', 'WebM'] as const, this.container, (to) => (this.container = to)),
        this.document.timeline.duration > 0 &&
          toggle("Play the scene's own animation", this.plays, (plays) => (this.plays = plays)),
      ],
      destination.widgets(),
      gap(4),
      lacksKeys
        ? hint('A path needs two keys or more.')
        : subject !== 'Still' &&
          hint(
            `${counted(this.framesIn(seconds!), 'frame')} of ${sizeText(filmed)}${sameSize(filmed, size) ? '' : ': an MP4 has even sides'}`,
          ),
      buttons(destination.button('Render', (path) => this.render(path), lacksKeys)),
    ];
  }

  private get hasPath(): boolean {
    return (this.document.project.path?.keys.length ?? 0) > 1;
  }

  private get subject(): (typeof SUBJECTS)[number] {
    return this.wanted ?? (this.hasPath ? 'Path' : 'Turntable');
  }

  private framesIn(seconds: number): number {
    return Math.max(1, Math.round(seconds * this.fps));
  }

  private render(path: string): void {
    const { workspace, document, subject, fps } = this;
    const { project, moment } = document;
    const opened = withProject(document.opened, project);
    const shot = document.shotAt(this.size);
    shot.view.objects = project.objects;
    const frames = this.framesIn(this.turnSeconds);
    const playRate = this.plays && document.timeline.duration > 0 ? fps : undefined;
    const draw = async (job: Job): Promise<string[]> => {
      const options = { ...workspace.drawOptions, job };
      await refuseToReplace(path, opened.inputs);
      if (subject === 'Still') {
        const picture = await drawPicture(await opened.sceneAt(moment, job), shot, options);
        job.signal?.throwIfAborted();
        await writePng(path, picture);
        return [];
      }
      const series =
        subject === 'Path' ? pathSeries(shot, project.path!, fps) : turntableSeries(shot, frames);
      return film(opened, series, path, { ...options, ...moment, playRate }, fps);
    };
    workspace.saving.start(`Rendering ${path}`, async (job) => {
      try {
        workspace.announceSaved(path, await draw(job));
      } catch (error) {
        // With no ffmpeg, or no room for a second device, the window's own is still sound.
        throw error instanceof Failure ? new UsageError(error.message) : error;
      }
    });
  }
}
