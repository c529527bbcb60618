import { Command } from 'commander';
import { blame, UsageError } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import { grouped } from '../core/text.ts';
import { openTogether } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { writePng } from '../formats/png.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { Benchmark, rounded, type Timings } from '../headless/benchmark.ts';
import { timeMoving } from '../headless/moving.ts';
import { withRenderer } from '../headless/picture.ts';
import { countOf } from '../project/kinds/kinds.ts';
import { composeShot, DEFAULT_SIZE, type Shot } from '../project/shot.ts';
import { STREAMS_ABOVE } from '../scene/stream.ts';
import { examples, printJson, printTable, tell } from './output.ts';
import { addPictureFlags, FILES, pictureOptionsOf } from './picture-flags.ts';
import { parserOf } from './values.ts';
import { wholeNumber } from '../core/values.ts';

export const command = new Command('bench')
  .description('time frames of a moving camera, with no window')
  .argument('<file...>', FILES)
  .option('--frames <n>', 'how many to time', parserOf(wholeNumber(1, 100_000)), 30)
  .option('--moving', 'time the drafts that the window draws while the camera turns')
  .option('-o, --output <png>', 'keep the last frame of --moving')
  .option('--json', 'print JSON')
  .addHelpText(
    'after',
    examples(
      'vitrail bench scan.ply',
      'vitrail bench scan.ply --moving -o draft.png',
      'vitrail bench scan.ply --splat-path blend --frames 10 --json',
    ),
  );

interface Flags {
  readonly frames: number;
  readonly moving?: boolean;
  readonly output?: string;
  readonly json?: boolean;
}

async function timeDrafts(renderer: Renderer, shot: Shot, flags: Flags, start: number) {
  const { firstPictureAt, preparedAt, lastPicture, draftSize, ...timings } = await timeMoving(
    renderer,
    shot,
    flags.frames,
  );
  if (flags.output) await writePng(flags.output, lastPicture());
  return {
    ...timings,
    draftSize: sizeText(draftSize),
    firstPictureMs: rounded(firstPictureAt - start),
    mergedMs: rounded(preparedAt - start),
  };
}

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  const { moving, output } = flags;
  if (output && !(moving && /\.png$/i.test(output)))
    throw new UsageError('-o keeps the last frame of --moving, as a .png');
  const options = { size: DEFAULT_SIZE, ...pictureOptionsOf(command), onNote: tell };
  const start = performance.now();
  const streamsAbove = files.length > 1 ? Infinity : STREAMS_ABOVE[moving ? 'moving' : 'still'];
  const opened = await openTogether(files, {}, { ...options, streamsAbove });
  if (output) await refuseToReplace(output, opened.inputs);
  const scene = await opened.sceneAt(options);
  const result = await blame(opened.path, () => {
    const shot = composeShot(scene, options);
    return withRenderer(scene, shot, options, async (renderer) => {
      const loadMs = rounded(performance.now() - start);
      const timings: Timings & Partial<Awaited<ReturnType<typeof timeDrafts>>> = moving
        ? await timeDrafts(renderer, shot, flags, start)
        : new Benchmark(shot, [(view) => renderer.render(view)]).run(flags.frames)[0];
      const peakRssMb = Math.round(process.resourceUsage().maxRSS / 1024);
      const device = renderer.gpu.facts.name;
      return {
        device,
        count: countOf(scene),
        size: sizeText(shot.size),
        loadMs,
        ...timings,
        peakRssMb,
      };
    });
  });

  if (flags.json) return printJson(result);
  const { median, p95 } = result.frameMs;
  const drafts: [string, string][] = [
    ['First picture', `${result.firstPictureMs} ms`],
    ['Merged', `${result.mergedMs} ms`],
    ['Drawn', `${grouped(result.drawn ?? 0)} at ${result.draftSize}`],
  ];
  printTable([
    ['Device', result.device],
    ['Scene', `${grouped(result.count)} at ${result.size}`],
    ['Load', `${result.loadMs} ms`],
    ...(moving ? drafts : []),
    ['Frame', `${median} ms median, ${p95} ms at the 95th percentile`],
    ...Object.entries(result.passes).map(([name, ms]) => [`  ${name}`, `${ms} ms`] as const),
    ['Peak memory', `${result.peakRssMb} MB`],
  ]);
});
