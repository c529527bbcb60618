import { join } from 'node:path';
import { Command } from 'commander';
import { blame, Exit, Failure, UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { MOST_VIEWS } from '../gpu/target.ts';
import * as values from '../core/values.ts';
import { openTogether } from '../formats/open-together.ts';
import { writePng } from '../formats/png.ts';
import { checkLayers, type LayerCheck, type LayerOptions } from '../headless/layer-check.ts';
import {
  COMPARE_MODES,
  comparesWithItself,
  PASS_MODES,
  type PassMode,
} from '../render/layers/comparison.ts';
import { disparityFacts, sizeForAngles, type EyeAngles } from '../scene/eyes.ts';
import { composeShot, DEFAULT_SIZE } from '../project/shot.ts';
import { checkFolderName, prepareFolder } from './output-folder.ts';
import { kindOf } from '../project/kinds/kinds.ts';
import { mainPartOf } from '../scene/group.ts';
import { examples, printJson, printTable, tell, withProgress } from './output.ts';
import { addPictureFlags, FILES, oneOf, pictureOptionsOf } from './picture-flags.ts';
import { expected, numbers, parserOf, pixel } from './values.ts';

interface Flags extends LayerOptions {
  readonly mode: PassMode;
  readonly eyeFov?: EyeAngles[];
  readonly eyeSize?: Size;
  readonly output?: string;
  readonly overwrite?: boolean;
  readonly json?: boolean;
  readonly frames: number;
  readonly maxDifference?: number;
  readonly pixel?: [number, number];
}

function eyeAngles(text: string, earlier: EyeAngles[] = []): EyeAngles[] {
  const [left, right, up, down] = numbers(text, 'left,right,up,down');
  const isOpen =
    left + right > 0 &&
    up + down > 0 &&
    [left, right, up, down].every((angle) => Math.abs(angle) < 90);
  return isOpen
    ? [...earlier, [left, right, up, down]]
    : expected('degrees outwards from the axis, each below 90');
}

const cant = parserOf(
  values.numberWhere('degrees between -90 and 90', (value) => Math.abs(value) < 90),
);

function report(
  { rig, sight, timings = [], maxDifference, disparity }: LayerCheck,
  { mode, json, pixel }: Flags,
): void {
  const byMode = (figure: 'median' | 'p99') =>
    Object.fromEntries(timings.map(({ frameMs }, i) => [PASS_MODES[i], frameMs[figure]]));
  const { views, ipd } = rig;
  const eyes = sight.view.cameras.map((each, view) =>
    each.kind === 'flat' ? [(view - (views - 1) / 2) * ipd, 0, 0] : each.eye,
  );
  if (json) {
    const pointed = pixel && { disparity: disparity ?? null };
    return printJson({
      views,
      mode,
      ipd,
      eyes,
      ms: byMode('median'),
      p99Ms: byMode('p99'),
      maxDifference,
      ...pointed,
    });
  }
  printTable([
    ['Views', `${views}, ${ipd} apart`],
    ...timings.map(
      ({ frameMs }, i) =>
        [
          PASS_MODES[i].replace('m', 'M'),
          `${frameMs.median} ms median, ${frameMs.p99} ms at the 99th percentile`,
        ] as const,
    ),
    ['Largest difference', `${maxDifference} of 255`],
    ...(pixel ? disparityFacts(disparity) : []),
  ]);
}

export const command = new Command('layers')
  .description('compare VR-style multiview layers, in a window or as PNGs')
  .argument('<file...>', FILES)
  .option('-o, --output <folder>', 'write layer-0.png, ... and compare.png, with no window')
  .option('--overwrite', 'delete the layers that an earlier run with more views left there')
  .option('--json', 'print times and the largest difference, with no window')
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
  .optionsGroup('Eyes:')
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
    '--eye-fov <left,right,up,down>',
    "degrees; the left eye's, or once for each eye",
    eyeAngles,
  )
  .option(
    '--eye-size <WxH>',
    'of each layer, in a window too (default: --size)',
    parserOf(values.size),
  )
  .option('--cant <degrees>', 'turn the outer eyes outwards', cant)
  .optionsGroup('Comparison:')
  .addOption(oneOf('--mode <mode>', 'how the layers are drawn', PASS_MODES).default('multiview'))
  .addOption(
    oneOf('--compare <mode>', 'what compare.png shows (default: side-by-side)', COMPARE_MODES),
  )
  .option('--pair <a,b>', 'the layers to compare (default: 0,1)', pixel)
  .option('--across-modes', "compare the pair's first layer in multiview and in multipass")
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
      'vitrail layers scan.ply --size 1832x1920 --eye-fov 52,42,48,50 --json --max-difference 1',
    ),
  );

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  const layerOptions = { ...flags, passMode: flags.mode, angles: flags.eyeFov };
  const options = pictureOptionsOf(command);
  const { output, maxDifference: most } = flags;
  const reports = flags.json || most !== undefined || flags.pixel !== undefined;
  if (output === undefined && !reports) {
    const { openWindow } = await import('../viewer/open-window.ts');
    return openWindow({ ...options, files, tab: 'Layers', layers: layerOptions });
  }

  if (output !== undefined) await checkFolderName(output);
  const usualSize = flags.eyeFov ? sizeForAngles(flags.eyeFov[0], DEFAULT_SIZE) : DEFAULT_SIZE;
  const { opened, check } = await withProgress(async (job) => {
    const opened = await openTogether(files, job, options);
    const scene = await opened.sceneAt(options, job);
    if (kindOf(mainPartOf(scene)).flat && (flags.eyeFov ?? flags.convergence ?? flags.cant))
      throw new UsageError(
        `${opened.path}: a map has no lens, so --eye-fov, --convergence and --cant do not apply`,
      );
    const check = await blame(opened.path, () => {
      const shot = composeShot(opened.scene, {
        ...options,
        size: flags.eyeSize ?? options.size ?? (options.region ? undefined : usualSize),
      });
      return checkLayers(scene, shot, {
        ...options,
        ...layerOptions,
        job,
        frames: reports ? flags.frames : undefined,
      });
    });
    return { opened, check };
  });
  if (output !== undefined) {
    const names = [...check.layers.map((_, i) => `layer-${i}.png`), 'compare.png'];
    const series = { pattern: /^layer-\d+\.png$/, names };
    (await prepareFolder(output, series, opened.inputs, flags.overwrite)).forEach(tell);
    await Promise.all(
      [...check.layers, check.compared].map((each, i) => writePng(join(output, names[i]), each)),
    );
  }
  for (const message of opened.messages) tell(message);
  if (flags.compare && comparesWithItself(check.comparison))
    tell('a layer is being compared with itself');
  if (reports) report(check, flags);
  if (most !== undefined && (check.maxDifference ?? 0) > most) {
    throw new Failure(
      Exit.different,
      `${opened.path}: multiview and multipass differ by ${check.maxDifference}, past ${most}`,
    );
  }
});
