import { Command, Option } from 'commander';
import { UsageError } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import * as values from '../core/values.ts';
import { areEyeImages, findEyeFrames, readEyes, SPLITS } from '../formats/eye-images.ts';
import { MOST_VIEWS } from '../gpu/target.ts';
import { opticsOf } from '../headless/layer-check.ts';
import {
  ALIGNMENTS,
  COMPARE_MODES,
  PASS_MODES,
  settleComparison,
  type PassMode,
} from '../render/layers/comparison.ts';
import * as angle from '../scene/eye-angles.ts';
import type { EyeAngles } from '../scene/eyes.ts';
import { HEADSET_NAMES, headsetNamed, HEADSETS } from '../scene/headsets.ts';
import type { Flags } from './layers/flags.ts';
import { checkScene } from './layers/scene.ts';
import { checkFolderName } from './output-folder.ts';
import { examples, printJson, printLines, printTable } from './output.ts';
import { addPictureFlags, FILES, oneOf, pictureOptionsOf } from './picture-flags.ts';
import { expected, parserOf, pixel } from './values.ts';

const [OF_SCENES, OF_IMAGES, OPTICS, COMPARISON] = [
  'For a scene:',
  'For images:',
  'Headset:',
  'Comparison:',
];

const limit = parserOf(values.notNegative);

const eyeAngles = (text: string, earlier: EyeAngles[] = []): EyeAngles[] => [
  ...earlier,
  parserOf(angle.frustum)(text),
];

const headset = (text: string): string =>
  text === 'list'
    ? text
    : (headsetNamed(text) ?? expected(`list, or one of ${HEADSET_NAMES.join(', ')}`));

function listHeadsets(asJson?: boolean): void {
  if (asJson) return printJson(HEADSET_NAMES.map((name) => ({ name, ...HEADSETS[name] })));
  printTable(
    HEADSET_NAMES.map((name) => {
      const { size, angles, cant } = HEADSETS[name];
      const fov = angles[0].map((each) => Number(each.toFixed(1))).join();
      return [name, `${sizeText(size)}, --eye-fov ${fov}${cant ? ` --cant ${cant}` : ''}`];
    }),
  );
  printLines(['', "From Richard Musil's HMD Geometry Database, https://risa2000.github.io/hmdgdb"]);
}

export const command = new Command('layers')
  .description("compare a scene's multiview layers, or check another program's eye images")
  .argument('[file...]', `${FILES}; or the left and right eye, as images or folders of them`)
  .option('-o, --output <folder>', 'write layer-0.png, ... and compare.png, with no window')
  .option('--overwrite', 'delete what an earlier run with more views or frames left there')
  .option('--json', 'print what was measured, with no window')
  .optionsGroup(OF_SCENES)
  .option(
    '--max-difference <n>',
    'exit 5 if multiview and multipass differ by more',
    parserOf(values.notNegative),
  )
  .option('--frames <n>', 'how many frames to time', parserOf(values.wholeNumber(1, 100_000)), 5)
  .option(
    '--pixel <x,y>',
    "report the depth and disparity at this pixel of the pair's first layer",
    pixel,
  )
  .option('--depth', 'with -o, also write depth-0.pfm, ...')
  .addOption(
    new Option(
      '--cameras <file>',
      'put the head at each camera: cameras.json, transforms.json or COLMAP',
    ).conflicts('turntable'),
  )
  .option(
    '--turntable <n>',
    'this many frames in one turn about the target',
    parserOf(values.wholeNumber(1, 1e6)),
  )
  .option(
    '--views <n>',
    'how many layers (default: 2)',
    parserOf(values.wholeNumber(1, MOST_VIEWS)),
  )
  .option(
    '--ipd <distance>',
    "between neighbours (default: 1/30 of the target's distance)",
    parserOf(values.notNegative),
  )
  .option(
    '--convergence <distance>',
    'where disparity is 0, by off-axis frusta',
    parserOf(values.positive),
  )
  .option(
    '--eye-size <WxH>',
    'of each layer, in a window too (default: --size)',
    parserOf(values.size),
  )
  .addOption(oneOf('--mode <mode>', 'how the layers are drawn', PASS_MODES).default('multiview'))
  .option('--across-modes', "compare the pair's first layer in multiview and in multipass")
  .optionsGroup(OF_IMAGES)
  .addOption(oneOf('--split <layout>', 'each image holds both eyes, the left one first', SPLITS))
  .option('--check', 'exit 5 on any fault')
  .option('--max-vertical <px>', 'exit 5 if one eye is higher by more', limit)
  .option('--max-roll <degrees>', 'exit 5 if one eye is turned by more', limit)
  .option('--max-scale <percent>', 'exit 5 if one eye is larger by more', limit)
  .option('--max-colour <percent>', 'exit 5 if brightness or colour differs by more', limit)
  .option('--max-disparity <px>', 'exit 5 if disparity spans more, from far to near', limit)
  .optionsGroup(OPTICS)
  .option('--headset <name>', 'its frusta, cant and size; "list" names them', headset)
  .option(
    '--eye-fov <left,right,up,down>',
    'degrees, or radians with "rad"; the left eye\'s, or once for each eye',
    eyeAngles,
  )
  .option('--cant <degrees>', 'turn the outer eyes outwards', parserOf(angle.cant))
  .optionsGroup(COMPARISON)
  .addOption(
    oneOf('--compare <mode>', 'what compare.png shows (default: side-by-side)', COMPARE_MODES),
  )
  .option('--pair <a,b>', 'the layers to compare (default: 0,1)', pixel)
  .addOption(
    oneOf(
      '--align <at>',
      'where overlaid eyes coincide (default: none, or infinity for a headset)',
      ALIGNMENTS,
    ),
  )
  .option(
    '--wipe <share>',
    'where the wipe divides the picture (default: 0.5)',
    parserOf(values.fraction),
  )
  .option(
    '--heat-scale <n>',
    'the difference that shows hottest',
    parserOf(values.wholeNumber(1, 255)),
  )
  .addHelpText(
    'after',
    examples(
      'vitrail layers scan.ply',
      'vitrail layers scan.ply --ipd 0.064 --compare anaglyph -o eyes',
      'vitrail layers scan.ply --headset quest-3 --json --max-difference 1',
      'vitrail layers left.png right.png --check -o found',
      'vitrail layers captures --split side-by-side --max-vertical 0.5',
    ),
  );

/** The flags that were typed, of the groups whose headings pass. */
const givenFlags = (passes: (heading: string) => boolean): Option[] =>
  command.options.filter(
    (option) =>
      passes(option.helpGroupHeading ?? '') &&
      command.getOptionValueSource(option.attributeName()) === 'cli',
  );

/** A limit that was passed over in silence would be a check that cannot fail. */
function refuse(flags: readonly Option[], why: string): void {
  if (flags.length > 0) throw new UsageError(`${flags[0].long} ${why}`);
}

async function runOnImages(paths: string[], flags: Flags): Promise<void> {
  const options = pictureOptionsOf(command);
  const ofImages = givenFlags((heading) => heading === OF_IMAGES).filter(
    ({ long }) => long !== '--split',
  );
  const isWindow = flags.output === undefined && !flags.json && ofImages.length === 0;
  const ofScenes = givenFlags((heading) => !['', OF_IMAGES, OPTICS, COMPARISON].includes(heading));
  refuse(
    ofScenes.filter(({ long }) => !isWindow || long !== '--size'),
    'is for a scene, and these are images',
  );
  settleComparison(flags, 2, 'none');
  if (flags.cant && !opticsOf(flags).angles)
    throw new UsageError('for images, --cant needs --eye-fov or --headset');
  const images = await findEyeFrames({ paths, split: flags.split });
  if (!isWindow) return (await import('./layers/images.ts')).checkImages(images, flags, options);
  // A script that names a bad file needs an exit status, not a window.
  await readEyes(images.frames[0], images.split);
  const { openWindow } = await import('../viewer/open-window.ts');
  return openWindow({ ...options, tab: 'Layers', layers: { ...flags, images } });
}

async function runOnScene(files: string[], flags: Flags): Promise<void> {
  const options = pictureOptionsOf(command);
  const { output, json, maxDifference, pixel } = flags;
  const reports = !!json || maxDifference !== undefined || pixel !== undefined;
  refuse(
    givenFlags((heading) => heading === OF_IMAGES),
    "is for images; write a scene's with -o, and check those",
  );
  if (flags.depth && output === undefined)
    throw new UsageError('--depth needs -o, for a folder to write to');
  if (output !== undefined || reports) return checkScene(files, flags, options, reports);
  if (flags.turntable) throw new UsageError('--turntable needs -o or --json');
  const { openWindow } = await import('../viewer/open-window.ts');
  return openWindow({ ...options, files, tab: 'Layers', layers: flags });
}

addPictureFlags(command).action(
  async (files: string[], typed: Flags & { mode: PassMode; eyeFov?: EyeAngles[] }) => {
    const flags = { ...typed, passMode: typed.mode, angles: typed.eyeFov, mode: undefined };
    if (command.getOptionValue('headset') === 'list') return listHeadsets(flags.json);
    if (files.length === 0) throw new UsageError("missing required argument 'file'");
    if (flags.output !== undefined) await checkFolderName(flags.output);
    return ((flags.split ?? files.some((file) => areEyeImages([file]))) ? runOnImages : runOnScene)(
      files,
      flags,
    );
  },
);
