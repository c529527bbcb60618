import { Command } from 'commander';
import { UnavailableError, UsageError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import { wrapText } from '../core/text.ts';
import type { OpenOptions } from '../formats/format.ts';
import { openScene } from '../formats/open.ts';
import { withVulkan, type DeviceOptions } from '../headless/session.ts';
import { describedLines } from '../native/describe-call.ts';
import { Display } from '../native/window.ts';
import { loaderFor } from '../project/loader.ts';
import { MISTAKES } from '../stepper/mistakes.ts';
import { indexOfStage, sourceOf, STAGES } from '../stepper/stages.ts';
import { SPECIMEN, Stepper, TRIANGLE, type StageRecord } from '../stepper/stepper.ts';
import { examples, printJson, printLines } from './output.ts';
import { flagFor, oneOf } from './picture-flags.ts';

interface Flags extends DeviceOptions, OpenOptions {
  readonly json?: boolean;
  readonly text?: boolean;
  readonly until?: string;
  readonly break?: string;
}

function displayIfAny(scope: Scope): Display | undefined {
  try {
    return new Display(scope);
  } catch (error) {
    if (error instanceof UnavailableError) return undefined;
    throw error;
  }
}

async function runStages(file: string, flags: Flags): Promise<StageRecord[]> {
  const scene = file === TRIANGLE ? undefined : (await openScene(file, {}, flags)).scene;
  return withVulkan(flags, async (scope, device) => {
    const request = { ...device, ...SPECIMEN, display: displayIfAny(scope) };
    const stepper = new Stepper(scope, request, scene && { scene, loader: loaderFor(scene) });
    const broken = flags.break && (await stepper.makeMistake(flags.break));
    await stepper.goTo(flags.until ? indexOfStage(flags.until) + 1 : STAGES.length);
    return stepper.records.map((each) =>
      broken && broken.name === each.name ? { ...broken, facts: each.facts } : each,
    );
  });
}

const paragraph = (text: string, indent = '  '): string[] =>
  wrapText(text, 96 - indent.length, ({ length }) => length).map((line) => indent + line);

function linesFor({ name, skipped, calls, facts, messages }: StageRecord, index: number): string[] {
  const stage = STAGES[index];
  const heading = `${index + 1}. ${name}`;
  if (skipped) return [`${heading}: skipped, as there is no display`, ''];
  const mistake = messages && MISTAKES[name];
  return [
    heading,
    ...paragraph(stage.explanation),
    `  Source: ${sourceOf(stage)}. Vulkan Tutorial: ${stage.chapter}.`,
    '',
    ...Object.entries(facts)
      .flatMap(([fact, value]) =>
        describedLines(fact, typeof value === 'object' ? [...value] : value),
      )
      .map((line) => `  ${line}`),
    '',
    ...calls.flatMap(({ name, args, result, ms }) => [
      `  ${name}${result ? ` -> ${result}` : ''} (${ms} ms)`,
      ...Object.entries(args)
        .flatMap(([argument, value]) => describedLines(argument, value))
        .map((line) => `      ${line}`),
    ]),
    ...(mistake ? ['', `  The mistake: ${mistake.title}`, ...paragraph(mistake.explanation)] : []),
    ...(messages ?? []).flatMap(({ vuid, text }) => ['', `  ${vuid}`, ...paragraph(text, '    ')]),
    ...(mistake && messages.length === 0 ? ['', '  This version of the layer said nothing.'] : []),
    ...(mistake ? ['', ...paragraph(`The fix: ${mistake.fix}`)] : []),
    '',
  ];
}

const NAMES = STAGES.map(({ name }) => name);

export const command: Command = new Command('stages')
  .description("step through Vulkan's set-up, in a window or as text")
  .argument('[file]', "a scene to show in the triangle's place", TRIANGLE)
  .option('--text', 'print each stage and its calls')
  .option('--json', 'print the same as JSON')
  .addOption(flagFor('columns'))
  .addOption(oneOf('--until <stage>', 'stop after this stage', NAMES))
  .addOption(
    oneOf(
      '--break <stage>',
      "make this stage's classic mistake, and show the layer's message",
      NAMES,
    ),
  )
  .addHelpText(
    'after',
    examples(
      'vitrail stages',
      'vitrail stages --text --until device',
      'vitrail stages --json --break texture',
    ),
  )
  .action(async (file: string) => {
    const flags = command.optsWithGlobals<Flags>();
    if (flags.until && flags.break && indexOfStage(flags.break) > indexOfStage(flags.until)) {
      throw new UsageError(`--break ${flags.break} comes after --until ${flags.until}`);
    }
    if (flags.json) printJson(await runStages(file, flags));
    else if (flags.text) printLines((await runStages(file, flags)).flatMap(linesFor));
    else {
      const { openWindow } = await import('../viewer/open-window.ts');
      await openWindow({
        ...flags,
        files: [file],
        tab: 'Stages',
        stage: flags.until,
        mistake: flags.break,
      });
    }
  });
