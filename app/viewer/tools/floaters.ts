// Finds floaters, and shows what would go before anything does.
import { counted } from '../../core/text.ts';
import { State } from '../../core/view.ts';
import { mapStates, marking } from '../../project/commands.ts';
import { together, type Project } from '../../project/project.ts';
import { partOf } from '../../scene/batches.ts';
import { findFloaters } from '../../scene/floaters.ts';
import { cloudsIn } from '../../project/edits.ts';
import { buttons, segments, slider, text, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';

/** The states that each preview gives to a floater, and to the rest. */
const PREVIEWS = {
  Marked: [State.SELECTED, 0],
  Alone: [State.SELECTED, State.HIDDEN],
  Removed: [State.HIDDEN, 0],
};
type Preview = keyof typeof PREVIEWS;

interface Found {
  /** What was searched. Any edit since then ends the preview. */
  readonly project: Project;
  readonly masks: ReadonlyMap<number, Uint8Array>;
  readonly count: number;
}

export class Floaters {
  private strength = 0.5;
  private preview: Preview = 'Marked';
  private found?: Found;
  private searches = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
  ) {}

  get isPreviewing(): boolean {
    return this.found?.project === this.document.project;
  }

  update(): void {
    if (this.found && !this.isPreviewing) this.stop();
  }

  stop(): void {
    this.searches++;
    this.found = undefined;
    this.document.preview(undefined);
  }

  widgets(): Widgets {
    const { found, workspace } = this;
    if (!found || !this.isPreviewing) {
      const isDisabled = !!workspace.editing.progress;
      return [buttons({ label: 'Find floaters', isDisabled, onPress: () => this.find() })];
    }
    return [
      text(
        found.count ? `Found ${counted(found.count, 'floater')}` : 'Found no floaters',
        'text',
        'strong',
      ),
      segments('Preview', Object.keys(PREVIEWS) as Preview[], this.preview, (preview) => {
        this.preview = preview;
        this.show(found);
      }),
      slider({
        label: 'Strength',
        value: this.strength,
        range: [0, 1],
        step: 0.05,
        onChange: (strength) => {
          if (strength === this.strength) return;
          this.strength = strength;
          this.find();
        },
      }),
      buttons(
        {
          label: 'Remove floaters',
          isPrimary: true,
          // Until a new search ends, the preview is that of the old strength.
          isDisabled: found.count === 0 || !!workspace.editing.progress,
          onPress: () => this.remove(found),
        },
        { label: 'Keep them', onPress: () => this.stop() },
      ),
    ];
  }

  private find(): void {
    const { document, workspace } = this;
    const search = ++this.searches;
    workspace.edit('Finding floaters', document, async (job) => {
      const { project, shown, current } = document;
      const masks = new Map<number, Uint8Array>();
      let count = 0;
      for (const [index, { object, isDrawn }] of shown.entries()) {
        if (search !== this.searches) return;
        const { cloud } = cloudsIn(current).find((each) => each.object === object)!;
        const options = { keeps: isDrawn, strength: this.strength };
        const own = await findFloaters(cloud, options, partOf(job, index, shown.length));
        masks.set(object, own.mask);
        count += own.count;
      }
      if (search === this.searches && project === document.project)
        this.show((this.found = { project, masks, count }));
    });
  }

  private show({ project, masks }: Found): void {
    const [inside, outside] = PREVIEWS[this.preview];
    const objects = project.objects.map((each, object) => {
      const mask = masks.get(object);
      if (!mask) return each;
      const states = mapStates(
        each.states ?? new Uint8Array(mask.length),
        (state) => (state & ~State.SELECTED) | outside,
      );
      for (let i = 0; i < mask.length; i++) if (mask[i]) states[i] = inside;
      return { ...each, states };
    });
    this.document.preview(objects);
  }

  private remove({ project, masks, count }: Found): void {
    const flips = [...masks].map(([object, mask]) => marking(project, object, mask, State.DELETED));
    this.stop();
    this.document.run(together(flips));
    this.workspace.say(`Removed ${counted(count, 'floater')}. Undo brings them back.`);
  }
}
