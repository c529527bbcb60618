// What keys do to a line of text.
import { clamp } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import { toNumbers } from '../core/values.ts';
import type { Edit, Typing, UiState } from './state.ts';

/** As long as any path. */
const MOST_LETTERS = 4096;

/** A field that passes on each key may also be changed from outside, and then shows that. */
export function typingIn({ typing }: UiState, { text, selectsAll, onChange }: Edit): Typing {
  if (typing && (!onChange || typing.letters.join('') === text)) return typing;
  const letters = Array.from(text);
  return { letters, caret: letters.length, isAll: selectsAll };
}

/** Undefined for an event that is not typing. */
export function typed({ letters, caret, isAll }: Typing, event: InputEvent): Typing | undefined {
  const replaced = (first: number, end: number, text = ''): Typing => {
    const [before, after] = isAll ? [[], []] : [letters.slice(0, first), letters.slice(end)];
    const start = [...before, ...text].slice(0, MOST_LETTERS - after.length);
    return { letters: [...start, ...after], caret: start.length };
  };
  const movedTo = (to: number): Typing => ({ letters, caret: clamp(to, 0, letters.length) });
  if (event.type === 'character') return replaced(caret, caret, event.text);
  if (event.type === 'paste') return replaced(caret, caret, event.text.trim().split(/\r?\n/)[0]);
  if (event.type !== 'key' || !event.down) return undefined;
  switch (event.key) {
    case 'backspace':
      return replaced(event.control ? 0 : Math.max(0, caret - 1), caret);
    case 'delete':
      return replaced(caret, caret + 1);
    case 'left':
      return movedTo(isAll ? 0 : caret - 1);
    case 'right':
      return movedTo(isAll ? Infinity : caret + 1);
    case 'home':
      return movedTo(0);
    case 'end':
      return movedTo(Infinity);
  }
  if (event.control && event.key === 'a') return { ...movedTo(Infinity), isAll: true };
  const isLetter = !event.control && (event.key.length === 1 || event.key === 'space');
  return isLetter ? { letters, caret, isAll } : undefined;
}

/** A decimal comma will do, unless it could be that of 1,500. */
export function numberIn(text: string): number | undefined {
  const [value, ...more] = toNumbers(
    text.replace(/^\s*([+-]?0?),(\d+\s*)$|^([^,.]*),(?!\d{3}\s*$)(\d+\s*)$/, '$1$3.$2$4'),
  );
  return more.length === 0 && Number.isFinite(value) ? value : undefined;
}
