import { extname, join } from 'node:path';
import { Command, Option } from 'commander';
import { blame, UsageError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { openTogether, type OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { writePng } from '../formats/png.ts';
import { drawPicture } from '../headless/picture.ts';
import { film, FILM_FPS, isFilmPath, requireFfmpeg } from '../headless/film.ts';
import {
  pathSeries,
  shareOf,
  storedShot,
  turntableSeries,
  withFrames,
  type Series,
} from '../headless/series.ts';
import { drawReference } from '../project/reference.ts';
import { animationOf } from '../project/kinds/kinds.ts';
import { DEFAULT_FPS, positionAt } from '../scene/sequence.ts';
import { composeShot, type Shot } from '../project/shot.ts';
import { checkFolderName, namesFilm, prepareFolder } from './output-folder.ts';
import { examples, tell, withProgress } from './output.ts';
import { addPictureFlags, FILES, stillOptionsOf, type PictureOptions } from './picture-flags.ts';
import { expected, parserOf } from './values.ts';
import { wholeNumber } from '../core/values.ts';

interface Flags {
  readonly output: string;
  readonly reference?: boolean;
  readonly cameras?: string;
  readonly turntable?: number;
  readonly path?: boolean;
  readonly frames?: readonly [first: number, end: number];
  readonly play?: boolean;
  readonly overwrite?: boolean;
}

function frameRange(text: string): Flags['frames'] {
  const [, first, end] = /^(\d*):(\d*)$/.exec(text) ?? expected('a range such as 0:50');
  const range = [Number(first), end ? Number(end) : Infinity] as const;
  return range[0] < range[1] ? range : expected('an end that is past the start');
}

async function renderOne(
  opened: OpenedFiles,
  flags: Flags,
  options: PictureOptions,
  job: Job,
): Promise<string[]> {
  await refuseToReplace(flags.output, opened.inputs);
  const scene = await opened.sceneAt(options, job);
  const picture = await blame(opened.path, () => {
    const shot = composeShot(opened.scene, options);
    return flags.reference
      ? drawReference(scene, shot.size, shot.view)
      : drawPicture(scene, shot, { ...options, job });
  });
  await writePng(flags.output, picture);
  return [];
}

function framesIn({ path, scene, sequence }: OpenedFiles, { view }: Shot, fps: number): number {
  const frames = sequence?.frames ?? Math.ceil(positionAt(animationOf(scene, view).duration, fps));
  if (frames === 0) throw new UsageError(`nothing in ${path} moves, so there is nothing to --play`);
  return frames;
}

async function seriesOf(
  opened: OpenedFiles,
  { cameras, turntable, path, output }: Flags,
  options: PictureOptions,
  rate: number,
  job: Job,
): Promise<Series & { notes?: string[] }> {
  const base = composeShot(opened.scene, options);
  if (turntable) return turntableSeries(base, turntable);
  if (path) {
    if (opened.project.path) return pathSeries(base, opened.project.path, rate, options.near);
    throw new UsageError(`${opened.path} has no camera path; make one in the window, and save it`);
  }
  if (!cameras) return { count: framesIn(opened, base, rate), shotAt: () => base };
  const found = await (await import('../formats/cameras/read.ts')).readCameras(cameras, job);
  const size = options.size ?? (isFilmPath(output) ? found.cameras[0].size : undefined);
  return {
    count: found.cameras.length,
    shotAt: (i: number) => storedShot(base, found.cameras[i], size),
    notes: found.notes.map((note) => `${cameras}: ${note}`),
  };
}

async function renderSeries(
  opened: OpenedFiles,
  flags: Flags,
  given: PictureOptions,
  job: Job,
): Promise<string[]> {
  const { output, play } = flags;
  const rate = given.fps ?? (play && !flags.path ? DEFAULT_FPS : FILM_FPS);
  const series = await seriesOf(opened, flags, given, rate, job);
  const { count, notes = [] } = series;
  const options = { ...given, job, playRate: play ? rate : undefined };
  if (await namesFilm(output)) {
    const own = await film(opened, series, output, options, rate);
    return [...notes, ...own.map((note) => `${output}: ${note}`)];
  }

  const { first, end } = shareOf(series, options);
  const digits = Math.max(4, `${count - 1}`.length);
  const names = Array.from(
    { length: count },
    (_, i) => `frame-${`${i}`.padStart(digits, '0')}.png`,
  );
  return withFrames(opened, series, options, async (frames) => {
    const own = { pattern: /^frame-\d{4,}\.png$/, names, share: names.slice(first, end) };
    notes.push(...(await prepareFolder(output, own, opened.inputs, flags.overwrite)));
    for await (const { index, picture } of frames)
      await writePng(join(output, names[index]), picture);
    return notes;
  });
}

export const command = new Command('render')
  .description('draw to a PNG, a folder of them or a film, with no window')
  .argument('<file...>', FILES)
  .requiredOption('-o, --output <path>', 'a .png; for a series, a folder, an .mp4 or a .webm')
  .option('--reference', 'draw with the CPU reference, which needs no Vulkan')
  .addOption(
    new Option(
      '--cameras <file>',
      'a frame for each camera: cameras.json, transforms.json or COLMAP',
    ).conflicts('turntable'),
  )
  .option(
    '--turntable <n>',
    'this many frames in one turn about the target',
    parserOf(wholeNumber(1, 1e6)),
  )
  .addOption(
    new Option('--path', "follow a project's camera path").conflicts(['turntable', 'cameras']),
  )
  .option('--frames <A:B>', 'only the frames from A up to, but not including, B', frameRange)
  .option('--play', 'advance the time by 1/fps with each frame; alone, play it once')
  .option('--overwrite', 'delete the frames that an earlier, longer series left in the folder')
  .addHelpText(
    'after',
    examples(
      'vitrail render scan.ply -o scan.png',
      'vitrail render scan.ply --eye -1,2,3 --target 0,0,0 --size 1920x1080 -o close.png',
      'vitrail render level.tmx --hide-layer Collisions -o level.png',
      'vitrail render scan.ply --turntable 120 --frames 0:60 -o frames',
      'vitrail render garden.vitrail --path --size 1920x1080 -o garden.mp4',
    ),
  );

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  const isSeries =
    flags.cameras !== undefined || flags.turntable !== undefined || flags.path || flags.play;
  const needy = flags.frames ? '--frames' : isFilmPath(flags.output) && 'a film';
  if (!isSeries && needy)
    throw new UsageError(`${needy} needs --turntable, --cameras, --path or --play`);
  const options = stillOptionsOf(command);
  const messages = await withProgress(async (job) => {
    const isFilm = await namesFilm(flags.output);
    await (isSeries && !isFilm
      ? checkFolderName(flags.output)
      : refuseToReplace(flags.output, files));
    if (isFilm) requireFfmpeg();
    if (!isSeries && extname(flags.output).toLowerCase() !== '.png') {
      throw new UsageError(
        `${flags.output}: pictures are written as PNG, so the name must end in .png`,
      );
    }
    const opened = await openTogether(files, job, options);
    return [
      ...opened.messages,
      ...(await (isSeries ? renderSeries : renderOne)(opened, flags, options, job)),
    ];
  });
  for (const message of messages) tell(message);
});
