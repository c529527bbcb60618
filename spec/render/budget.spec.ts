import { Budget } from '../../app/render/detail/budget.ts';

/** The clusters that a budget settles on, where a frame takes this long for them. */
function settle(view, millisecondsFor, isCpu = true) {
  const budget = new Budget({ facts: { isCpu } }, 2000, 30_000);
  const frame = { slot: 0, whenTimed: () => budget.took(millisecondsFor(budget.clusters), 0) };
  for (let turn = 0; turn < 100; turn++) budget.spend(frame, view, budget.clusters);
  return Math.round(budget.clusters);
}

const WINDOW = { draftMs: 14, patienceMs: 58 };

test.each([
  ['a quick device fills the time of a frame', WINDOW, 1000, 9000],
  ['a middling one is late, to draw enough', WINDOW, 100, 2000],
  ['a slow one draws what it can within patience', WINDOW, 10, 530],
  ['a headset has no patience', { draftMs: 11 }, 100, 600],
  ['a hopeless one still draws something', WINDOW, 1, 200],
  ['none passes what a slice holds', WINDOW, 1e5, 30_000],
])('%s', (_, view, clustersAMs, expected) => {
  for (const isCpu of [true, false])
    expect(settle(view, (clusters) => 5 + clusters / clustersAMs, isCpu)).toBe(expected);
});
