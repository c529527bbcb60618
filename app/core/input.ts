/** Keys by their place on the keyboard, named as on a US layout. With Control, by their letter. */
export type Key =
  | 'w'
  | 'a'
  | 's'
  | 'd'
  | 'q'
  | 'e'
  | 'left'
  | 'right'
  | 'up'
  | 'down'
  | 'shift'
  | 'escape'
  | 'c'
  | 'i'
  | 'o'
  | 'v'
  | 'y'
  | 'z'
  | 'space'
  | 'enter'
  | 'backspace'
  | 'delete'
  | 'home'
  | 'end'
  | 'tab'
  | 'page-up'
  | 'page-down';

export type Button = 'left' | 'right' | 'middle';

export interface Modifiers {
  readonly shift: boolean;
  /** Control, or Command on macOS. */
  readonly control: boolean;
}

/** A held key goes down again as it repeats. Positions are in framebuffer pixels, from the top left. */
export type InputEvent =
  | ({ type: 'key'; key: Key; down: boolean } & Modifiers)
  | { type: 'character'; text: string }
  | { type: 'paste'; text: string }
  | ({ type: 'button'; button: Button; down: boolean } & Modifiers)
  | { type: 'pointer'; x: number; y: number }
  | { type: 'scroll'; steps: number }
  | { type: 'drop'; paths: string[] }
  | { type: 'exposed' }
  | { type: 'close' };
