import type { Rectangle } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Target } from '../gpu/target.ts';
import type { Shape } from '../ui/shapes.ts';
import type { Widgets } from '../ui/widgets.ts';

export const TAB_NAMES = ['View', 'Stages', 'Layers', 'Labs'] as const;
export type TabName = (typeof TAB_NAMES)[number];

/** A column of widgets over the picture. `area` is in points. */
export interface Page {
  readonly name: string;
  readonly area: Rectangle;
  readonly widgets: Widgets;
  /** Page Up and Page Down scroll it, wherever the pointer is. */
  readonly isRead?: boolean;
  /** The id of a widget to scroll to, each time that this changes. */
  readonly reveals?: string;
}

export interface Footer extends Pick<Page, 'widgets' | 'reveals'> {
  /** Stays while the rest scrolls. */
  readonly head: Widgets;
}

/** Widgets that float over the picture, on a plate of their own. */
export interface Card {
  readonly name: string;
  readonly widgets: Widgets;
  readonly width: number;
  /** From 0 at the top of the viewport to 1 at its bottom. */
  readonly level: number;
  /** From 0 at its left to 1 at its right. By default, the middle. */
  readonly side?: number;
  /** The id of a widget that gets the keyboard when the card appears. */
  readonly focuses?: string;
}

/** A card that has the keyboard until it is answered, or Escape or a click beside it ends it. */
export interface Dialog extends Omit<Card, 'widgets'> {
  widgets(): Widgets;
}

export interface Corner {
  readonly area: Rectangle;
  readonly shapes: readonly Shape[];
}

/** One use of the window: what its panel holds, and what is drawn beside that. */
export interface Tab {
  /** How many layers the open scene must be loaded for. Left out, the tab does not draw it. */
  readonly layers?: number;
  /** Whether `update` has more to do even with no input. */
  readonly isBusy: boolean;
  widgets(): Widgets;
  /** Stay above and below the widgets, while those scroll. */
  bar?(): Widgets | undefined;
  footer?(): Footer | undefined;
  /** The widgets keep a scroll position, and their open folds, for each of these. */
  readonly page?: string;
  pages?(room: Rectangle): Page[];
  cards?(): Card[];
  /** Lines and marks over the picture, in points. */
  decorations?(): Shape[];
  /** The same for a small area, in points, which changes with every move of the camera. */
  corner?(): Corner | undefined;
  /** Sees input that no widget took. Returning true keeps it from the camera and the shortcuts. */
  handle?(event: InputEvent): boolean;
  /** Once a turn of the loop. Returns whether its picture must be drawn again. */
  update(elapsed: number): Promise<boolean>;
  /** The picture to show, drawn afresh if `isStale`. */
  draw(frame: Frame, isStale: boolean): Target | undefined;
  /** After a frame in which it drew afresh has been submitted. */
  drawn?(frame: Frame): void;
  /** Draws its picture again, if the one on show is not fit to be saved. */
  drawForSaving?(): Target | undefined;
  /** Where its picture goes. By default it fills the viewport. */
  place?(target: Target): Rectangle;
  /** The command line that draws what it shows, if that is not `vitrail render`. */
  command?(): string | undefined;
  /** Takes two eyes' pictures, or folders of them, that were dropped on the window. */
  openImages?(paths: readonly string[]): Promise<void>;
  leave?(): void | Promise<void>;
}

/** For keys that go round a list. */
export const nextOf = <T>(list: readonly T[], now: T, by = 1): T =>
  list[(list.indexOf(now) + by + list.length) % list.length];
