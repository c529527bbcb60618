// Marks over the picture that can be dragged.
import { clamp, type Vec3 } from '../../../core/geometry.ts';
import type { InputEvent } from '../../../core/input.ts';
import { mapAxes } from '../../../scene/positions.ts';
import type { Point, Shape } from '../../../ui/shapes.ts';
import type { Screen } from './screen.ts';

/** `isFirst` is set for the first change of a drag, and `snaps` if it began with Ctrl held. */
export type Drag = (to: Point, isFirst: boolean, snaps: boolean) => void;

export interface Handle {
  readonly id: string;
  /** Where it can be caught: a line, or one point. */
  readonly points: readonly Point[];
  shapes(isLit: boolean): Shape[];
  /** It keeps the state that it was made from, so a drag never adds up its own rounding. */
  grab(from: Point): Drag;
}

const REACH = 9;

function distanceTo({ points }: Handle, [x, y]: Point): number {
  const distances = points.map(([fromX, fromY], i) => {
    const [toX, toY] = points[i + 1] ?? points[i];
    const [dx, dy] = [toX - fromX, toY - fromY];
    const share = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    return Math.hypot(fromX + share * dx - x, fromY + share * dy - y);
  });
  // A dot wins over a line that passes through it.
  return Math.min(...distances) + (points.length > 1 ? REACH / 3 : 0);
}

/** How far along a unit direction the pointer has taken a place, by its nearest point on that line. */
export function slide(screen: Screen, place: Vec3, way: Vec3, from: Point, to: Point): number {
  const nudge = screen.unitAt(place) / 100;
  const ahead = mapAxes((k) => place[k] + nudge * way[k]);
  const [start, next] = [screen.at(place), screen.at(ahead)];
  if (!start || !next) return 0;
  const [dx, dy] = [next[0] - start[0], next[1] - start[1]];
  // An axis that points at the eye hardly moves on the screen, and must not fly off.
  const flat =
    (nudge * ((to[0] - from[0]) * dx + (to[1] - from[1]) * dy)) / Math.max(dx * dx + dy * dy, 4e-6);
  const receding = (screen.depthOf(ahead) / screen.depthOf(place) - 1) / nudge;
  return flat / Math.max(0.1, 1 - flat * receding);
}

/** The power of ten that is no longer than this. */
export const roundStep = (length: number): number => 10 ** Math.floor(Math.log10(length));

export const snapped = (value: number, step: number): number =>
  Number((Math.round(value / step) * step).toPrecision(15));

export class Dragger {
  private held?: { id: string; drag: Drag; snaps: boolean; isFirst: boolean };

  /** `at` is the pointer. Returns whether the event was for a handle. */
  handle(event: InputEvent, at: Point, handles: () => Handle[]): boolean {
    const { held } = this;
    if (event.type === 'button' && event.button === 'left') {
      const under = event.down ? this.under(handles(), at) : undefined;
      this.held = under && {
        id: under.id,
        drag: under.grab(at),
        snaps: event.control,
        isFirst: true,
      };
      return !!under;
    }
    if (event.type === 'pointer' && held) {
      held.drag(at, held.isFirst, held.snaps);
      held.isFirst = false;
    }
    // Another edit in the middle of a drag would become part of its step.
    return !!held && (event.type === 'character' || (event.type === 'key' && event.down));
  }

  shapes(handles: readonly Handle[], at: Point): Shape[] {
    const lit = this.held?.id ?? this.under(handles, at)?.id;
    return handles.flatMap((handle) => handle.shapes(handle.id === lit));
  }

  private under(handles: readonly Handle[], at: Point): Handle | undefined {
    const distances = handles.map((handle) => distanceTo(handle, at));
    const least = Math.min(...distances);
    return least <= REACH ? handles[distances.indexOf(least)] : undefined;
  }
}
