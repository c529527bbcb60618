// A stage's mistakes, and what came of the one that was made.
import { installAdvice, LAYER } from '../../gpu/requirements.ts';
import { LESSONS, SILENT_MISTAKES } from '../../stepper/silent-mistakes.ts';
import type { MistakeRecord } from '../../stepper/stepper.ts';
import { pictures } from '../../ui/drawings.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { gap, hint, row, text, type Widgets } from '../../ui/widgets.ts';
import { callList } from './call-list.ts';

export const messageWidgets = (messages: MistakeRecord['messages'] = []): Widgets =>
  messages.map(({ vuid, text: message }) => [
    text(vuid, 'wrong', 'code'),
    hint(message.replace(/^.*?\| MessageID = \w+ \| /s, '')),
  ]);

function outcome({ name, mistake, calls, messages, pictures: drawn }: MistakeRecord): Widgets {
  const { title, explanation, fix } = LESSONS[mistake];
  const refused = calls.findLastIndex(
    (call) => !/^vk(Destroy|Free|DeviceWaitIdle)/.test(call.name) || name === 'surface',
  );
  const silence = drawn
    ? 'The layer said nothing, since no rule was broken.'
    : 'This version of the layer said nothing.';
  return [
    gap(8),
    text(title, 'wrong', 'strong'),
    drawn &&
      pictures(
        [
          { caption: 'Wrong', colour: COLOURS.wrong, bitmap: drawn.wrong },
          { caption: 'Right', colour: COLOURS.right, bitmap: drawn.right },
        ],
        drawn.right.width / drawn.right.height,
        drawn.right.height,
      ),
    text(explanation),
    messageWidgets(messages),
    messages?.length === 0
      ? hint(silence)
      : !drawn &&
        hint('The layer kept the call from the driver, and the stage was then run the right way.'),
    text(`The fix: ${fix}`, 'right'),
    !drawn && callList(calls.slice(refused, refused + 1), `mistake ${mistake}`, true),
  ];
}

export function mistakePage(
  stage: string,
  made: MistakeRecord | undefined,
  hasLayer: boolean,
  make: (mistake: string) => void,
): Widgets {
  const lessons = Object.entries(LESSONS).filter(([, lesson]) => lesson.stage === stage);
  return [
    lessons.map(([name, { title }]) => {
      const isSilent = name in SILENT_MISTAKES;
      const canBeMade = isSilent || hasLayer;
      return row({
        label: title,
        id: `mistake ${name}`,
        detail: isSilent ? 'only draws wrongly' : 'the layer reports it',
        tone: canBeMade ? 'accent' : 'faint',
        isChosen: name === made?.mistake,
        onPress: canBeMade ? () => make(name) : undefined,
      });
    }),
    !hasLayer &&
      text(
        `Some need the validation layer:\n${installAdvice([LAYER]).join('\n')}`,
        'caution',
        'small',
      ),
    made?.name === stage ? outcome(made) : [gap(6), hint('Click one to make it, for real.')],
  ];
}
