// The tools of a three-dimensional scene, their bar, and their keys.
import type { InputEvent } from '../../core/input.ts';
import { LIMITS } from '../../core/limits.ts';
import { countOf } from '../../project/kinds/kinds.ts';
import type { Shape } from '../../ui/shapes.ts';
import { gap, hint, strip, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { save } from '../files/files.ts';
import type { Footer } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { Clean } from './clean.ts';
import { Export } from './export.ts';
import { Film } from './film/film.ts';
import { Dragger, type Handle } from './handles/handle.ts';
import { Level } from './level.ts';
import { Look } from './look.ts';
import { Measure } from './measure.ts';
import { duplicateChosen, objectList } from './object-list.ts';
import { Place } from './place.ts';
import { Select } from './select.ts';
import type { Tool } from './tool.ts';

export class Toolbox {
  private readonly tools;
  private readonly dragger = new Dragger();
  private chosen: Tool;
  /** The one that has been entered. None is while another tab is shown. */
  private entered?: Tool;

  constructor(
    private readonly workspace: Workspace,
    readonly document: Document,
  ) {
    this.tools = {
      look: new Look(workspace, document),
      select: new Select(workspace, document),
      clean: new Clean(workspace, document),
      level: new Level(workspace, document),
      measure: new Measure(workspace, document),
      place: new Place(workspace, document),
      film: new Film(workspace, document),
      export: new Export(workspace, document),
    };
    this.chosen = this.tools.look;
    document.onMove = (move) =>
      Object.values<Tool>(this.tools).forEach((tool) => tool.follow?.(move));
  }

  /** Removing an object may leave a tool with nothing to work on. */
  get active(): Tool {
    return this.chosen.isOffered ? this.chosen : this.tools.look;
  }

  get isLooking(): boolean {
    return this.active === this.tools.look;
  }

  update(elapsed: number): void {
    const { active } = this;
    if (active !== this.entered) {
      this.leave();
      (this.entered = active).enter?.();
    }
    active.update?.(elapsed);
  }

  leave(): void {
    this.entered?.leave?.();
    this.entered = undefined;
  }

  handles(): Handle[] {
    return this.active.handles?.() ?? [];
  }

  handle(event: InputEvent): boolean {
    return (
      this.dragger.handle(event, this.workspace.pointer, () => this.handles()) ||
      !!this.active.handle?.(event) ||
      this.runShortcut(event)
    );
  }

  decorations(): Shape[] {
    return [
      ...(this.active.decorations?.() ?? []),
      ...this.dragger.shapes(this.handles(), this.workspace.pointer),
    ];
  }

  /** `state` says whether the picture is exact. */
  bar(state: string): Widgets {
    const { workspace, document, active } = this;
    const tools = Object.values<Tool>(this.tools).filter((tool) => this.offers(tool));
    return [
      strip({
        label: `${document.work.isUnsaved ? '* ' : ''}${document.work.name}`,
        font: 'strong',
        detail: state,
        buttons: [
          {
            icon: 'undo',
            label: 'Undo',
            tip: 'Undo (Ctrl-Z)',
            isDisabled: !document.canUndo,
            onPress: () => workspace.retrace('undo'),
          },
          {
            icon: 'redo',
            label: 'Redo',
            tip: 'Redo (Ctrl-Y)',
            isDisabled: !document.canRedo,
            onPress: () => workspace.retrace('redo'),
          },
          { icon: 'save', label: 'Save', tip: 'Save (Ctrl-S)', onPress: () => save(workspace) },
          { icon: 'saveAs', label: 'Save as…', onPress: () => save(workspace, true) },
        ],
      }),
      gap(4),
      {
        kind: 'toolBar',
        label: 'Tool',
        tools,
        chosen: tools.indexOf(active),
        onChoose: (index) => this.choose(tools[index]),
      },
      hint(active.hint),
    ];
  }

  footer(): Footer {
    return objectList(this.workspace, this.document, () => this.choose(this.tools.place));
  }

  private offers(tool: Tool): boolean {
    return tool.isOffered || this.document.isStreamed;
  }

  /** A streamed scene is read whole first. One that is too large for that can still be filmed. */
  private choose(tool: Tool, act?: () => unknown): void {
    const { workspace, document, tools } = this;
    const take = (): void => {
      this.chosen = tool;
      act?.();
    };
    const isTooLarge = countOf(document.scene) > LIMITS.splats;
    if (!document.isStreamed || tool === tools.look || (tool === tools.film && isTooLarge)) take();
    else workspace.edit('Reading', document, take);
  }

  private runShortcut(event: InputEvent): boolean {
    const { look, select, film, place, export: exporter } = this.tools;
    const { workspace, document } = this;
    const shape = (to: Select['shape']) => [select, () => (select.shape = to)] as const;
    const shortcuts: Partial<Record<string, readonly [Tool, (() => unknown)?]>> = {
      r: shape('Rectangle'),
      l: shape('Lasso'),
      b: shape('Brush'),
      i: [select, () => select.invert()],
      k: [film, () => film.addKey()],
      '<a>': [select, () => select.selectAll()],
      '<A>': [select, () => select.selectNone()],
      '<i>': [select, () => select.invert()],
      '<d>': [place, () => duplicateChosen(workspace, document)],
      '<e>': [exporter],
    };
    let name = event.type === 'character' ? event.text.toLowerCase() : '';
    if (event.type === 'key' && event.down && event.control)
      name = `<${event.shift ? event.key.toUpperCase() : event.key}>`;
    // The first Escape is for whatever is over the picture.
    if (
      event.type === 'key' &&
      event.down &&
      event.key === 'escape' &&
      !workspace.hasAnythingToDismiss
    )
      this.chosen = look;
    const [tool, act] = shortcuts[name] ?? [];
    if (!tool || !this.offers(tool)) return false;
    this.choose(tool, act);
    return true;
  }
}
