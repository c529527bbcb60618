import { Command, Option } from 'commander';
import type { Cut } from '../core/view.ts';
import { convert, type ConvertOptions } from '../formats/convert/convert.ts';
import { OUTPUT_ENDINGS } from '../formats/convert/targets.ts';
import { SPZ_VERSIONS } from '../formats/writer.ts';
import { positionAt } from '../scene/sequence.ts';
import { MOST_DEGREE } from '../scene/splats.ts';
import { examples, tell, withProgress } from './output.ts';
import { addCutFlags, columnsFlag, oneOf } from './picture-flags.ts';
import * as values from './values.ts';

interface Flags extends Omit<ConvertOptions, 'cut'>, Cut {
  readonly time?: number;
  readonly fps?: number;
}

const spzVersion = values.numberWhere(SPZ_VERSIONS.join(' or '), (value) =>
  SPZ_VERSIONS.some((version) => version === value),
);

export const command = new Command('convert')
  .description('crop, turn and rewrite splats or points; needs no Vulkan')
  .argument('<in>', 'splats, a point cloud or a sequence')
  .argument('<out>', `a name that ends in ${OUTPUT_ENDINGS.join(', ')}`)
  .optionsGroup('Reading:')
  .option('--lod <level>', 'of a lod-meta.json (default: 0, the finest)', values.wholeNumber(0, 99))
  .addOption(
    new Option('--frame <n>', 'of a sequence (default: 0, the first)')
      .argParser(values.notNegative)
      .conflicts('time'),
  )
  .option('--time <seconds>', 'the moment of a sequence', values.notNegative)
  .option('--fps <n>', 'the rate of that sequence (default: 20)', values.positive)
  .option('--hide-background', 'keep only the foreground of a params.npz')
  .addOption(columnsFlag())
  .optionsGroup("Edits, in this order and in the input's coordinates:");

addCutFlags(command)
  .option(
    '--sh-degree <n>',
    'the highest band of harmonics to keep',
    values.wholeNumber(0, MOST_DEGREE),
  )
  .option('--scale <factor>', 'resize about zero', values.positive)
  .option('--rotate <x,y,z>', 'degrees about X, then Y, then Z', values.point)
  .option('--translate <x,y,z>', 'move', values.point)
  .optionsGroup('Writing:')
  .option('--overwrite', 'replace <out> if it exists')
  .addOption(oneOf('--for <program>', 'the 62-property PLY, with Z up', ['blender']))
  .option('--spz-version <n>', '2 suits older readers (default: 3)', spzVersion)
  .optionsGroup('Options:')
  .addHelpText(
    'after',
    examples(
      'vitrail convert scan.ply scan.spz',
      'vitrail convert scan.ply statue.ply --crop -1,-2,-1,1,0.1,1 --for blender',
      'vitrail convert params.npz jump.ply --time 2.5',
    ),
  )
  .action(async (input: string, output: string, flags: Flags) => {
    const { crop, minOpacity, maxSize, time, fps } = flags;
    const frame = time === undefined ? flags.frame : positionAt(time, fps);
    const edits = { ...flags, frame, cut: { crop, minOpacity, maxSize } };
    for (const note of await withProgress((job) => convert(input, output, edits, job))) tell(note);
  });
