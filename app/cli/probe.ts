import { Command } from 'commander';
import { pixelAt } from '../core/difference.ts';
import { blame } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import { counted } from '../core/text.ts';
import { openTogether } from '../formats/open-together.ts';
import { drawPicture } from '../headless/picture.ts';
import type { Contribution } from '../reference/contribution.ts';
import { explainPixel, wordDifference } from '../project/reference.ts';
import { wordContribution, wordSamples } from '../reference/wording.ts';
import { composeShot } from '../project/shot.ts';
import { examples, printJson, printLines, printTable, tell, withProgress } from './output.ts';
import { addPictureFlags, FILES, stillOptionsOf } from './picture-flags.ts';
import { expected } from './values.ts';

type Pixel = readonly [x: number, y: number];

interface Flags {
  readonly pixel: Pixel;
  readonly json?: boolean;
}

function pixelValue(text: string): Pixel {
  const [, x, y] = /^(\d+),(\d+)$/.exec(text) ?? expected('a column and a row, such as 640,360');
  return [Number(x), Number(y)];
}

function printContributions(contributions: readonly Contribution[]): void {
  const { length } = contributions;
  const heading = length
    ? `${counted(length, 'contribution')}, front to back`
    : 'Nothing covers it: it shows the background.';
  printLines(['', heading]);
  for (const { title, rows } of contributions.map(wordContribution)) {
    printLines(['', title]);
    printTable(rows.map(([name, value]) => [`  ${name}`, value]));
  }
}

export const command = new Command('probe')
  .description("explain one pixel: the GPU's value, the reference's, and what made it")
  .argument('<file...>', FILES)
  .requiredOption('--pixel <x,y>', 'counted from the top left, which is 0,0', pixelValue)
  .option('--json', 'print JSON')
  .addHelpText(
    'after',
    examples(
      'vitrail probe demo:triangle --pixel 640,360',
      'vitrail probe level.tmx --pixel 40,25 --json',
    ),
  );

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  const [x, y] = flags.pixel;
  const options = stillOptionsOf(command);
  const { messages, size, gpu, reference, difference, samples, contributions } = await withProgress(
    async (job) => {
      const opened = await openTogether(files, job, options);
      const scene = await opened.sceneAt(options, job);
      return blame(opened.path, async () => {
        const shot = composeShot(opened.scene, options);
        const { colour, samples, contributions } = explainPixel(scene, shot.size, shot.view, x, y);
        const gpu = pixelAt(await drawPicture(scene, shot, { ...options, job }), x, y);
        const difference = wordDifference(gpu, colour, scene, shot.view);
        return {
          messages: opened.messages,
          size: shot.size,
          gpu,
          reference: colour,
          difference,
          samples,
          contributions,
        };
      });
    },
  );
  for (const message of messages) tell(message);
  if (flags.json) return printJson({ gpu, reference, samples, contributions });

  printTable([
    ['Pixel', `${x},${y} of ${sizeText(size)}`],
    ['GPU', gpu.join(', ')],
    ['Reference', reference.join(', ')],
    ['Difference', difference],
    ...wordSamples(samples),
  ]);
  printContributions(contributions);
});
