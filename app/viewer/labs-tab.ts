import { capitalised } from '../core/text.ts';
import type { InputEvent } from '../core/input.ts';
import { defaultView } from '../core/view.ts';
import type { Frame } from '../gpu/frame.ts';
import { recordScene } from '../gpu/drawable.ts';
import { Renderer } from '../gpu/renderer.ts';
import type { Target } from '../gpu/target.ts';
import { initialValues, type Control, type Value, type Values } from '../labs/controls.ts';
import { labLoader } from '../labs/frame/renderer.ts';
import type { Lab } from '../labs/lab.ts';
import { findLab, LABS } from '../labs/labs.ts';
import {
  buttons,
  choice,
  facts,
  fold,
  hint,
  row,
  slider,
  toggle,
  type Widgets,
} from '../ui/widgets.ts';
import { nextOf, type Tab } from './tab.ts';
import type { Workspace } from './workspace.ts';

/** In characters. A longer list of options would push the other controls out of sight. */
const LONGEST_OPEN_CHOICE = 150;

function colourWidgets(label: string, hex: string, set: (value: Value) => void): Widgets {
  const bytes = Buffer.from(hex.slice(1), 'hex');
  return [
    row({ label, dot: hex, detail: hex }),
    ['red', 'green', 'blue'].map((channel, k) =>
      slider({
        label: channel,
        id: `${label} ${channel}`,
        value: bytes[k],
        range: [0, 255],
        step: 1,
        onChange: (byte) => set(`#${Buffer.from(bytes.with(k, byte)).toString('hex')}`),
      }),
    ),
  ];
}

function widgetFor(control: Control, value: Value, set: (value: Value) => void): Widgets[number] {
  const { label } = control;
  switch (control.kind) {
    case 'slider':
      return slider({
        label,
        value: Number(value),
        range: [control.min, control.max],
        step: control.step,
        onChange: (to) => set(to),
      });
    case 'choice': {
      const options = choice(label, control.options, String(value), set);
      if (control.options.join().length < LONGEST_OPEN_CHOICE) return options;
      return fold({ label: `${label}: ${value}`, id: label }, false, () => [options]);
    }
    case 'toggle':
      return toggle(label, value === true, set);
    case 'colour':
      return colourWidgets(label, String(value), set);
  }
}

/** A lab has a renderer of its own, so the open scene stays on the device meanwhile. */
export class LabsTab implements Tab {
  private lab: Lab;
  private values: Values;
  private renderer?: Renderer;
  private loaded?: Lab;
  private drawnValues?: Values;
  private isDragging = false;
  private readonly view = defaultView([]);

  constructor(
    private readonly workspace: Workspace,
    name = LABS[0].name,
    values?: Values,
  ) {
    this.lab = findLab(name);
    this.values = values ?? initialValues(this.lab.controls);
  }

  get isBusy(): boolean {
    return this.lab.isAnimated ?? false;
  }

  async update(elapsed: number): Promise<boolean> {
    const { lab, workspace } = this;
    const { gpu, scope } = workspace.renderer;
    const renderer = (this.renderer ??= new Renderer(gpu, scope, workspace.viewport));
    renderer.resize(workspace.viewport);
    if (this.loaded !== lab) await renderer.load(labLoader(lab, () => this.values));
    this.loaded = lab;
    this.view.seconds += elapsed;
    workspace.gestures.takeClick();
    return this.isBusy || this.values !== this.drawnValues;
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { renderer } = this;
    if (isStale && renderer) recordScene(frame, renderer.drawable, this.view, renderer.target);
    this.drawnValues = this.values;
    return renderer?.target;
  }

  handle(event: InputEvent): boolean {
    const { gestures, viewport } = this.workspace;
    if (event.type === 'character' && '[]'.includes(event.text))
      this.choose(nextOf(LABS, this.lab, event.text === ']' ? 1 : -1));
    if (event.type === 'button') this.isDragging = event.down;
    const { x, y } = event.type === 'pointer' ? event : gestures;
    if (this.isDragging) this.values = this.lab.drag(this.values, x, y, viewport);
    return event.type === 'button';
  }

  widgets(): Widgets {
    const { lab, values } = this;
    return [
      choice(
        'Lab',
        LABS,
        lab,
        (chosen) => this.choose(chosen),
        ({ name }) => capitalised(name),
      ),
      fold('What it shows', true, () => [hint(lab.explanation)]),
      fold('Controls', true, () => [
        Object.entries(lab.controls).map(([name, control]) =>
          widgetFor(
            control,
            values[name],
            (value) => (this.values = { ...this.values, [name]: value }),
          ),
        ),
        buttons({ label: 'Reset', onPress: () => this.choose(lab) }),
      ]),
      fold('Numbers', true, () => [
        facts(lab.numbers(values).map(({ label, text }) => [label, text])),
      ]),
    ];
  }

  private choose(lab: Lab): void {
    this.lab = lab;
    this.values = initialValues(lab.controls);
  }
}
