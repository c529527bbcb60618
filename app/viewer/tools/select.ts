// Selects splats or points, and deletes them, hides them or splits them off.
import { clamp, type Transform } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import { capitalised, grouped } from '../../core/text.ts';
import type { Command, Project } from '../../project/project.ts';
import * as selection from '../../project/selection.ts';
import type { Picked } from '../../scene/select/pick.ts';
import type { Shown } from '../../scene/select/runs.ts';
import { around, box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { buttons, segments, slider, text, toggle, type Widgets } from '../../ui/widgets.ts';
import { meshDepthsIn } from '../view/surface.ts';
import type { Handle } from './handles/handle.ts';
import { outline } from './handles/outline.ts';
import { Stroke } from './stroke.ts';
import { Tool } from './tool.ts';
import { VolumeEditor } from './volume-editor.ts';

const SHAPES = [
  { name: 'Rectangle', icon: 'rectangle' },
  { name: 'Lasso', icon: 'lasso' },
  { name: 'Brush', icon: 'brush' },
  { name: 'Sphere', icon: 'sphere' },
  { name: 'Box', icon: 'box' },
] as const;

const COMBINATIONS = ['new', 'add', 'subtract'] as const;
/** In points. */
const BRUSH_SIZES = [2, 300] as const;

export class Select extends Tool {
  readonly name = 'Select';
  readonly icon = 'rectangle';
  shape: (typeof SHAPES)[number]['name'] = 'Rectangle';
  private how: (typeof COMBINATIONS)[number] = 'new';
  private goesThrough = false;
  private isChosenOnly = false;
  private brushSize = 48;
  private drawing?: { stroke: Stroke; how: selection.Combination };
  private readonly volumes = new Map<string, VolumeEditor>();

  override get isOffered(): boolean {
    return this.document.hasStates;
  }

  get hint(): string {
    return this.volume
      ? 'Click to place it, and drag its handles.'
      : 'Shift adds, Ctrl subtracts. Right-drag turns.';
  }

  private get volume(): VolumeEditor | undefined {
    const { shape, volumes } = this;
    if (shape !== 'Sphere' && shape !== 'Box') return undefined;
    const kind = shape === 'Box' ? 'box' : 'sphere';
    if (!volumes.has(shape))
      volumes.set(shape, new VolumeEditor(kind, this.screen, this.orbit.goal.target));
    return volumes.get(shape);
  }

  override enter(): void {
    this.document.change({ showsSelection: true });
  }

  override leave(): void {
    this.drawing = undefined;
    this.document.change({ showsSelection: false });
  }

  override follow(move: Transform): void {
    for (const each of this.volumes.values()) each.follow(move);
  }

  override click({ point }: Picked): void {
    this.volume?.change({ centre: point });
  }

  override handles(): Handle[] {
    return this.volume?.handles(this.screen, this.orbit.goal.up) ?? [];
  }

  override handle(event: InputEvent): boolean {
    const { workspace, shape, drawing } = this;
    if (event.type === 'key' && event.down && ['delete', 'backspace'].includes(event.key)) {
      this.change(selection.deletingSelected);
      return true;
    }
    if (event.type === 'key' && event.down && event.key === 'escape' && drawing) {
      this.drawing = undefined;
      return true;
    }
    if (shape === 'Sphere' || shape === 'Box') return false;
    if (event.type === 'character' && shape === 'Brush' && '[]'.includes(event.text)) {
      const size = this.brushSize * 1.25 ** (event.text === ']' ? 1 : -1);
      this.brushSize = clamp(size, ...BRUSH_SIZES);
      return true;
    }
    if (event.type === 'pointer') drawing?.stroke.moveTo(workspace.pointer);
    if (event.type !== 'button' || event.button === 'middle') return false;
    if (event.button === 'right') {
      // The left button is taken, so the right one does what that does elsewhere.
      const { gestures, viewport } = workspace;
      gestures.handle({ ...event, button: 'left' }, this.document.navigation, viewport);
    } else if (event.down) {
      const how = event.control ? 'subtract' : event.shift ? 'add' : this.how;
      this.drawing = { stroke: new Stroke(shape, this.brushSize, workspace.pointer), how };
    } else this.finishStroke();
    return true;
  }

  override decorations(): Shape[] {
    const { volume, brushSize, workspace } = this;
    if (volume) return outline(this.screen, volume.volume);
    const ring = (radius: number, colour: string): Shape =>
      box(around(workspace.pointer, radius), undefined, radius, colour);
    return [
      ...(this.drawing?.stroke.shapes() ?? []),
      ...(this.shape === 'Brush' && workspace.isPointerOnPicture
        ? [ring(brushSize / 2 + 1, COLOURS.page), ring(brushSize / 2, COLOURS.text)]
        : []),
    ];
  }

  selectAll(): void {
    this.select(() => selection.everything, 'new');
  }

  invert(): void {
    this.select(() => selection.everything, 'invert');
  }

  selectNone(): void {
    this.change(selection.selectingNone, true);
  }

  widgets(): Widgets {
    const { document, volume, shape } = this;
    const { objects } = document.project;
    const [selected, hidden] = (['selected', 'hidden'] as const).map((what) =>
      selection.totalOf(document.project, what),
    );
    const isDisabled = selected === 0;
    return [
      {
        kind: 'toolBar',
        label: 'Shape',
        tools: SHAPES,
        chosen: SHAPES.findIndex(({ name }) => name === shape),
        onChoose: (index) => (this.shape = SHAPES[index].name),
      },
      volume ? this.volumeWidgets(volume) : this.strokeWidgets(),
      objects.length > 1 &&
        toggle(
          `Only in ${objects[document.chosen].name}`,
          this.isChosenOnly,
          (isOn) => (this.isChosenOnly = isOn),
        ),
      text(
        isDisabled ? 'Nothing is selected' : `${grouped(selected)} selected`,
        isDisabled ? 'muted' : 'text',
        'strong',
      ),
      buttons(
        { label: 'All', onPress: () => this.selectAll() },
        { label: 'None', isDisabled, onPress: () => this.selectNone() },
        { label: 'Invert', onPress: () => this.invert() },
      ),
      buttons(
        {
          label: 'Delete',
          isPrimary: true,
          isDisabled,
          onPress: () => this.change(selection.deletingSelected),
        },
        { label: 'Hide them', isDisabled, onPress: () => this.change(selection.hidingSelected) },
        { label: 'Split off', isDisabled, onPress: () => this.splitOff() },
      ),
      hidden > 0 &&
        buttons({
          label: `Show the ${grouped(hidden)} hidden`,
          onPress: () => this.change(selection.showingHidden),
        }),
    ];
  }

  private strokeWidgets(): Widgets {
    return [
      segments('Selection', COMBINATIONS, this.how, (how) => (this.how = how), capitalised),
      segments(
        'Depth',
        [false, true],
        this.goesThrough,
        (goes) => (this.goesThrough = goes),
        (goes) => (goes ? 'All the way through' : 'Only what is visible'),
      ),
      this.shape === 'Brush' &&
        slider({
          label: 'Brush size, also by [ and ]',
          id: 'Brush size',
          value: Math.round(this.brushSize),
          range: BRUSH_SIZES,
          step: 1,
          onChange: (size) => (this.brushSize = size),
        }),
    ];
  }

  private volumeWidgets(editor: VolumeEditor): Widgets {
    const { volume } = editor;
    return [
      editor.widgets(),
      buttons(
        ...COMBINATIONS.map((how) => ({
          label: how === 'new' ? 'Select inside' : capitalised(how),
          onPress: () => this.select(() => selection.inVolume(volume), how),
        })),
      ),
    ];
  }

  private finishStroke(): void {
    const { drawing, workspace, goesThrough } = this;
    this.drawing = undefined;
    const covered = drawing?.stroke.stencil(workspace.viewport, workspace.scale);
    if (!drawing) return;
    if (!covered) return drawing.how === 'new' ? this.selectNone() : undefined;
    const walls = goesThrough ? undefined : meshDepthsIn(workspace, this.document, covered.area);
    const stencil = { ...structuredClone(this.sight), ...covered, walls };
    this.select((all) => selection.inStencil(stencil, goesThrough ? undefined : all), drawing.how);
  }

  private select(finder: (all: Shown[]) => selection.Finder, how: selection.Combination): void {
    const { document, isChosenOnly } = this;
    this.edit('Selecting', async (job) => {
      let project, command;
      // A switch or a slider may change the project meanwhile.
      do {
        const { shown, chosen } = document;
        const within = shown.filter(({ object }) => !isChosenOnly || object === chosen);
        ({ project } = document);
        command = await selection.selecting(project, within, finder(shown), how, job);
      } while (project !== document.project);
      if (selection.changesAnything(command)) document.run(command, { isSlight: true });
    });
  }

  private change(commandFor: (project: Project) => Command, isSlight = false): void {
    const { document } = this;
    this.edit('Editing', () => {
      const command = commandFor(document.project);
      if (selection.changesAnything(command)) document.run(command, { isSlight });
    });
  }

  private splitOff(): void {
    const { document } = this;
    const first = document.project.objects.findIndex(
      (each) => !each.isHidden && selection.tallyOf(each).selected > 0,
    );
    this.change(selection.splittingSelected);
    this.edit('Editing', () => void (document.chosen = first + 1));
  }
}
