// Shares the pointer and the keyboard between the columns of widgets on the screen.
import { contains } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import { respond, type UiInput } from './respond.ts';
import type { Point } from './shapes.ts';
import { FRESH_STATE, type Hit, type Layout, type UiState } from './state.ts';
import { typed, typingIn } from './typing.ts';

const POINTS_A_NOTCH = 56;

export class Panes {
  /** By name, back to front, as last laid out. */
  layouts = new Map<string, Layout>();
  /** While one is set, the keyboard goes to it alone. */
  modal?: string;
  /** The one that the page keys scroll, if there is one to be read. */
  read?: string;

  private readonly states = new Map<string, UiState>();
  private readonly revealed = new Map<string, string>();

  stateOf(name: string): UiState {
    return this.states.get(name) ?? FRESH_STATE;
  }

  forget(name: string): void {
    this.states.delete(name);
  }

  scrollToTop(name: string): void {
    this.states.set(name, { ...this.stateOf(name), scroll: 0 });
  }

  /** Scrolls to a widget, unless it was the last one asked for. Returns whether it did. */
  reveal(name: string, layout: Layout | undefined, id: string): boolean {
    if (!layout || this.revealed.get(name) === id) return false;
    this.revealed.set(name, id);
    const before = this.stateOf(name);
    const { scroll } = respond(before, layout, { type: 'focus', id }).state;
    this.states.set(name, { ...before, scroll });
    return true;
  }

  paneAt([x, y]: Point): string | undefined {
    return [...this.layouts].findLast(([, { area }]) => contains(area, x, y))?.[0];
  }

  find(id: string): { pane: string; hit: Hit } | undefined {
    return this.stops([...this.layouts.keys()]).find(({ hit }) => hit.id === id);
  }

  /** Returns whether the event was for a widget, and so is not for the scene. `at` is in points. */
  handle(event: InputEvent, at: Point): boolean {
    const names = [...this.layouts.keys()];
    const holder = names.find((name) => this.stateOf(name).held !== undefined);
    const under = this.paneAt(at);
    if (event.type === 'pointer') {
      for (const name of names)
        this.send(name, { type: 'move', at: name === (holder ?? under) ? at : [-1, -1] });
      return holder !== undefined;
    }
    if (event.type === 'button' && event.down) {
      this.focus(undefined);
      return event.button === 'left'
        ? this.send(under, { type: 'press', at })
        : under !== undefined;
    }
    if (event.type === 'button')
      return event.button === 'left' && this.send(holder, { type: 'release', at });
    if (event.type === 'scroll')
      return this.send(under, { type: 'scroll', points: -event.steps * POINTS_A_NOTCH });
    if (this.type(event)) return true;
    return (
      event.type === 'key' &&
      event.down &&
      !event.control &&
      this.press(event.key, event.shift, this.modal ?? this.read ?? under ?? names.at(-1))
    );
  }

  /** Gives the keyboard to the first field for words, if there is one. */
  focusField(): void {
    const stop = this.reachable().find(({ hit }) => hit.edit?.onChange);
    if (stop) this.focus(stop);
  }

  /** For a pane that has just appeared. */
  start(name: string, focused: string | undefined): void {
    this.focus(undefined);
    this.states.set(name, { ...FRESH_STATE, focused });
  }

  /** A field that has the keyboard takes every key that would otherwise be a shortcut. */
  private type(event: InputEvent): boolean {
    const stop = this.reachable().find(({ pane, hit }) => this.stateOf(pane).focused === hit.id);
    if (!stop?.hit.edit) return false;
    if (event.type === 'key' && event.key === 'escape') this.send(stop.pane, { type: 'abandon' });
    const typing = typed(typingIn(this.stateOf(stop.pane), stop.hit.edit), event);
    return !!typing && this.send(stop.pane, { type: 'type', typing });
  }

  private reachable(): { pane: string; hit: Hit }[] {
    return this.stops(this.modal ? [this.modal] : [...this.layouts.keys()]);
  }

  private press(key: string, isShifted: boolean, scrollable: string | undefined): boolean {
    const all = this.reachable();
    const passed = new Set(all.map(({ hit }) => hit.typedIn));
    const stops = all.filter(
      ({ pane, hit }) => !passed.has(hit.id) || this.stateOf(pane).focused === hit.id,
    );
    const index = stops.findIndex(({ pane, hit }) => this.stateOf(pane).focused === hit.id);
    const pane = index < 0 ? undefined : stops[index].pane;
    const move = (by: number): boolean =>
      this.focus(stops.at(index < 0 ? Math.min(by, 0) : (index + by) % stops.length));
    if (key === 'tab') return move(isShifted ? -1 : 1);
    if (key === 'page-up' || key === 'page-down') {
      // Less than its height, so that no line is skipped.
      const { height = 0 } = this.layouts.get(pane ?? scrollable ?? '')?.area ?? {};
      const points = Math.min(400, 0.9 * height) * (key === 'page-up' ? -1 : 1);
      return this.send(pane ?? scrollable, { type: 'scroll', points });
    }
    if (pane === undefined) return false;
    if (key === 'up' || key === 'down') return move(key === 'up' ? -1 : 1);
    if (key === 'left' || key === 'right')
      return this.send(pane, { type: 'step', direction: key === 'left' ? -1 : 1 });
    if (key === 'enter' || key === 'space') return this.send(pane, { type: 'activate' });
    return key === 'escape' && this.focus(undefined) && !this.modal;
  }

  private stops(panes: readonly string[]): { pane: string; hit: Hit }[] {
    return panes.flatMap(
      (pane) => this.layouts.get(pane)?.hits.map((hit) => ({ pane, hit })) ?? [],
    );
  }

  private focus(stop: { pane: string; hit: Hit } | undefined): true {
    for (const name of this.layouts.keys())
      this.send(name, { type: 'focus', id: name === stop?.pane ? stop.hit.id : undefined });
    return true;
  }

  private send(name: string | undefined, input: UiInput): boolean {
    const layout = this.layouts.get(name ?? '');
    if (!name || !layout) return false;
    const { state, action } = respond(this.stateOf(name), layout, input);
    this.states.set(name, state);
    action?.();
    return true;
  }
}
