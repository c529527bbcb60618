import { Command, Option } from 'commander';
import * as values from '../core/values.ts';
import type { Cut } from '../core/view.ts';
import type { ConvertOptions } from '../formats/convert/convert.ts';
import { DECIMATION } from '../formats/convert/decimation.ts';
import { PROGRAMS } from '../formats/convert/edits.ts';
import { OUTPUT_ENDINGS } from '../formats/convert/targets.ts';
import { SOG_VERSIONS, SPZ_VERSIONS } from '../formats/writer.ts';
import { convertFiles } from '../project/convert-files.ts';
import { positionAt } from '../scene/sequence.ts';
import { examples, tell, withProgress } from './output.ts';
import { flagFor, oneOf } from './picture-flags.ts';
import { parserOf } from './values.ts';

interface Flags extends Omit<ConvertOptions, 'cut'>, Cut {
  readonly time?: number;
  readonly fps?: number;
}

const versionIn = (versions: readonly number[]) => parserOf(values.numberAmong(versions));

export const command = new Command('convert')
  .description('clean, turn, join and rewrite splats or points; needs no Vulkan')
  .usage('[options] <in...> <out>')
  .argument('<in>', 'splats, a point cloud, a sequence or a project; several are joined')
  .argument('<out...>', `the last name, which ends in ${OUTPUT_ENDINGS.join(', ')} or .vitrail`)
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
  .addOption(flagFor('find'))
  .addOption(flagFor('acceptChanged'))
  .addOption(flagFor('skipMissing'))
  .optionsGroup("Edits, in this order and in the first input's coordinates:")
  .option('--remove-floaters', 'drop strays and small clumps that hang apart from the rest')
  .addOption(flagFor('crop'))
  .addOption(flagFor('minOpacity'))
  .addOption(flagFor('maxSize'))
  .addOption(flagFor('shDegree', 'the highest band of harmonics to keep'))
  .option('--decimate <n|n%>', 'merge splats down to at most so many', parserOf(DECIMATION))
  .option('--scale <factor>', 'resize about zero', parserOf(values.positive))
  .option('--rotate <x,y,z>', 'degrees about X, then Y, then Z', parserOf(values.point))
  .option('--translate <x,y,z>', 'move', parserOf(values.point))
  .optionsGroup('Writing:')
  .option('--overwrite', 'replace <out> if it exists')
  .addOption(
    oneOf('--for <program>', 'a PLY with Z up: of all 62 properties, or with no padding', PROGRAMS),
  )
  .option('--spz-version <n>', '2 suits older readers (default: 3)', versionIn(SPZ_VERSIONS))
  .option('--sog-version <n>', '2 suits older readers (default: 3)', versionIn(SOG_VERSIONS))
  .optionsGroup('Options:')
  .addHelpText(
    'after',
    examples(
      'vitrail convert scan.ply scan.spz',
      'vitrail convert scan.ply web.sog --decimate 25%',
      'vitrail convert town.ply town/lod-meta.json',
      'vitrail convert scan.ply statue.ply --crop -1,-2,-1,1,0.1,1 --for blender',
      'vitrail convert room.ply chair.spz both.ply --remove-floaters',
      'vitrail convert garden.vitrail garden.ply --for blender-lean',
      'vitrail convert params.npz jump.ply --time 2.5',
    ),
  )
  .action(async (first: string, others: string[], flags: Flags) => {
    const [inputs, output] = [[first, ...others.slice(0, -1)], others.at(-1)!];
    const { crop, minOpacity, maxSize, time, fps } = flags;
    const frame = time === undefined ? flags.frame : positionAt(time, fps);
    const edits = { ...flags, frame, cut: { crop, minOpacity, maxSize } };
    for (const note of await withProgress((job) => convertFiles(inputs, output, edits, job)))
      tell(note);
  });
