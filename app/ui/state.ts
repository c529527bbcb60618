import type { Rectangle } from '../core/geometry.ts';
import type { Shape } from './shapes.ts';

/** What a column of widgets remembers between layouts. Widgets are known by their ids. */
export interface UiState {
  readonly hovered?: string;
  /** Under a button that is being held. */
  readonly held?: string;
  /** Takes the keyboard. */
  readonly focused?: string;
  /** In the field that has the keyboard, once a key has changed it. */
  readonly typing?: Typing;
  readonly scroll: number;
  /** The folds that the user has opened or closed. */
  readonly flipped: readonly string[];
}

export interface Typing {
  readonly letters: readonly string[];
  readonly caret: number;
  /** All of it is selected, and the next letter replaces it. */
  readonly isAll?: boolean;
  readonly isRefused?: boolean;
}

export interface Edit {
  readonly text: string;
  readonly selectsAll?: boolean;
  /** Called at each key. */
  readonly onChange?: (text: string) => void;
  /** For Enter, or on leaving the field: what to do with this text, unless it is refused. */
  readonly commit?: (text: string) => (() => void) | undefined;
  readonly caretAt?: (x: number) => number;
}

export const FRESH_STATE: UiState = { scroll: 0, flipped: [] };

/** Something that answers the pointer and the keyboard. */
export interface Hit extends Rectangle {
  readonly id: string;
  readonly press?: () => void;
  /** Given how far across it the pointer is, from 0 to 1. */
  readonly drag?: (share: number, isFirst: boolean) => void;
  /** For the left and right keys. */
  readonly step?: (direction: number) => void;
  readonly isFold?: boolean;
  /** For a field, which takes the keyboard when it is clicked. */
  readonly edit?: Edit;
  /** The field that Enter leads to, and Tab passes over. */
  readonly typedIn?: string;
  /** How much below it is scrolled into view with it. */
  readonly roomBelow?: number;
}

export interface Layout {
  readonly area: Rectangle;
  readonly shapes: readonly Shape[];
  /** In the order that Tab visits them. */
  readonly hits: readonly Hit[];
  /** The state's, kept within the contents. */
  readonly scroll: number;
  /** Of everything, including what has been scrolled out of the area. */
  readonly height: number;
}
