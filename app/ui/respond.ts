// Input and the last layout in, the next state out. Nothing here runs a widget's callback.
import { clamp, contains } from '../core/geometry.ts';
import type { Point } from './shapes.ts';
import type { Hit, Layout, Typing, UiState } from './state.ts';
import { typingIn } from './typing.ts';

export type UiInput =
  | { type: 'move' | 'press' | 'release'; at: Point }
  | { type: 'scroll'; points: number }
  | { type: 'focus'; id: string | undefined }
  | { type: 'type'; typing: Typing }
  | { type: 'activate' | 'abandon' }
  | { type: 'step'; direction: number };

export interface Response {
  readonly state: UiState;
  /** What the user asked for, for the caller to do. */
  readonly action?: () => void;
}

const hitAt = ({ area, hits }: Layout, [x, y]: Point): Hit | undefined =>
  contains(area, x, y) ? hits.find((hit) => contains(hit, x, y)) : undefined;

const scrolled = (state: UiState, layout: Layout, by: number): UiState => ({
  ...state,
  scroll: Math.round(clamp(layout.scroll + by, 0, Math.max(0, layout.height - layout.area.height))),
});

function activate(state: UiState, hit: Hit | undefined): Response {
  if (hit?.edit?.commit) {
    const typing = typingIn(state, hit.edit);
    const action = hit.edit.commit(typing.letters.join(''));
    return action
      ? { state: { ...state, focused: undefined, typing: undefined }, action }
      : { state: { ...state, typing: { ...typing, isAll: true, isRefused: true } } };
  }
  if (!hit?.isFold) return { state, action: hit?.press };
  const others = state.flipped.filter((id) => id !== hit.id);
  return {
    state: {
      ...state,
      flipped: others.length < state.flipped.length ? others : [...others, hit.id],
    },
  };
}

function dragTo(hit: Hit | undefined, [x]: Point, isFirst: boolean): Response['action'] {
  return hit?.drag && (() => hit.drag?.(clamp((x - hit.x - 6) / (hit.width - 12), 0, 1), isFirst));
}

export function respond(state: UiState, layout: Layout, input: UiInput): Response {
  const byId = (id: string | undefined) => layout.hits.find((hit) => hit.id === id);
  switch (input.type) {
    case 'move':
      return {
        state: { ...state, hovered: hitAt(layout, input.at)?.id },
        action: dragTo(byId(state.held), input.at, false),
      };
    case 'press': {
      const hit = hitAt(layout, input.at);
      return {
        state: { ...state, held: hit?.id, focused: undefined },
        action: dragTo(hit, input.at, true),
      };
    }
    case 'release': {
      const hit = hitAt(layout, input.at);
      if (hit?.edit && hit.id === state.held) {
        const { text, selectsAll, caretAt } = hit.edit;
        const next = respond({ ...state, held: undefined }, layout, { type: 'focus', id: hit.id });
        if (selectsAll || !caretAt) return next;
        return {
          state: { ...next.state, typing: { letters: [...text], caret: caretAt(input.at[0]) } },
        };
      }
      // Sliding off a button before letting go takes the press back.
      return activate({ ...state, held: undefined }, hit?.id === state.held ? hit : undefined);
    }
    case 'scroll':
      return { state: scrolled(state, layout, input.points) };
    case 'focus': {
      const { area } = layout;
      const { y, height, roomBelow = 0 } = byId(input.id) ?? { y: area.y + 30, height: 0 };
      const below = Math.max(y + height + roomBelow + 12 - area.y - area.height, 0);
      const overshoot = Math.min(y - 30 - area.y, below);
      return {
        state: { ...scrolled(state, layout, overshoot), focused: input.id, typing: undefined },
        action: state.typing && byId(state.focused)?.edit?.commit?.(state.typing.letters.join('')),
      };
    }
    case 'type': {
      const { typing } = input;
      const onChange = byId(state.focused)?.edit?.onChange;
      return { state: { ...state, typing }, action: () => onChange?.(typing.letters.join('')) };
    }
    case 'abandon':
      return { state: { ...state, typing: undefined } };
    case 'activate': {
      const hit = byId(state.focused);
      return hit?.typedIn ? { state: { ...state, focused: hit.typedIn } } : activate(state, hit);
    }
    case 'step': {
      const step = byId(state.focused)?.step;
      return { state, action: step && (() => step(input.direction)) };
    }
  }
}
