// What one stage is for, and what it did on this machine.
import { counted } from '../../core/text.ts';
import { describedLines } from '../../native/describe-call.ts';
import { sourceOf, STAGES } from '../../stepper/stages.ts';
import { MISTAKES } from '../../stepper/mistakes.ts';
import type { RecordedCall } from '../../stepper/recording.ts';
import type { StageRecord } from '../../stepper/stepper.ts';
import { facts, fold, gap, hint, text, type Widgets } from '../../ui/widgets.ts';

/** A large scene's upload makes thousands of calls that are all alike. */
const MOST_CALLS = 300;

const NAMING = 'vkSetDebugUtilsObjectNameEXT';

/** The name that `next` gives to what `call` made. */
function nameGiven({ made }: RecordedCall, next?: RecordedCall): string | undefined {
  const info = next?.args.pNameInfo as Record<string, string> | undefined;
  return info?.objectHandle === [made].flat()[0] ? info?.pObjectName : undefined;
}

function callList(all: readonly RecordedCall[], prefix: string, opensLast = false): Widgets {
  const calls = all.filter(({ name }) => name !== NAMING);
  // The call that makes the stage's object is the one to read first.
  const firstMade = calls.findIndex(({ name }) => name.startsWith('vkCreate'));
  const opened = opensLast ? calls.length - 1 : firstMade;
  return [
    calls.slice(0, MOST_CALLS).map((call, index) => {
      const { name, args, result, made, ms } = call;
      const label = nameGiven(call, all[all.indexOf(call) + 1]);
      const hasFailed = result?.includes('ERROR');
      const outcome = result !== 'VK_SUCCESS' && result?.replace(/^VK_(ERROR_)?|_EXT$/g, '');
      const detail = [label, outcome, `${ms.toFixed(2)} ms`].filter(Boolean).join(', ');
      return fold(
        {
          label: name,
          id: `${prefix} ${index}`,
          font: 'code',
          tone: hasFailed ? 'wrong' : 'accent',
          detail,
        },
        index === opened,
        () => {
          const lines = Object.entries({
            ...args,
            ...(result && { result }),
            ...(made && { made }),
          }).flatMap(([argument, value]) => describedLines(argument, value));
          return [text(lines.map((line) => `  ${line}`).join('\n'), 'muted', 'code')];
        },
      );
    }),
    calls.length > MOST_CALLS &&
      hint(`"vitrail stages --text" lists the other ${calls.length - MOST_CALLS}.`),
    all.length > calls.length &&
      hint(
        `Not listed: ${NAMING} gave ${counted(all.length - calls.length, 'object')} the names shown here.`,
      ),
  ];
}

function mistakeWidgets({ name, calls, messages = [] }: StageRecord): Widgets {
  const mistake = MISTAKES[name];
  if (!mistake) return [];
  const refused = calls.findLastIndex(
    (call) => !/^vk(Destroy|Free|DeviceWaitIdle)/.test(call.name) || name === 'surface',
  );
  return [
    text(mistake.title, 'wrong', 'strong'),
    text(mistake.explanation),
    messages.map(({ vuid, text: message }) => [
      text(vuid, 'wrong', 'code'),
      hint(message.replace(/^.*?\| MessageID = \w+ \| /s, '')),
    ]),
    messages.length === 0
      ? hint('This version of the layer said nothing.')
      : hint('The layer kept the call from the driver, and the stage was then run the right way.'),
    text(`The fix: ${mistake.fix}`, 'right'),
    callList(calls.slice(refused, refused + 1), `mistake ${name}`, true),
  ];
}

export function stagePage(
  index: number,
  record: StageRecord,
  mistake: StageRecord | undefined,
  undone: readonly RecordedCall[],
): Widgets {
  const stage = STAGES[index];
  const count = record.calls.filter(({ name }) => name !== NAMING).length;
  const rows = Object.entries(record.facts).map(
    ([name, value]) =>
      [name, typeof value === 'object' ? value.join('\n') || 'none' : String(value)] as const,
  );
  return [
    gap(4),
    text(`${index + 1}. ${stage.name}`, 'text', 'title'),
    text(stage.explanation),
    facts([
      ['Source', sourceOf(stage)],
      ['Vulkan Tutorial', stage.chapter],
    ]),
    mistake?.name === stage.name && fold('The mistake', true, () => mistakeWidgets(mistake)),
    fold('On this machine', true, () => [facts(rows)]),
    undone.length > 0 &&
      fold(`Going back made ${counted(undone.length, 'call')}`, false, () =>
        callList(undone, 'undone'),
      ),
    fold(`${stage.name === 'present' ? 'One frame:' : 'Its'} ${counted(count, 'call')}`, true, () =>
      callList(record.calls, stage.name),
    ),
  ];
}

export const introduction = (scene?: string): Widgets => [
  gap(4),
  text("Vulkan's set-up, a stage at a time", 'text', 'title'),
  text(
    "Forward makes a stage's real calls, on a second instance and window. Together the sixteen draw the tutorial's textured triangle, and the first six also started this window. Back destroys what a stage made.",
  ),
  scene !== undefined &&
    text(`${scene} is loaded at descriptors, and shown in the triangle's place.`),
  text(
    'The second window opens at surface, stays empty for a long while, and shows its picture at present.',
    'muted',
  ),
  hint('Press ] and [, or click a stage.'),
];
