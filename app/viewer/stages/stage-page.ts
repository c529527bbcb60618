// What one stage is for, and what it did on this machine.
import { counted } from '../../core/text.ts';
import { sourceText } from '../../inspector/sources.ts';
import { sourceOf, STAGES } from '../../stepper/stages.ts';
import type { StageRecord } from '../../stepper/stepper.ts';
import { facts, fold, gap, hint, text, type Widgets } from '../../ui/widgets.ts';
import { callList, withoutNaming } from './call-list.ts';
import { sourceFold } from './source-view.ts';

export function callsSection(index: number, record: StageRecord): Widgets {
  const stage = STAGES[index];
  const count = withoutNaming(record.calls).length;
  const rows = Object.entries(record.facts).map(
    ([name, value]) =>
      [name, typeof value === 'object' ? value.join('\n') || 'none' : String(value)] as const,
  );
  return [
    text(stage.explanation),
    facts([['Vulkan Tutorial', stage.chapter]]),
    fold('On this machine', true, () => [facts(rows)]),
    fold(`${stage.name === 'present' ? 'One frame:' : 'Its'} ${counted(count, 'call')}`, true, () =>
      callList(record.calls, stage.name),
    ),
  ];
}

export const sourceSection = (index: number): Widgets =>
  [sourceOf(STAGES[index]), ...(STAGES[index].alsoRead ?? [])].map((path, place) =>
    sourceFold({ path, text: sourceText(path) }, place === 0),
  );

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
