import { counted } from '../../core/text.ts';
import type { RecordedCall } from '../../inspector/tracer.ts';
import { describedLines, type Described } from '../../native/describe-call.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { fold, hint, text, type Widget, type Widgets } from '../../ui/widgets.ts';

/** A large scene's upload makes thousands of calls that are all alike. */
const MOST_CALLS = 300;

const NAMING = 'vkSetDebugUtilsObjectNameEXT';

export const withoutNaming = (calls: readonly RecordedCall[]): RecordedCall[] =>
  calls.filter(({ name }) => name !== NAMING);

/** The name that `next` gives to what `call` made. */
function nameGiven({ made }: RecordedCall, next?: RecordedCall): string | undefined {
  const info = next?.args.pNameInfo as Record<string, string> | undefined;
  return made ? info?.pObjectName : undefined;
}

export const membersText = (members: Partial<Record<string, Described>>, indent = ''): Widget =>
  text(
    Object.entries(members)
      .flatMap(([name, value]) => (value === undefined ? [] : describedLines(name, value)))
      .map((line) => indent + line)
      .join('\n'),
    'muted',
    'code',
  );

const underRow = (words: string): Widget => ({
  kind: 'drawing',
  place: (column) => column.paragraph(words, 'small', COLOURS.text, 16),
});

export function callList(all: readonly RecordedCall[], prefix: string, opensLast = false): Widgets {
  const calls = withoutNaming(all);
  // The call that makes the stage's object is the one to read first.
  const firstMade = calls.findIndex(({ name }) => name.startsWith('vkCreate'));
  const opened = opensLast ? calls.length - 1 : firstMade;
  return [
    calls.slice(0, MOST_CALLS).map((call, index) => {
      const { name, args, summary, result, made, output, ms } = call;
      const label = nameGiven(call, all[all.indexOf(call) + 1]);
      const outcome = result !== 'VK_SUCCESS' && result?.replace(/^VK_(ERROR_)?|_EXT$/g, '');
      const detail = [label, outcome, `${ms.toFixed(2)} ms`].filter(Boolean).join(', ');
      const tone = result?.includes('ERROR') ? 'wrong' : 'accent';
      // A barrier's line is the point of it, and is not to be cut short.
      const isBarrier = name.includes('Barrier');
      const heading = {
        label: name,
        note: label || isBarrier ? '' : summary,
        id: `${prefix} ${index}`,
        font: 'code',
        tone,
        detail,
      } as const;
      return [
        fold(heading, index === opened, () => [
          membersText({ ...args, result: result ?? undefined, made: label ?? made, output }, '  '),
        ]),
        isBarrier && underRow(summary),
      ];
    }),
    calls.length > MOST_CALLS &&
      hint(`"vitrail stages --text" lists the other ${calls.length - MOST_CALLS}.`),
    all.length > calls.length &&
      hint(
        `Not listed: ${NAMING} gave ${counted(all.length - calls.length, 'object')} the names shown here.`,
      ),
  ];
}
