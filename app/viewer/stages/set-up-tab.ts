// The stepper, in the window.
import { resolve } from 'node:path';
import type { Rectangle } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Scope } from '../../core/scope.ts';
import { counted } from '../../core/text.ts';
import type { Handover } from '../../inspector/timeline.ts';
import type { Dock } from '../../native/window.ts';
import { loaderFor } from '../../project/loader.ts';
import type { Choices, Request } from '../../stages/stage.ts';
import { STAGE_OF_CHOICE } from '../../stepper/choices.ts';
import { exportProgram } from '../../stepper/export.ts';
import { folderInCheckout, provideShaders } from '../../stepper/shader-files.ts';
import { LESSONS } from '../../stepper/silent-mistakes.ts';
import { indexOfStage, STAGES } from '../../stepper/stages.ts';
import { SPECIMEN, Stepper, TRIANGLE, type MistakeRecord } from '../../stepper/stepper.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { buttons, fold, gap, hint, row, text, type Widgets } from '../../ui/widgets.ts';
import { DEMO_NAMES } from '../cards.ts';
import type { Document } from '../document.ts';
import type { Page } from '../tab.ts';
import { unusedName, type Workspace } from '../workspace.ts';
import { callList, withoutNaming } from './call-list.ts';
import { choicesAt } from './choices.ts';
import { LiveShaders } from './live-shaders.ts';
import { mistakePage } from './mistake-page.ts';
import { objectTree } from './object-tree.ts';
import { roomOf, Requests, type DeviceBase, type Half, type StagesOptions } from './half.ts';
import { layOutSetUp } from './set-up-layout.ts';
import { callsSection, introduction, sourceSection } from './stage-page.ts';
import { timelineView } from './timeline-view.ts';

const SECTIONS = {
  calls: 'Calls',
  source: 'Source',
  glsl: 'GLSL',
  mistakes: 'Mistakes',
  timeline: 'Timeline',
};
type Section = keyof typeof SECTIONS;

type Chosen = Pick<Request, 'wantedDevice' | 'choices'>;

export class SetUpTab implements Half {
  stepper?: Stepper;
  /** The stage whose page is open. It may be any that has run. */
  private reading = -1;
  private section: Section = 'calls';
  /** Part of the page's name, so that what is new is read from its top. */
  private edition = 0;
  private mistake?: MistakeRecord;
  private timeline: readonly Handover[] = [];
  private scope?: Scope;
  private chosen: Chosen;
  /** The document that those choices were made for. */
  private document?: Document;
  private sceneName?: string;
  private readonly shaders: LiveShaders;
  private readonly dock: Dock;
  private readonly requests: Requests<Stepper>;

  constructor(
    private readonly workspace: Workspace,
    private readonly base: DeviceBase,
    private readonly options: StagesOptions,
  ) {
    const { stage, mistake, shaders, choices } = options;
    this.requests = new Requests(workspace);
    this.shaders = new LiveShaders(shaders ?? folderInCheckout());
    this.chosen = { wantedDevice: base.wantedDevice, choices };
    this.dock = { host: workspace.screen.window, area: workspace.viewport };
    if (stage) this.read(indexOfStage(stage));
    else if (shaders && !mistake) this.editShaders();
    if (mistake) this.breakIt(mistake);
  }

  async update(): Promise<void> {
    const { workspace } = this;
    if (!this.stepper && workspace.loading.progress) return;
    const { specimen } = layOutSetUp(roomOf(workspace), true);
    const [x, y, width, height] = [specimen.x, specimen.y, specimen.width, specimen.height].map(
      (points) => points * workspace.scale,
    );
    this.dock.area = { x, y, width, height };
    const stepper = (this.stepper ??= this.start());
    await this.requests.run(stepper);
    const hasChanged = await stepper.tend(
      (event) => this.passOn(event),
      () => workspace.say('The second window was closed, so its stages were undone.'),
    );
    if (hasChanged || workspace.screen.window.events.length > 0) workspace.refresh();
    this.reading = Math.min(this.reading, stepper.position - 1);
  }

  step(by: number): void {
    this.requests.push(async (stepper) => {
      await stepper.goTo(Math.min(Math.max(stepper.position + by, 0), STAGES.length));
      this.open(stepper.position - 1);
    });
  }

  /** Its window and device go, and are made again, as they were, when the reader comes back. */
  leave(): void {
    const { stepper, reading } = this;
    if (!stepper) return;
    const { position } = stepper;
    this.requests.push(async (next) => {
      await next.goTo(position);
      this.reading = reading;
    });
    this.scope?.close();
    this.stepper = this.mistake = undefined;
  }

  widgets(): Widgets {
    const { stepper, reading } = this;
    if (!stepper) return [];
    const { position } = stepper;
    const name = STAGES[reading]?.name;
    const isPageHere = !layOutSetUp(roomOf(this.workspace), true).page;
    const changed = this.changedStages();
    return [
      buttons(
        { label: 'Back', isDisabled: position === 0, onPress: () => this.step(-1) },
        {
          label: 'Forward',
          isPrimary: true,
          isDisabled: position === STAGES.length,
          onPress: () => this.step(1),
        },
        { label: 'Break it', isDisabled: reading < 0, onPress: () => this.breakIt(name) },
      ),
      isPageHere
        ? fold('All stages', false, () => this.stageRows(stepper, changed))
        : this.stageRows(stepper, changed),
      gap(6),
      reading >= 0 && choicesAt(name, stepper, (changes) => this.choose(name, changes)),
      buttons(
        changed.length > 0 && {
          label: 'Reset choices',
          onPress: () =>
            this.choose(changed[0], { wantedDevice: this.base.wantedDevice, choices: {} }),
        },
        !stepper.guest && { label: 'Edit shaders', onPress: () => this.editShaders() },
        !stepper.guest && { label: 'Export', onPress: () => this.export() },
      ),
      isPageHere && this.page(stepper),
    ];
  }

  pages(room: Rectangle): Page[] {
    const { stepper, reading, section, edition } = this;
    if (!stepper) return [];
    const { page, objects } = layOutSetUp(room, stepper.hasRun('surface'));
    const name = `page ${reading} ${section} ${edition}`;
    return [
      ...(objects ? [{ name: 'objects', area: objects, widgets: this.objects(stepper) }] : []),
      ...(page
        ? [
            {
              name,
              area: page,
              isRead: true,
              widgets: [this.page(stepper), !objects && this.objects(stepper)],
            },
          ]
        : []),
    ];
  }

  private stageRows({ position, records }: Stepper, changed: readonly string[]): Widgets {
    return STAGES.map(({ name }, index) => {
      const ms = records[index]?.calls.reduce((sum, call) => sum + call.ms, 0);
      const isChanged = changed.includes(name);
      return row({
        label: `${index + 1}. ${name}`,
        note: isChanged ? 'changed' : '',
        id: `stage ${name}`,
        dot: index < position ? COLOURS.right : 'hollow',
        tone: isChanged ? 'caution' : index < position ? 'text' : 'muted',
        detail: ms === undefined ? '' : `${ms.toFixed(1)} ms`,
        isChosen: index === this.reading,
        onPress: () => this.read(index),
      });
    });
  }

  private page(stepper: Stepper): Widgets {
    const { reading, section, shaders } = this;
    const record = stepper.records[reading];
    if (!record) return [shaders.faults(), introduction(this.sceneName)];
    const sections = this.sectionsAt(reading);
    const contents: Record<Section, () => Widgets> = {
      calls: () => callsSection(reading, record),
      source: () => sourceSection(reading),
      glsl: () => [
        hint(
          shaders.folder
            ? 'Save either file in your editor, and the specimen is drawn with it.'
            : '"Edit shaders" copies these to a folder, and follows what you save there.',
        ),
        shaders.sources(),
      ],
      mistakes: () =>
        mistakePage(record.name, this.mistake, stepper.hasLayer, (name) => this.breakIt(name)),
      timeline: () => timelineView(this.timeline),
    };
    return [
      gap(4),
      text(`${reading + 1}. ${record.name}`, 'text', 'title'),
      shaders.faults(),
      {
        kind: 'tabs',
        label: 'Page',
        options: sections.map((each) => SECTIONS[each]),
        chosen: sections.indexOf(section),
        onChoose: (index) => this.show(sections[index]),
      },
      gap(10),
      contents[section](),
    ];
  }

  private objects(stepper: Stepper): Widgets {
    const undone = withoutNaming(stepper.undone);
    return [
      gap(10),
      undone.length > 0 &&
        fold(
          {
            label: `Undoing stage ${stepper.position + 1}: ${counted(undone.length, 'call')}`,
            id: 'undone',
          },
          false,
          () => callList(undone, 'undone'),
        ),
      text('Live objects', 'text', 'strong'),
      { kind: 'tree', root: objectTree(stepper.objects(), this.reading) },
    ];
  }

  private sectionsAt(index: number): Section[] {
    const all = Object.keys(SECTIONS) as Section[];
    return index === STAGES.length - 1 ? all : all.filter((each) => each !== 'timeline');
  }

  /** In their order. */
  private changedStages(): string[] {
    const { wantedDevice, choices = {} } = this.chosen;
    const names = Object.entries(STAGE_OF_CHOICE).flatMap(([choice, stage]) =>
      choices[choice as keyof Choices] === undefined ? [] : stage,
    );
    return wantedDevice === this.base.wantedDevice ? names : ['physical-device', ...names];
  }

  private start(): Stepper {
    const { renderer, document } = this.workspace;
    // Choices that were made for one scene would only puzzle on the next.
    if (this.document && this.document.opened.path !== document?.opened.path)
      this.chosen = { ...this.chosen, choices: {} };
    this.document = document;
    // The scene behind the welcome is not one that the reader asked for.
    const path = document?.opened.path;
    const isOwn =
      document && path !== TRIANGLE && (path !== DEMO_NAMES[0] || !!this.options.files?.length);
    // Only the blending rasterizer has a blend state to change.
    const guest = isOwn
      ? { scene: document.scene, loader: loaderFor(document.scene, { splatPath: 'blend' }) }
      : undefined;
    this.sceneName = isOwn ? document.opened.name : undefined;
    this.scope = renderer.scope.child('stepper');
    this.scope.defer('shader watch', () => this.shaders.stop());
    if (!guest) this.followShaders();
    this.workspace.refresh();
    const request = {
      ...this.base,
      ...SPECIMEN,
      ...this.chosen,
      windowSettings: { dock: this.dock },
    };
    return new Stepper(this.scope, request, guest);
  }

  /** A compositor may give the second window the keyboard, though nobody asked it to. */
  private passOn(event: InputEvent): void {
    if (event.type === 'key' || event.type === 'character')
      this.workspace.screen.window.events.push(event);
  }

  private open(index: number, section = this.section): void {
    this.reading = index;
    this.section = this.sectionsAt(index).includes(section) ? section : 'calls';
  }

  /** Opens a stage's page, first running up to it if it has not run. */
  private read(index: number): void {
    this.requests.push(async (stepper) => {
      await stepper.goTo(Math.max(stepper.position, index + 1));
      this.open(index);
    });
  }

  private show(section: Section): void {
    this.requests.push(async (stepper) => {
      if (section === 'timeline') this.timeline = await stepper.timeline();
      this.section = section;
    });
  }

  /** If the stages fail with them, the choices stay as they were. */
  private choose(stage: string, changes: Chosen): void {
    this.requests.push(async (stepper) => {
      const { position } = stepper;
      try {
        await stepper.change(stage, changes);
        this.chosen = { ...this.chosen, ...changes };
      } catch (error) {
        await stepper.change(stage, this.chosen);
        await stepper.goTo(position);
        throw error;
      }
    });
  }

  private breakIt(mistake: string): void {
    const index = indexOfStage(LESSONS[mistake].stage);
    this.requests.push(async (stepper) => {
      await stepper.goTo(Math.max(stepper.position, index + 1));
      this.open(index, 'mistakes');
      this.edition++;
      this.mistake = await stepper.makeMistake(mistake);
    });
  }

  private followShaders(): void {
    const reload = (): void =>
      this.requests.push(async (stepper) => {
        await this.shaders.reload(stepper);
        if (this.shaders.hasFault) this.edition++;
      });
    this.shaders.watch(reload);
    reload();
  }

  private editShaders(): void {
    this.requests.push(async (stepper) => {
      const { shaders, workspace } = this;
      if (!shaders.folder) {
        await provideShaders('vitrail-shaders');
        shaders.folder = 'vitrail-shaders';
        this.followShaders();
      }
      await stepper.goTo(STAGES.length);
      this.open(indexOfStage('shaders'), 'glsl');
      workspace.say(`Edit triangle.vert or triangle.frag in ${resolve(shaders.folder)}`);
    });
  }

  private export(): void {
    this.requests.push(async () => {
      const folder = resolve(unusedName('vitrail-triangle', ''));
      await exportProgram(folder, this.chosen.choices ?? {}, this.shaders.working);
      this.workspace.say(`Wrote ${folder}. There, run "npm install" and then "npm start".`);
    });
  }
}
