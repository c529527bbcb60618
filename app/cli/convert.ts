import { Command, Option } from 'commander';
import * as values from '../core/values.ts';
import type { Cut } from '../core/view.ts';
import { convert, type ConvertOptions } from '../formats/convert/convert.ts';
import { OUTPUT_ENDINGS } from '../formats/convert/targets.ts';
import { SPZ_VERSIONS } from '../formats/writer.ts';
import { positionAt } from '../scene/sequence.ts';
import { examples, tell, withProgress } from './output.ts';
import { flagFor, oneOf } from './picture-flags.ts';
import { parserOf } from './values.ts';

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
  .addOption(flagFor('lod'))
  .addOption(
    new Option('--frame <n>', 'of a sequence (default: 0, the first)')
      .argParser(parserOf(values.notNegative))
      .conflicts('time'),
  )
  .addOption(flagFor('seconds', 'the moment of a sequence'))
  .addOption(flagFor('fps'))
  .addOption(flagFor('hideBackground'))
  .addOption(flagFor('columns'))
  .optionsGroup("Edits, in this order and in the input's coordinates:")
  .addOption(flagFor('crop'))
  .addOption(flagFor('minOpacity'))
  .addOption(flagFor('maxSize'))
  .addOption(flagFor('shDegree', 'the highest band of harmonics to keep'))
  .option('--scale <factor>', 'resize about zero', parserOf(values.positive))
  .option('--rotate <x,y,z>', 'degrees about X, then Y, then Z', parserOf(values.point))
  .option('--translate <x,y,z>', 'move', parserOf(values.point))
  .optionsGroup('Writing:')
  .option('--overwrite', 'replace <out> if it exists')
  .addOption(oneOf('--for <program>', 'the 62-property PLY, with Z up', ['blender']))
  .option('--spz-version <n>', '2 suits older readers (default: 3)', parserOf(spzVersion))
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
