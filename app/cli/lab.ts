import { Command } from 'commander';
import { UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { wrapText } from '../core/text.ts';
import type { DeviceOptions } from '../headless/session.ts';
import { valuesFrom, whatItTakes, type Values } from '../labs/controls.ts';
import type { Lab } from '../labs/lab.ts';
import { findLab, LABS } from '../labs/labs.ts';
import { DEFAULT_SIZE } from '../project/shot.ts';
import { examples, printJson, printLines, printTable } from './output.ts';
import { parserOf, repeated } from './values.ts';
import { notNegative, size } from '../core/values.ts';

interface Flags extends DeviceOptions {
  readonly output?: string;
  readonly json?: boolean;
  readonly text?: boolean;
  readonly set?: string[];
  readonly size?: Size;
  readonly time?: number;
}

function listLabs({ json, output, set, text }: Flags): void {
  if (output !== undefined || set || text)
    throw new UsageError('name a lab; "vitrail lab" lists them');
  if (json) printJson(LABS.map(({ name, title, controls }) => ({ name, title, controls })));
  else printTable(LABS.map(({ name, lesson }) => [name, lesson]));
}

function printNumbers(lab: Lab, values: Values): void {
  const numbers = lab.numbers(values).map(({ label, value }) => [label, value] as const);
  printJson({ name: lab.name, values, numbers: Object.fromEntries(numbers) });
}

function printLesson(lab: Lab, values: Values): void {
  printLines([lab.title, '', ...wrapText(lab.explanation, 80, (text) => text.length), '']);
  printTable(lab.numbers(values).map(({ label, text }) => [label, text]));
  printLines(['', 'Controls, for --set:']);
  printTable(
    Object.entries(lab.controls).map(([name, control]) => [
      `  ${name}=${String(values[name])}`,
      `${control.label}: ${whatItTakes(control)}`,
    ]),
  );
}

async function writePicture(lab: Lab, values: Values, output: string, flags: Flags): Promise<void> {
  const { drawLab } = await import('../labs/draw-lab.ts');
  const { writePng } = await import('../formats/png.ts');
  const options = { ...flags, size: flags.size ?? DEFAULT_SIZE, seconds: flags.time };
  await writePng(output, await drawLab(lab, values, options));
}

export const command = new Command('lab')
  .description('open a lab, which shows the wrong way beside the right way, or list them')
  .argument('[name]', LABS.map(({ name }) => name).join(', '))
  .option('-o, --output <file.png>', 'draw it to a picture, with no window')
  .option('--json', 'print its numbers as JSON, with no window')
  .option('--text', 'print its explanation, numbers and controls, with no window')
  .option('--set <name=value>', 'change a control; may repeat', repeated)
  .option('--size <WxH>', 'in pixels (default: 1280x720)', parserOf(size))
  .option(
    '--time <seconds>',
    'the moment to draw of a lab that moves (default: 0)',
    parserOf(notNegative),
  )
  .addHelpText(
    'after',
    examples(
      'vitrail lab blending',
      'vitrail lab perspective --set rightW=4 -o wall.png',
      'vitrail lab precision --set km=1 --json',
    ),
  )
  .action(async (name: string | undefined) => {
    const flags = command.optsWithGlobals<Flags>();
    if (name === undefined) return listLabs(flags);
    const lab = findLab(name);
    const values = valuesFrom(lab.controls, flags.set ?? []);
    const { output, json, text } = flags;

    if (output !== undefined) await writePicture(lab, values, output, flags);
    if (json) printNumbers(lab, values);
    else if (text) printLesson(lab, values);
    if (output !== undefined || json || text) return;

    const { openWindow } = await import('../viewer/open-window.ts');
    const { device, validate } = flags;
    await openWindow({ lab: name, labValues: values, size: flags.size, device, validate });
  });
