import { Failure } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Scope } from '../../core/scope.ts';
import { installAdvice, LAYER } from '../../gpu/requirements.ts';
import { loaderFor } from '../../project/loader.ts';
import type { Request } from '../../stages/stage.ts';
import { MISTAKES } from '../../stepper/mistakes.ts';
import { indexOfStage, STAGES } from '../../stepper/stages.ts';
import { SPECIMEN, Stepper, TRIANGLE, type StageRecord } from '../../stepper/stepper.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { buttons, gap, hint, row, text, type Widgets } from '../../ui/widgets.ts';
import { DEMO_NAMES } from '../cards.ts';
import type { Page, Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { choicesAt } from './choices.ts';
import { objectTree } from './object-tree.ts';
import { introduction, stagePage } from './stage-page.ts';

/** In points. The specimen window floats at the foot of this column. */
const DIAGRAM_WIDTH = SPECIMEN.size.width + 30;

export class StagesTab implements Tab {
  readonly isBusy = false;
  stepper?: Stepper;
  /** The stage whose page is open. It may be any that has run. */
  private reading = -1;
  private mistake?: StageRecord;
  private scope?: Scope;
  private sceneName?: string;
  private readonly named: readonly string[];
  /** Steps are taken between frames, in the order in which they were asked for. */
  private readonly requests: ((stepper: Stepper) => Promise<unknown>)[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly base: Pick<Request, 'display' | 'wantedDevice' | 'onMessage'>,
    { stage, mistake, files = [] }: { stage?: string; mistake?: string; files?: readonly string[] },
  ) {
    this.named = files;
    if (stage ?? mistake) this.read(indexOfStage(stage ?? mistake ?? ''));
    if (mistake) this.breakIt(indexOfStage(mistake));
  }

  async update(): Promise<boolean> {
    const { workspace } = this;
    if (!this.stepper && workspace.loading.progress) return false;
    const stepper = (this.stepper ??= this.start());
    const before = stepper.position;
    for (const request of this.requests.splice(0)) {
      try {
        await request(stepper);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        workspace.say(error.message, true);
      }
      workspace.refresh();
    }
    const hasChanged = await stepper.tend(
      (event) => this.passOn(event),
      () => workspace.say('The second window was closed, so its stages were undone.'),
    );
    const hasKeys = workspace.screen.window.events.length > 0;
    if (hasChanged || hasKeys || stepper.position !== before) workspace.refresh();
    this.reading = Math.min(this.reading, stepper.position - 1);
    workspace.gestures.takeClick();
    return false;
  }

  draw(): undefined {
    return undefined;
  }

  handle(event: InputEvent): boolean {
    if (event.type === 'character' && '[]'.includes(event.text))
      this.step(event.text === ']' ? 1 : -1);
    return false;
  }

  /** A compositor may give the second window the keyboard, though nobody asked it to. */
  private passOn(event: InputEvent): void {
    if (event.type === 'key' || event.type === 'character')
      this.workspace.screen.window.events.push(event);
  }

  leave(): void {
    const { stepper, reading } = this;
    if (!stepper) return;
    // Its window and device go, and are made again, as they were, when the reader comes back.
    const { position } = stepper;
    const { wantedDevice, choices } = stepper.context;
    this.requests.unshift(async (next) => {
      await next.change('instance', { wantedDevice, choices });
      await next.goTo(position);
      this.reading = reading;
    });
    this.scope?.close();
    this.stepper = this.mistake = undefined;
  }

  widgets(): Widgets {
    const { stepper, reading } = this;
    if (!stepper) return [];
    const { position, records } = stepper;
    const name = STAGES[reading]?.name;
    const change = (changes: Partial<Request>): void =>
      void this.requests.push((each) => each.change(name, changes));
    return [
      buttons(
        { label: 'Back', isDisabled: position === 0, onPress: () => this.step(-1) },
        {
          label: 'Forward',
          isPrimary: true,
          isDisabled: position === STAGES.length,
          onPress: () => this.step(1),
        },
        {
          label: 'Break it',
          isDisabled: reading < 0 || !stepper.hasLayer,
          onPress: () => this.breakIt(reading),
        },
      ),
      STAGES.map((stage, index) => {
        const ms = records[index]?.calls.reduce((sum, call) => sum + call.ms, 0);
        return row({
          label: `${index + 1}. ${stage.name}`,
          id: `stage ${stage.name}`,
          dot: index < position ? COLOURS.right : 'hollow',
          tone: index < position ? 'text' : 'muted',
          detail: ms === undefined ? '' : `${ms.toFixed(1)} ms`,
          isChosen: index === reading,
          onPress: () => this.read(index),
        });
      }),
      gap(6),
      reading >= 0 && reading < position && choicesAt(name, stepper, change),
      !stepper.hasLayer
        ? text(
            `"Break it" needs the validation layer:\n${installAdvice([LAYER]).join('\n')}`,
            'caution',
            'small',
          )
        : reading >= 0 &&
          hint(`"Break it" makes this stage's classic mistake.\n${MISTAKES[name]?.title}.`),
    ];
  }

  pages(room: Rectangle): Page[] {
    const { stepper, reading, mistake } = this;
    if (!stepper) return [];
    const record = stepper.records[reading];
    const page = record
      ? stagePage(reading, record, mistake, stepper.undone)
      : introduction(this.sceneName);
    const diagram = [
      gap(10),
      text('Live objects', 'text', 'strong'),
      { kind: 'tree', root: objectTree(stepper.objects(), reading) } as const,
    ];
    if (room.width < 2 * DIAGRAM_WIDTH)
      return [{ name: `page ${reading}`, area: room, widgets: [page, diagram] }];
    const left = { ...room, width: room.width - DIAGRAM_WIDTH };
    const height = room.height - (stepper.hasRun('surface') ? SPECIMEN.size.height + 46 : 0);
    return [
      {
        name: 'objects',
        area: {
          x: left.x + left.width,
          y: room.y,
          width: DIAGRAM_WIDTH,
          height: Math.max(height, room.height / 2),
        },
        widgets: diagram,
      },
      { name: `page ${reading}`, area: left, widgets: page },
    ];
  }

  private start(): Stepper {
    const { renderer, screen, document } = this.workspace;
    // The scene behind the welcome is not one that the reader asked for.
    const path = document?.opened.path;
    const isOwn =
      document && path !== TRIANGLE && (path !== DEMO_NAMES[0] || this.named.length > 0);
    // Only the blending rasterizer has a blend state to change.
    const guest = isOwn
      ? { scene: document.scene, loader: loaderFor(document.scene, { splatPath: 'blend' }) }
      : undefined;
    this.sceneName = isOwn ? document.opened.name : undefined;
    this.scope = renderer.scope.child('stepper');
    this.workspace.refresh();
    return new Stepper(this.scope, { ...this.base, ...SPECIMEN, floatsOver: screen.window }, guest);
  }

  private step(by: number): void {
    this.requests.push(async (stepper) => {
      await stepper.goTo(Math.min(Math.max(stepper.position + by, 0), STAGES.length));
      this.reading = stepper.position - 1;
      this.mistake = undefined;
    });
  }

  /** Opens a stage's page, first running up to it if it has not run. */
  private read(index: number): void {
    this.requests.push(async (stepper) => {
      await stepper.goTo(Math.max(stepper.position, index + 1));
      this.reading = index;
    });
  }

  private breakIt(index: number): void {
    this.requests.push(async (stepper) => {
      this.mistake = await stepper.makeMistake(STAGES[index].name);
      this.reading = index;
    });
  }
}
