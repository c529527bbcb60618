// Frames in flight, as a sequence diagram: time runs down, and each arrow ends at whoever waits.
import { frameName, type Handover, type Party } from '../../inspector/timeline.ts';
import { box, COLOURS, line } from '../../ui/shapes.ts';
import { hint, text, type Widget, type Widgets } from '../../ui/widgets.ts';

const PARTIES: Record<Party, { title: string; share: number }> = {
  host: { title: 'Host', share: 0 },
  queue: { title: 'Queue', share: 0.5 },
  swapchain: { title: 'Swapchain', share: 1 },
};

const FRAME_COLOURS = [COLOURS.accent, COLOURS.caution, COLOURS.right];
const colourOf = (frame: number): string => FRAME_COLOURS[(frame - 1) % FRAME_COLOURS.length];

const [ROW, BAR] = [44, 6];

const shortCall = (call: string): string =>
  call.replace(/^vk(Queue)?|(2|NextImageKHR|KHR)$/g, '').toLowerCase();

function captionsOf({ kind, name, signalledBy, awaitedBy }: Handover): [string, string] {
  if (kind === 'submit') return [`${frameName(awaitedBy.frame)}: submit`, awaitedBy.call];
  const signaller = `${frameName(signalledBy.frame)}'s ${shortCall(signalledBy.call)}`;
  const waiter = kind === 'fence' ? frameName(awaitedBy.frame) : `its ${shortCall(awaitedBy.call)}`;
  return [`${kind} "${name}"`, `${signaller} signals; ${waiter} waits`];
}

const diagram = (handovers: readonly Handover[]): Widget => ({
  kind: 'drawing',
  place(column) {
    const heading = column.take(24);
    const { y: top, height } = column.take(ROW * handovers.length + 10);
    const xOf = (party: Party): number =>
      Math.round(column.x + 2 + PARTIES[party].share * (column.width - 4)) + 0.5;
    const yOf = (row: number): number => top + ROW * row + 20.5;
    for (const [party, { title, share }] of Object.entries(PARTIES)) {
      const x = xOf(party as Party);
      column.write(title, heading, 'strong', COLOURS.text, share);
      column.add(
        line(
          [
            [x, top],
            [x, top + height],
          ],
          COLOURS.line,
        ),
      );
    }
    handovers.forEach((each, row) => {
      const { kind, name, signalledBy } = each;
      const colour = colourOf(signalledBy.frame);
      const [from, to, y] = [xOf(each.from), xOf(each.to), yOf(row)];
      const back = to - 6 * Math.sign(to - from);
      column.add(
        line(
          [
            [from, y],
            [to, y],
          ],
          colour,
        ),
        line(
          [
            [back, y - 4],
            [to, y],
            [back, y + 4],
          ],
          colour,
        ),
      );
      const between = { x: Math.min(from, to) + 12, width: Math.abs(to - from) - 24, height: 16 };
      const [above, below] = captionsOf(each);
      column.write(above, { ...between, y: y - 18 }, 'small', COLOURS.text, 0.5);
      column.write(below, { ...between, y: y + 2 }, 'small', COLOURS.muted, 0.5);
      if (kind !== 'submit') return;
      const end = handovers.findIndex(
        (later, index) => index > row && later.kind === 'fence' && later.name === name,
      );
      const x = to - 0.5 + (signalledBy.frame % 2 ? -BAR - 1 : 1);
      column.add(
        box({ x, y, width: BAR, height: (end < 0 ? top + height : yOf(end)) - y }, colour, 2),
      );
    });
  },
});

export const timelineView = (handovers: readonly Handover[]): Widgets => [
  text(
    'Three real frames, in the order of their calls. Each arrow goes from who signals to who waits.',
  ),
  hint(
    'A bar is a frame in flight: it has been submitted, and the host has not yet waited for its fence. Where two lie side by side, the host has run a frame ahead of the device.',
  ),
  diagram(handovers),
];
