// Turns the pointer and held keys into camera movements and clicks.
import type { Size } from '../../core/geometry.ts';
import type { InputEvent, Key } from '../../core/input.ts';
import type { Navigation } from './navigation.ts';

const CLICK_PIXELS = 4;
const DOUBLE_CLICK_MS = 300;
const ARROW_PICTURES_A_SECOND = 0.5;
const HURRY = 3;
const MOVING_KEYS: readonly Key[] = ['w', 'a', 's', 'd', 'q', 'e', 'left', 'right', 'up', 'down'];

export interface Click {
  readonly x: number;
  readonly y: number;
  readonly isDouble: boolean;
}

export class Gestures {
  x = 0;
  y = 0;
  private readonly held = new Set<Key>();
  private dragging?: { kind: 'orbit' | 'pan' | 'look'; travelled: number };
  private click?: Click & { time: number };

  get isDragging(): boolean {
    return (this.dragging?.travelled ?? 0) > CLICK_PIXELS;
  }

  /** Whether time alone will bring a movement or a click. */
  get isPending(): boolean {
    return this.click !== undefined || MOVING_KEYS.some((key) => this.held.has(key));
  }

  /** Keys and buttons that went up while something else had the input. */
  release(event: InputEvent): void {
    if (event.type === 'key' && !event.down) this.held.delete(event.key);
  }

  handle(event: InputEvent, navigation: Navigation | undefined, size: Size): void {
    if (event.type === 'key' && event.down && !event.control) this.held.add(event.key);
    else if (event.type === 'scroll') navigation?.zoom(event.steps, this.x, this.y, size);
    else if (event.type === 'pointer') {
      const [dx, dy] = [event.x - this.x, event.y - this.y];
      [this.x, this.y] = [event.x, event.y];
      if (!this.dragging) return;
      this.dragging.travelled += Math.hypot(dx, dy);
      if (this.isDragging) navigation?.drag(dx, dy, this.dragging.kind, size);
    } else if (event.type === 'button' && event.down) {
      const kind =
        event.button !== 'left' || event.shift ? 'pan' : event.control ? 'look' : 'orbit';
      this.dragging = { kind, travelled: 0 };
    } else if (event.type === 'button') {
      const { x, y, click } = this;
      if (this.dragging?.kind === 'orbit' && !this.isDragging) {
        const isDouble =
          click !== undefined && Math.hypot(click.x - x, click.y - y) <= CLICK_PIXELS;
        this.click = { x, y, isDouble, time: performance.now() };
      }
      this.dragging = undefined;
    }
  }

  /** A single click is given only once it is too late for it to become a double. */
  takeClick(): Click | undefined {
    const { click } = this;
    if (!click || (!click.isDouble && performance.now() - click.time < DOUBLE_CLICK_MS))
      return undefined;
    this.click = undefined;
    return click;
  }

  applyKeys(navigation: Navigation, seconds: number, size: Size): void {
    if (this.held.size === 0) return;
    const time = seconds * (this.held.has('shift') ? HURRY : 1);
    const axis = (less: Key, more: Key): number =>
      time * (Number(this.held.has(more)) - Number(this.held.has(less)));
    const [right, up, forward] = [axis('a', 'd'), axis('q', 'e'), axis('s', 'w')];
    if (right || up || forward) navigation.fly(right, up, forward, size);
    const [dx, dy] = [axis('right', 'left'), axis('down', 'up')].map(
      (each) => each * ARROW_PICTURES_A_SECOND * size.height,
    );
    if (dx || dy) navigation.drag(dx, dy, 'orbit', size);
  }
}
