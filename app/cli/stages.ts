import { extname } from 'node:path';
import { Command, Option } from 'commander';
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import { wrapText } from '../core/text.ts';
import type { OpenOptions } from '../formats/format.ts';
import { openScene } from '../formats/open.ts';
import { writePng } from '../formats/png.ts';
import { withVulkan, type DeviceOptions } from '../headless/session.ts';
import type { RecordedCall } from '../inspector/tracer.ts';
import { describedLines } from '../native/describe-call.ts';
import { displayIfAny } from '../native/window.ts';
import { loaderFor } from '../project/loader.ts';
import type { Choices } from '../stages/stage.ts';
import type { Comparison } from '../stepper/comparison.ts';
import { exportProgram } from '../stepper/export.ts';
import { compileShaders, provideShaders, readShaders } from '../stepper/shader-files.ts';
import { LESSONS, SILENT_MISTAKES } from '../stepper/silent-mistakes.ts';
import { indexOfStage, sourceOf, STAGES } from '../stepper/stages.ts';
import {
  SPECIMEN,
  Stepper,
  TRIANGLE,
  type MistakeRecord,
  type StageRecord,
} from '../stepper/stepper.ts';
import { examples, printJson, printLines } from './output.ts';
import { flagFor, oneOf } from './picture-flags.ts';
import { addChoiceFlags, choicesOf } from './stage-choices.ts';

interface Flags extends DeviceOptions, OpenOptions {
  readonly json?: boolean;
  readonly text?: boolean;
  readonly until?: string;
  readonly break?: string;
  readonly output?: string;
  readonly shaders?: string;
  readonly export?: string;
}

type Printed = StageRecord & Partial<Omit<MistakeRecord, 'pictures'>>;

async function runStages(file: string, flags: Flags, choices: Choices) {
  const scene = file === TRIANGLE ? undefined : (await openScene(file, {}, flags)).scene;
  const shaderCode = flags.shaders ? compileShaders(await readShaders(flags.shaders)) : undefined;
  return withVulkan(flags, async (scope, device) => {
    const request = { ...device, ...SPECIMEN, choices, shaderCode, display: displayIfAny(scope) };
    const stepper = new Stepper(scope, request, scene && { scene, loader: loaderFor(scene) });
    const { pictures, ...broken }: Partial<MistakeRecord> = flags.break
      ? await stepper.makeMistake(flags.break)
      : {};
    await stepper.goTo(flags.until ? indexOfStage(flags.until) + 1 : STAGES.length);
    const records = stepper.records.map((each): Printed =>
      broken.name === each.name ? { ...each, ...broken } : each,
    );
    return { records, pictures };
  });
}

function sideBySide({ wrong, right }: Comparison): Bitmap {
  const { width, height } = wrong;
  const pixels = new Uint8Array(8 * width * height);
  for (let half = 0; half < 2 * height; half++) {
    const start = 4 * width * (half >> 1);
    pixels.set(
      (half % 2 ? right : wrong).pixels.subarray(start, start + 4 * width),
      4 * width * half,
    );
  }
  return { width: 2 * width, height, pixels };
}

const paragraph = (text: string, indent = '  '): string[] =>
  wrapText(text, 96 - indent.length, ({ length }) => length).map((line) => indent + line);

/** A device's limits, or its extensions, run to hundreds. */
const MOST_OUTPUT_LINES = 16;

function callLines({ name, args, summary, result, output, ms }: RecordedCall): string[] {
  const answer = output === undefined ? [] : describedLines('output', output);
  const more = answer.splice(MOST_OUTPUT_LINES).length;
  const lines = [
    ...Object.entries(args).flatMap(([argument, value]) => describedLines(argument, value)),
    ...answer,
    ...(more ? [`  and ${more} more lines, which --json has`] : []),
  ];
  return [
    `  ${name}${result ? ` -> ${result}` : ''} (${ms} ms)${summary && `  ${summary}`}`,
    ...lines.map((line) => `      ${line}`),
  ];
}

function mistakeLines({ mistake, messages }: Printed): string[] {
  if (!mistake) return [];
  const { title, explanation, fix } = LESSONS[mistake];
  const silence =
    mistake in SILENT_MISTAKES
      ? 'The layer said nothing, since no rule was broken. -o OUT.png draws wrong beside right.'
      : 'This version of the layer said nothing.';
  return [
    '',
    `  The mistake: ${title}`,
    ...paragraph(explanation),
    ...(messages ?? []).flatMap(({ vuid, text }) => ['', `  ${vuid}`, ...paragraph(text, '    ')]),
    ...(messages?.length === 0 ? ['', `  ${silence}`] : []),
    '',
    ...paragraph(`The fix: ${fix}`),
  ];
}

function linesFor(record: Printed, index: number): string[] {
  const stage = STAGES[index];
  const heading = `${index + 1}. ${record.name}`;
  if (record.skipped) return [`${heading}: skipped, as there is no display`, ''];
  return [
    heading,
    ...paragraph(stage.explanation),
    `  Source: ${sourceOf(stage)}. Vulkan Tutorial: ${stage.chapter}.`,
    '',
    ...Object.entries(record.facts)
      .flatMap(([fact, value]) =>
        describedLines(fact, typeof value === 'object' ? [...value] : value),
      )
      .map((line) => `  ${line}`),
    '',
    ...record.calls.flatMap(callLines),
    ...mistakeLines(record),
    '',
  ];
}

function checkFlags(file: string, { until, break: mistake, output, ...flags }: Flags): void {
  if (until && mistake && indexOfStage(LESSONS[mistake].stage) > indexOfStage(until))
    throw new UsageError(`--break ${mistake} comes after --until ${until}`);
  if (output !== undefined && !(mistake && mistake in SILENT_MISTAKES))
    throw new UsageError(`-o needs --break with one of ${Object.keys(SILENT_MISTAKES).join(', ')}`);
  if (output !== undefined && extname(output).toLowerCase() !== '.png')
    throw new UsageError(`${output}: pictures are written as PNG, so the name must end in .png`);
  if (flags.export === '' || flags.shaders === '') throw new UsageError('a folder needs a name');
  if (file !== TRIANGLE && (flags.export ?? flags.shaders))
    throw new UsageError(
      `--export and --shaders are for the stages' own triangle, not for ${file}`,
    );
}

async function exportTo(folder: string, { shaders }: Flags, choices: Choices): Promise<void> {
  const names = await exportProgram(
    folder,
    choices,
    shaders ? await readShaders(shaders) : undefined,
  );
  printLines([
    `Wrote ${names.join(', ')} in ${folder}.`,
    'There, run "npm install" and then "npm start".',
  ]);
}

export const command: Command = new Command('stages')
  .description("step through Vulkan's set-up, in a window or as text")
  .argument('[file]', "a scene to show in the triangle's place", TRIANGLE)
  .option('--text', 'print each stage and its calls')
  .option('--json', 'print the same as JSON')
  .addOption(flagFor('columns'))
  .addOption(
    oneOf(
      '--until <stage>',
      'stop after this stage',
      STAGES.map(({ name }) => name),
    ),
  )
  .addOption(
    oneOf(
      '--break <mistake>',
      "make a stage's classic mistake, or a named one",
      Object.keys(LESSONS),
    ),
  )
  .option(
    '-o, --output <path>',
    'for a mistake that the layer does not report: a PNG of wrong beside right',
  )
  .option('--shaders <folder>', "the triangle's shaders, to edit; those that it lacks are written")
  .addOption(
    new Option(
      '--export <folder>',
      'write the stages, with these choices, as a program of your own',
    ).conflicts(['text', 'json', 'until', 'break', 'output']),
  )
  .addHelpText(
    'after',
    examples(
      'vitrail stages',
      'vitrail stages --text --until device',
      'vitrail stages --json --break texture',
      'vitrail stages --break no-depth-test -o wrong-and-right.png',
      'vitrail stages --render-pass --export my-triangle',
    ),
  );

addChoiceFlags(command).action(async (file: string) => {
  const [flags, choices] = [command.optsWithGlobals<Flags>(), choicesOf(command)];
  checkFlags(file, flags);
  if (flags.shaders) await provideShaders(flags.shaders);
  if (flags.export) return exportTo(flags.export, flags, choices);
  if (!flags.json && !flags.text && !flags.output) {
    const { openWindow } = await import('../viewer/open-window.ts');
    const { until: stage, break: mistake, shaders, device, validate, columns } = flags;
    return openWindow({
      device,
      validate,
      columns,
      files: [file],
      tab: 'Stages',
      stage,
      mistake,
      shaders,
      choices,
    });
  }
  const { records, pictures } = await runStages(file, flags, choices);
  if (pictures && flags.output) await writePng(flags.output, sideBySide(pictures));
  if (flags.json) printJson(records);
  else if (flags.text) printLines(records.flatMap(linesFor));
});
