// The frame inspector, in the window.
import { clamp, type Rectangle } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { counted, numbered } from '../../core/text.ts';
import { mostViews } from '../../gpu/target.ts';
import { Inspector, type Part } from '../../inspector/inspector.ts';
import type { Snapshot } from '../../inspector/snapshot.ts';
import type { Handover } from '../../inspector/timeline.ts';
import { loaderFor } from '../../project/loader.ts';
import { seenByEyes } from '../../stepper/guest.ts';
import { COLOURS } from '../../ui/shapes.ts';
import {
  buttons,
  choice,
  fold,
  gap,
  hint,
  row,
  slider,
  text,
  toggle,
  type Widgets,
} from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Page } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { attachmentPictures, commandDetails } from './command-page.ts';
import { roomOf, type DeviceBase, type Half, type StagesOptions } from './half.ts';
import { NARROWEST_PAGE } from './set-up-layout.ts';
import { timelineView } from './timeline-view.ts';

/** A model may make thousands of draws. This many commands are listed on each side of the open one. */
const LISTED = 200;
const NARROWEST_COLUMNS = 760;

const timeOf = ({ ms }: Part): string => (ms === undefined ? '' : `${ms.toFixed(2)} ms`);
const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export class FrameTab implements Half {
  inspector?: Inspector;
  /** The command that is open, and the one that the pictures are of. */
  private wanted: number;
  private shown?: { index: number; snapshot: Snapshot };
  private views: number;
  private layer = 0;
  private showsTimeline = false;
  private timeline?: readonly Handover[];
  private scope?: Scope;
  /** What a frame was last asked of, so that one that fails is not tried again and again. */
  private document?: Document;

  constructor(
    private readonly workspace: Workspace,
    private readonly base: DeviceBase,
    { frame }: StagesOptions,
  ) {
    this.wanted = frame?.after ?? Infinity;
    this.views = frame?.views ?? 1;
  }

  async update(): Promise<void> {
    const { workspace } = this;
    if (this.document !== workspace.document && !workspace.loading.progress) this.start();
    const { inspector } = this;
    if (!inspector) return;
    const index = (this.wanted = clamp(this.wanted, 0, inspector.commands.length - 1));
    const lacksTimeline = this.showsTimeline && !this.timeline;
    if (index === this.shown?.index && !lacksTimeline) return;
    if (lacksTimeline) this.timeline = await inspector.timeline();
    this.shown = { index, snapshot: await inspector.after(index) };
    workspace.refresh();
  }

  step(by: number): void {
    this.go(this.wanted + by);
  }

  /** To the next command that may change the picture. */
  leap(by: number): void {
    const { inspector } = this;
    for (let index = this.wanted + by; inspector?.commands[index]; index += by)
      if (inspector.changesTarget(index)) return this.go(index);
  }

  async leave(): Promise<void> {
    const { loading } = this.workspace;
    if (loading.isRunningFor(this)) await loading.stop();
    this.forget();
  }

  widgets(): Widgets {
    const { inspector, shown, workspace } = this;
    const most = mostViews(workspace.renderer.gpu);
    const views = choice(
      'Number of layers',
      [...new Set([1, 2, 3, 4, this.views])].filter((each) => each <= most),
      this.views,
      (count) => {
        [this.views, this.layer] = [count, 0];
        this.forget();
      },
    );
    if (!inspector || !shown) return [!workspace.loading.progress && this.document && views];
    const last = inspector.commands.length - 1;
    const isPageHere = roomOf(workspace).width < NARROWEST_PAGE;
    return [
      buttons(
        { label: 'Back', isDisabled: shown.index === 0, onPress: () => this.step(-1) },
        {
          label: 'Forward',
          isPrimary: true,
          isDisabled: shown.index === last,
          onPress: () => this.step(1),
        },
      ),
      buttons(
        { label: 'Previous draw', onPress: () => this.leap(-1) },
        { label: 'Next draw', onPress: () => this.leap(1) },
      ),
      slider({
        label: 'Command',
        value: shown.index,
        range: [0, last],
        step: 1,
        text: numbered(shown.index, last + 1),
        onChange: (index) => this.go(index),
      }),
      views,
      this.views > 1 &&
        choice('Layer shown', upTo(this.views), this.layer, (layer) => (this.layer = layer)),
      toggle(
        'Timeline of frames in flight',
        this.showsTimeline,
        (isOn) => (this.showsTimeline = isOn),
      ),
      isPageHere &&
        (this.showsTimeline
          ? timelineView(this.timeline ?? [])
          : commandDetails(inspector.commands[shown.index])),
      fold('Passes and steps', true, () =>
        inspector.passes.map((part, place) => this.partRow(part, `pass ${place}`, shown.index)),
      ),
      gap(6),
      hint('] and [ step by a command, and } and { by a draw. The camera is that of the View tab.'),
    ];
  }

  pages(room: Rectangle): Page[] {
    const { inspector, shown, timeline } = this;
    if (!inspector || !shown) return [];
    const isNarrow = room.width < NARROWEST_PAGE && room.x > 0;
    if (this.showsTimeline && timeline && !isNarrow) {
      const widgets = [gap(4), text('Frames in flight', 'text', 'title'), timelineView(timeline)];
      return [
        {
          name: 'timeline',
          area: { ...room, width: Math.min(room.width, 760) },
          isRead: true,
          widgets,
        },
      ];
    }
    const { size } = inspector.subject;
    const tallest = Math.round(
      Math.min(0.42 * room.height, (((room.width - 40) / 2) * size.height) / size.width),
    );
    const top = { ...room, height: tallest + 54 };
    const rest = { ...room, y: top.y + top.height, height: Math.max(0, room.height - top.height) };
    const attachments = {
      name: 'attachments',
      area: top,
      widgets: attachmentPictures(shown.snapshot, this.layer, size, tallest),
    };
    const list = {
      name: 'commands',
      widgets: this.commandRows(inspector, shown.index),
      reveals: `command ${shown.index}`,
    };
    const details = {
      name: 'command',
      isRead: true,
      widgets: commandDetails(inspector.commands[shown.index]),
    };
    if (isNarrow) return [attachments, { ...list, area: rest }];
    if (room.width < NARROWEST_COLUMNS) return [attachments, { ...details, area: rest }];
    const width = Math.round(0.6 * room.width);
    return [
      attachments,
      { ...list, area: { ...rest, width } },
      { ...details, area: { ...rest, x: rest.x + width, width: rest.width - width } },
    ];
  }

  private partRow(part: Part, id: string, open: number) {
    const { name, on, commands } = part;
    const last = commands.at(-1)?.index;
    return row({
      label: name,
      note: `on the ${on}${commands.length ? `, ${counted(commands.length, 'command')}` : ''}`,
      id,
      detail: timeOf(part),
      dot: on === 'device' ? COLOURS.accent : COLOURS.caution,
      isChosen: commands.some(({ index }) => index === open),
      onPress: last === undefined ? undefined : () => this.go(last),
    });
  }

  private commandRows(inspector: Inspector, open: number): Widgets {
    // Moved in steps, so that the list does not shift under each click.
    const middle = LISTED * Math.round(open / LISTED);
    return inspector.passes.map((part) => {
      const listed = part.commands.filter(({ index }) => Math.abs(index - middle) <= LISTED);
      return (
        (listed.length > 0 || part.commands.length === 0) && [
          row({
            label: part.name,
            note: `on the ${part.on}`,
            font: 'strong',
            detail: timeOf(part),
          }),
          listed.map(({ index, name, summary }) =>
            row({
              label: `${String(index).padStart(3)} ${name.replace(/^vkCmd(Pipeline(?=Barrier))?/, '')}`,
              note: summary,
              id: `command ${index}`,
              font: 'code',
              tone: inspector.changesTarget(index) ? 'right' : 'accent',
              isChosen: index === open,
              onPress: () => this.go(index),
            }),
          ),
        ]
      );
    });
  }

  private go(index: number): void {
    this.wanted = index;
    this.showsTimeline = false;
  }

  private forget(): void {
    this.scope?.close();
    this.scope = this.inspector = this.shown = this.timeline = undefined;
    this.document = undefined;
  }

  /** The frame is the one that the View tab would draw now. */
  private start(): void {
    const { document, loading, renderer, viewport } = this.workspace;
    if (!document) return;
    this.forget();
    this.document = document;
    const shot = document.shotAt({ width: viewport.width, height: viewport.height });
    const subject = {
      loader: loaderFor(document.scene, document.options),
      size: shot.size,
      view: seenByEyes(shot, this.views),
    };
    loading.start(
      'Recording a frame',
      (job) =>
        renderer.scope.build('inspector', async (scope) => {
          const inspector = await Inspector.open(scope, this.base, subject, job);
          job.signal?.throwIfAborted();
          [this.inspector, this.scope] = [inspector, scope];
        }),
      this,
    );
  }
}
