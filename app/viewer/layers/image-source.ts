// Eye pictures that another program saved. Each frame is shown at once, and then examined.
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pixelAt } from '../../core/difference.ts';
import { sizeText } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import type { Scope } from '../../core/scope.ts';
import { capitalised } from '../../core/text.ts';
import { readEyes, SPLITS, type EyeFrames } from '../../formats/eye-images.ts';
import * as images from '../../headless/layer-images.ts';
import { EYE_NAMES, rounded } from '../../headless/stereo/figures.ts';
import { reportFacts } from '../../headless/stereo/report.ts';
import type { Comparison } from '../../render/layers/comparison.ts';
import { chain, inverse, mapPoint, shiftBy } from '../../scene/homography.ts';
import type { Shape } from '../../ui/shapes.ts';
import {
  buttons,
  choice,
  facts,
  fold,
  hint,
  slider,
  text,
  toggle,
  type Fact,
  type Widgets,
} from '../../ui/widgets.ts';
import { TaskSlot } from '../tasks.ts';
import type { Workspace } from '../workspace.ts';
import { imagesCommand } from './commands.ts';
import { findingMarks } from './marks.ts';
import { headsetChoice } from './panel.ts';
import type { Change, LayerSettings, LayerSource, Pane, Reading, Shown, Spot } from './source.ts';

/** A frame is examined once it has been in sight this long, so that stepping through stays quick. */
const LINGER_MS = 150;

export class ImageSource implements LayerSource {
  readonly isSteady = true;
  shown?: Shown;
  private frame = 0;
  private showsMarks = true;
  private settings: LayerSettings = {};
  /** What the last task was started for. */
  private wanted = '';
  private loaded?: { pair: images.Pair; targets: images.PairTargets; scope: Scope };
  /** Freed once the tab has let go of what it was showing. */
  private readonly retired: Scope[] = [];
  private hasChanged = false;
  private titled?: { over: unknown; files: EyeFrames };
  /** Its own, so that a scene that is loading goes on, and the picture stays in use meanwhile. */
  private readonly task: TaskSlot;

  constructor(
    private readonly workspace: Workspace,
    private files: EyeFrames,
    private readonly change: Change,
  ) {
    this.task = new TaskSlot(
      () => workspace.refresh(),
      (error) => workspace.report(error),
    );
    workspace.renderer.scope.defer('examining images', () => this.task.cancel());
  }

  get isBusy(): boolean {
    return !!this.task.progress || this.hasChanged;
  }

  update(_: number, settings: LayerSettings, isStale: boolean): boolean {
    const { headset, angles, cant } = (this.settings = settings);
    const wanted = JSON.stringify([this.frame, this.files.split, headset, angles, cant]);
    if (wanted !== this.wanted) this.task.start(undefined, (job) => this.load(job));
    this.wanted = wanted;
    this.showTitle();
    if (!isStale && !this.hasChanged) return false;
    this.hasChanged = false;
    this.shown = undefined;
    for (const scope of this.retired.splice(0)) scope.close();
    if (!this.loaded) return true;
    const { pair, targets } = this.loaded;
    const comparison = images.comparisonFor(pair, settings);
    this.shown = {
      comparison,
      sources: images.sourcesOf(pair, targets, comparison),
      between: pair.eyes && ((from, to) => images.betweenEyes(pair, [from, to])),
    };
    this.workspace.refresh();
    return true;
  }

  read(spot: Spot): Reading {
    const { pair } = this.loaded ?? {};
    const { layer, at } = spot;
    if (!pair || at[0] >= pair.pictures[0].width || at[1] >= pair.pictures[0].height)
      return { spot, rows: [] };
    const colourAt = (eye: number, [x, y]: readonly number[]): Fact => [
      capitalised(EYE_NAMES[eye]),
      pixelAt(pair.pictures[eye], Math.floor(x), Math.floor(y)).slice(0, 3).join(', '),
    ];
    const { measured } = pair;
    const disparity = measured && images.disparitiesOf(measured, layer)(...at);
    if (!measured || disparity === undefined)
      return { spot, rows: [['Disparity', 'not matched'], colourAt(layer, at)] };
    const { rectifiers } = measured.fit;
    const toOther = chain(
      rectifiers[layer],
      shiftBy(layer ? disparity : -disparity, 0),
      inverse(rectifiers[1 - layer]),
    );
    const partner = { layer: 1 - layer, at: mapPoint(toOther, ...at) };
    const spots = layer ? [partner, spot] : [spot, partner];
    return {
      spot,
      partner,
      rows: [
        ['Disparity', `${rounded(disparity, 1)} px`],
        ...spots.map((each) => colourAt(each.layer, each.at)),
      ],
    };
  }

  nameOf(layer: number): string {
    return capitalised(EYE_NAMES[layer]);
  }

  marks(pane: Pane): Shape[] {
    return this.loaded && this.showsMarks ? findingMarks(this.loaded.pair, pane) : [];
  }

  /** Goes forward or back through a folder's frames. */
  step(by: number): void {
    const { length } = this.files.frames;
    this.frame = (this.frame + by + length) % length;
  }

  widgets(settings: LayerSettings, comparing: Widgets): Widgets {
    const { files, frame, change } = this;
    const { frames, split, paths } = files;
    const swap = (): void => {
      this.files = {
        ...files,
        paths: paths.toReversed(),
        frames: frames.map((each) => each.toReversed()),
      };
      this.wanted = '';
    };
    return [
      text(frames[frame].map((path) => basename(path)).join('  |  '), 'text', 'strong'),
      frames.length > 1 &&
        slider({
          label: 'Frame',
          value: frame,
          text: `${frame} of 0 to ${frames.length - 1}`,
          range: [0, frames.length - 1],
          step: 1,
          onChange: (to) => (this.frame = to),
        }),
      split &&
        choice(
          'Split',
          SPLITS,
          split,
          (to) => (this.files = { ...files, split: to }),
          (each) => capitalised(each.replaceAll('-', ' ')),
        ),
      fold('Findings', true, () => this.findingWidgets()),
      comparing,
      buttons(
        !split && { label: 'Swap the eyes', onPress: swap },
        { label: 'Reload', onPress: () => (this.wanted = '') },
        { label: 'Show the scene', onPress: () => change({ images: undefined }) },
      ),
      headsetChoice(settings, 'Unknown', change),
    ];
  }

  command(comparison: Comparison): string {
    return imagesCommand(this.files, this.settings, comparison);
  }

  async leave(): Promise<void> {
    await this.task.stop();
    this.replace(undefined);
    for (const scope of this.retired.splice(0)) scope.close();
    [this.shown, this.titled, this.wanted] = [undefined, undefined, ''];
    if (this.workspace.document) this.workspace.showTitle();
  }

  /** A scene that opens behind the images takes the title. */
  private showTitle(): void {
    const { document, screen } = this.workspace;
    if (this.titled?.over === document && this.titled?.files === this.files) return;
    this.titled = { over: document, files: this.files };
    screen.window.setTitle(
      `${this.files.paths.map((path) => basename(path)).join(', ')} - vitrail`,
    );
  }

  private findingWidgets(): Widgets {
    const { report, pictures } = this.loaded?.pair ?? {};
    if (!report || !pictures)
      return [hint(this.task.progress ? 'Matching the eyes…' : 'There is no pair to examine.')];
    const { faults, notes, matches } = report;
    return [
      faults.map(({ message }) => text(`${capitalised(message)}.`, 'wrong', 'small')),
      faults.length === 0 && matches > 0 && text('Nothing is wrong.', 'right', 'small'),
      notes.map((note) => text(`${capitalised(note)}.`, 'caution', 'small')),
      facts([['Each eye', sizeText(pictures[0])], ...reportFacts(report)]),
      toggle('Mark them on the picture', this.showsMarks, (isOn) => (this.showsMarks = isOn)),
    ];
  }

  private replace(loaded: ImageSource['loaded']): void {
    if (this.loaded) this.retired.push(this.loaded.scope);
    [this.loaded, this.hasChanged] = [loaded, true];
  }

  private async load(job: Job): Promise<void> {
    const { files, frame, settings } = this;
    const { gpu, scope: parent } = this.workspace.renderer;
    const show = (pair: images.Pair): Promise<void> => {
      job.signal?.throwIfAborted();
      return parent.build('eye images', async (scope) =>
        this.replace({ pair, scope, targets: await images.uploadPair(gpu, scope, pair, job) }),
      );
    };
    try {
      const pair = images.pairOf(await readEyes(files.frames[frame], files.split), settings);
      await show(pair);
      await setTimeout(LINGER_MS, undefined, { signal: job.signal });
      await show(await images.examine(pair, settings, job));
    } catch (error) {
      // The last frame's picture must not pass for this one's.
      if (!job.signal?.aborted) this.replace(undefined);
      throw error;
    }
  }
}
