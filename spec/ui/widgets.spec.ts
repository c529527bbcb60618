import fc from 'fast-check';
import { layOut } from '../../app/ui/layout.ts';
import { Panes } from '../../app/ui/panes.ts';
import { FRESH_STATE } from '../../app/ui/state.ts';
import {
  buttons,
  choice,
  facts,
  field,
  fold,
  gap,
  numbers,
  row,
  slider,
  text,
  toggle,
} from '../../app/ui/widgets.ts';

const AREA = { x: 0, y: 0, width: 232, height: 200 };
const measure = (words) => 6 * words.length;
const textsOf = ({ shapes: [{ shapes }] }) => shapes.filter(({ kind }) => kind === 'text');

/** One pane, laid out again after every event as the window does. */
function screenOf(widgets) {
  const panes = new Panes();
  const refresh = () =>
    panes.layouts.set('pane', layOut(widgets(), AREA, panes.stateOf('pane'), measure));
  refresh();
  const send = (event, at = [-1, -1]) => {
    const wasTaken = panes.handle(event, at);
    refresh();
    return wasTaken;
  };
  return {
    send,
    place: (id, share = 0.5) => [
      panes.find(id).hit.x + share * panes.find(id).hit.width,
      panes.find(id).hit.y + 5,
    ],
    button: (down, at) => send({ type: 'button', button: 'left', down }, at),
    keys: (...keys) =>
      keys.map((key) =>
        send({
          type: 'key',
          key: key.replace('shift+', ''),
          shift: key.startsWith('shift+'),
          down: true,
        }),
      ),
    words: () => textsOf(panes.layouts.get('pane')).map((each) => each.text),
    state: () => panes.stateOf('pane'),
  };
}

test('a button acts when released over itself, and a disabled one never', () => {
  const pressed = [];
  const screen = screenOf(() => [
    buttons(
      { label: 'Go', onPress: () => pressed.push('go') },
      { label: 'No', isDisabled: true, onPress: () => pressed.push('no') },
    ),
  ]);
  const at = screen.place('Go');
  screen.button(true, at);
  screen.button(false, [200, at[1]]);
  screen.button(true, [200, at[1]]);
  screen.button(false, [200, at[1]]);
  expect(pressed).toEqual([]);
  screen.button(true, at);
  screen.button(false, at);
  expect(pressed).toEqual(['go']);
});

test('a slider follows a drag past its ends, on its steps, and marks the first change', () => {
  const changes = [];
  const screen = screenOf(() => [
    slider({
      label: 'Size',
      value: 0,
      range: [0, 1],
      step: 0.1,
      onChange: (...change) => changes.push(change),
    }),
  ]);
  screen.button(true, screen.place('Size', 0.31));
  expect(screen.send({ type: 'pointer' }, [900, 900])).toBe(true);
  screen.button(false, [900, 900]);
  expect(screen.send({ type: 'pointer' }, [20, 900])).toBe(false);
  expect(changes).toEqual([
    [0.3, true],
    [1, false],
  ]);
});

test('the keyboard reaches every control, and leaves the arrows to the camera until then', () => {
  const values = { isOn: false, pet: 'cat', size: 5 };
  const screen = screenOf(() => [
    toggle('Lights', values.isOn, (isOn) => (values.isOn = isOn)),
    choice('Pet', ['cat', 'dog'], values.pet, (pet) => (values.pet = pet)),
    slider({
      label: 'Size',
      value: values.size,
      range: [0, 10],
      step: 1,
      onChange: (size) => (values.size = size),
    }),
  ]);
  expect(screen.keys('right', 'space')).toEqual([false, false]);
  screen.keys('tab', 'space', 'down', 'right', 'shift+tab', 'shift+tab', 'left', 'left');
  expect(values).toEqual({ isOn: true, pet: 'dog', size: 3 });
  expect(screen.keys('escape', 'left')).toEqual([true, false]);
});

test('a fold makes its contents only while it is open', () => {
  let made = 0;
  const screen = screenOf(() => [fold('More', false, () => [text(`made ${++made}`)])]);
  expect([screen.words(), made]).toEqual([['More', ''], 0]);
  screen.keys('tab', 'enter');
  expect(screen.words()).toContain('made 1');
});

test('scrolling stays within the contents, and the focus scrolls into view', () => {
  const screen = screenOf(() => [
    row({ label: 'First', onPress() {} }),
    gap(500),
    row({ label: 'Last', onPress() {} }),
  ]);
  screen.send({ type: 'scroll', steps: 3 }, [10, 10]);
  expect(screen.state().scroll).toBe(0);
  screen.keys('shift+tab');
  expect(screen.words()).toEqual(['Last', '']);
  screen.send({ type: 'scroll', steps: -99 }, [10, 10]);
  expect(screen.state().scroll).toBe(12 + 22 + 500 + 22 + 12 - AREA.height);
});

test('any words stay inside the column, with no control characters', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'binary-ascii', maxLength: 90, size: 'max' }), {
        minLength: 2,
        maxLength: 2,
      }),
      ([a, b]) => {
        const widgets = [
          text(a),
          facts([[a, b]]),
          row({ label: a, detail: b }),
          buttons({ label: a }, { label: b }),
          toggle(b, true),
        ];
        for (const shape of textsOf(
          layOut(widgets, { ...AREA, height: 1e4 }, FRESH_STATE, measure),
        )) {
          expect(shape.x).toBeGreaterThanOrEqual(16);
          expect(shape.x + measure(shape.text)).toBeLessThanOrEqual(217);
          expect(shape.text).not.toMatch(/\p{Cc}/u);
        }
      },
    ),
  );
});

describe('typing', () => {
  const typeInto = (screen, id, words, ...keys) => {
    const at = screen.place(id, 0.99);
    [true, false].forEach((down) => screen.button(down, at));
    for (const letter of words) screen.send({ type: 'character', text: letter });
    screen.keys(...keys);
  };

  test('a slider takes a value between its steps, within its range, by a click or Enter', () => {
    const seen = [];
    const onChange = (value) => seen.push(value);
    const screen = screenOf(() => [
      slider({ label: 'Size', value: 0, range: [0, 1], step: 0.1, onChange }),
    ]);
    typeInto(screen, 'Size value', '0.125', 'enter');
    typeInto(screen, 'Size value', '7', 'enter');
    typeInto(screen, 'Size value', '0.3', 'escape');
    screen.keys('tab', 'enter');
    screen.send({ type: 'paste', text: '0,75\r\n' });
    screen.keys('enter');
    expect(seen).toEqual([0.125, 1, 0.75]);
  });

  test('a number is taken on leaving its field, and what is not one is refused', () => {
    const values = [1 / 3, 2];
    const screen = screenOf(() => [
      numbers(
        'At',
        ...values.map((value, k) => ({
          name: 'XY'[k],
          value,
          allows: (to) => to !== 0,
          onChange: (to) => (values[k] = to),
        })),
      ),
    ]);
    for (const words of ['2 cm', '1,500', '0', '1e999', '0x10']) {
      typeInto(screen, 'At Y', words, 'enter');
      expect(screen.state().typing.isRefused).toBe(true);
    }
    typeInto(screen, 'At X', '', 'enter');
    expect(values).toEqual([1 / 3, 2]);
    typeInto(screen, 'At X', '-4', 'tab');
    screen.send({ type: 'character', text: '9' });
    screen.button(true, [1, 190]);
    expect(values).toEqual([-4, 9]);
  });

  test('a field has a caret', () => {
    let value = 'scan.ply';
    const screen = screenOf(() => [
      field({ label: 'Path', value, onChange: (to) => (value = to) }),
    ]);
    typeInto(screen, 'Path', '', 'left', 'left', 'left', 'left', 'backspace', 'home', 'delete');
    screen.send({ type: 'character', text: '𝒳' });
    expect(value).toBe('𝒳ca.ply');
  });
});
