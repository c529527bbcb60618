import { Command } from 'commander';
import { blame } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import { grouped } from '../core/text.ts';
import { openTogether } from '../formats/open-together.ts';
import { Benchmark, rounded } from '../headless/benchmark.ts';
import { withRenderer } from '../headless/picture.ts';
import { countOf } from '../project/kinds/kinds.ts';
import { composeShot, DEFAULT_SIZE } from '../project/shot.ts';
import { examples, printJson, printTable } from './output.ts';
import { addPictureFlags, FILES, pictureOptionsOf } from './picture-flags.ts';
import { parserOf } from './values.ts';
import { wholeNumber } from '../core/values.ts';

export const command = new Command('bench')
  .description('time frames of a moving camera, with no window')
  .argument('<file...>', FILES)
  .option('--frames <n>', 'how many to time', parserOf(wholeNumber(1, 100_000)), 30)
  .option('--json', 'print JSON')
  .addHelpText(
    'after',
    examples(
      'vitrail bench scan.ply',
      'vitrail bench scan.ply --splat-path blend --frames 10 --json',
    ),
  );

addPictureFlags(command).action(
  async (files: string[], flags: { frames: number; json?: boolean }) => {
    const options = { size: DEFAULT_SIZE, ...pictureOptionsOf(command) };
    const start = performance.now();
    const opened = await openTogether(files, {}, options);
    const scene = await opened.sceneAt(options);
    const result = await blame(opened.path, () => {
      const shot = composeShot(scene, options);
      return withRenderer(scene, shot, options, (renderer) => {
        const loadMs = rounded(performance.now() - start);
        const [timings] = new Benchmark(shot, [(view) => renderer.render(view)]).run(flags.frames);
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
    printTable([
      ['Device', result.device],
      ['Scene', `${grouped(result.count)} at ${result.size}`],
      ['Load', `${result.loadMs} ms`],
      ['Frame', `${median} ms median, ${p95} ms at the 95th percentile`],
      ...Object.entries(result.passes).map(([name, ms]) => [`  ${name}`, `${ms} ms`] as const),
      ['Peak memory', `${result.peakRssMb} MB`],
    ]);
  },
);
