// The Stages tab has two halves. Each is loaded when it is first shown, so the window starts sooner.
import type { Rectangle } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Widgets } from '../../ui/widgets.ts';
import type { Page, Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import type { DeviceBase, Half, StagesOptions } from './half.ts';

const HALVES = [
  { title: 'Set-up', load: async () => (await import('./set-up-tab.ts')).SetUpTab },
  { title: 'One frame', load: async () => (await import('./frame-tab.ts')).FrameTab },
];

export class StagesTab implements Tab {
  isBusy = false;
  half?: Half;
  private wanted: number;
  private readonly halves: Half[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly base: DeviceBase,
    private readonly options: StagesOptions,
  ) {
    this.wanted = options.frame ? 1 : 0;
  }

  async update(): Promise<boolean> {
    const { workspace, halves, wanted } = this;
    this.isBusy = true;
    halves[wanted] ??= new (await HALVES[wanted].load())(workspace, this.base, this.options);
    if (this.half !== halves[wanted]) {
      await this.half?.leave();
      this.half = halves[wanted];
      workspace.refresh();
    }
    await this.half.update();
    workspace.gestures.takeClick();
    this.isBusy = false;
    return false;
  }

  draw(): undefined {
    return undefined;
  }

  handle(event: InputEvent): boolean {
    if (event.type !== 'character') return false;
    const by = ']}'.includes(event.text) ? 1 : -1;
    if ('[]'.includes(event.text)) this.half?.step(by);
    if ('{}'.includes(event.text)) this.half?.leap?.(by);
    return false;
  }

  async leave(): Promise<void> {
    await this.half?.leave();
  }

  widgets(): Widgets {
    const options = HALVES.map(({ title }) => title);
    const onChoose = (index: number): void => void (this.wanted = index);
    return [
      { kind: 'tabs', label: 'Step through', options, chosen: this.wanted, onChoose },
      { kind: 'gap', height: 10 },
      this.half?.widgets(),
    ];
  }

  pages(room: Rectangle): Page[] {
    return this.half?.pages(room) ?? [];
  }
}
