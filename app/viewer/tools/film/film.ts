// Saved views, a camera path, and rendering.
import type { InputEvent } from '../../../core/input.ts';
import { box, COLOURS, type Shape } from '../../../ui/shapes.ts';
import { gap, type Widgets } from '../../../ui/widgets.ts';
import type { Card } from '../../tab.ts';
import { controlFor } from '../../view/controls.ts';
import { Tool } from '../tool.ts';
import { Output } from './output.ts';
import { PathEditor } from './path.ts';
import { Views } from './views.ts';

const PAGES = ['Views', 'Path', 'Render'] as const;

export class Film extends Tool {
  readonly name = 'Film';
  readonly icon = 'film';
  private page: (typeof PAGES)[number] = 'Path';
  private readonly views = new Views(this.document);
  private readonly path = new PathEditor(this.document);
  private readonly output = new Output(this.workspace, this.document);

  get hint(): string {
    if (this.page === 'Views') return 'Save a view, and click it to go back there.';
    if (this.page === 'Render') return "The picture's height is the film's height.";
    return this.path.canPlay
      ? 'K adds a key after the chosen one. Space plays.'
      : 'Move the camera and press K, for each key.';
  }

  override get isBusy(): boolean {
    return this.path.isPlaying;
  }

  addKey(): void {
    this.page = 'Path';
    this.path.addKey();
  }

  override update(elapsed: number): void {
    if (!this.path.isPlaying) return;
    this.path.advance(elapsed);
    this.workspace.refresh();
  }

  override leave(): void {
    this.path.isPlaying = false;
  }

  override handle(event: InputEvent): boolean {
    const plays = event.type === 'key' && event.key === 'space' && event.down && this.path.canPlay;
    if (plays) this.path.togglePlaying();
    return plays;
  }

  override cards(): Card[] {
    return this.page === 'Path'
      ? [{ name: 'timeline', width: 560, level: 1, widgets: this.path.timeline() }]
      : [];
  }

  /** What a narrower film leaves out is shaded. */
  override decorations(): Shape[] {
    const { screen } = this;
    const { width, height } = screen.size;
    const film = this.output.size;
    const bar = Math.round((width - (height * film.width) / film.height) / 2);
    return [
      ...(this.page === 'Path' ? this.path.shapes(screen) : []),
      ...(bar > 0 ? [0, width - bar] : []).map((x) =>
        box({ x: screen.left + x, y: 0, width: bar, height }, `${COLOURS.page}d0`),
      ),
    ];
  }

  widgets(): Widgets {
    const { page, orbit } = this;
    const pages = { Views: this.views, Path: this.path, Render: this.output };
    return [
      {
        kind: 'tabs',
        label: 'Film',
        options: PAGES,
        chosen: PAGES.indexOf(page),
        onChoose: (index) => (this.page = PAGES[index]),
      },
      gap(8),
      page !== 'Render' &&
        controlFor('fov', orbit.goal.fov, (fov) => orbit.goTo({ fov }), {
          text: `${Math.round(orbit.goal.fov)}°`,
        }),
      pages[page].widgets(),
    ];
  }
}
