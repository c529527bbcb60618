import { extname, join } from 'node:path';
import { Command, Option } from 'commander';
import { blame, UsageError } from '../core/errors.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { openTogether, type OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { writePng } from '../formats/png.ts';
import { drawPicture } from '../headless/picture.ts';
import { storedShot, turntableShot, withDrawing, type Draw } from '../headless/series.ts';
import { drawReference } from '../project/reference.ts';
import { animationOf } from '../project/kinds/kinds.ts';
import { DEFAULT_FPS, positionAt } from '../scene/sequence.ts';
import { composeShot, type Shot } from '../project/shot.ts';
import { checkFolderName, prepareFolder } from './output-folder.ts';
import { examples, tell, withProgress } from './output.ts';
import { addPictureFlags, FILES, pictureOptionsOf, type PictureOptions } from './picture-flags.ts';
import { expected, parserOf } from './values.ts';
import { wholeNumber } from '../core/values.ts';

interface Flags {
  readonly output: string;
  readonly reference?: boolean;
  readonly cameras?: string;
  readonly turntable?: number;
  readonly frames?: readonly [first: number, end: number];
  readonly play?: boolean;
  readonly overwrite?: boolean;
}

function frameRange(text: string): Flags['frames'] {
  const [, first, end] = /^(\d*):(\d*)$/.exec(text) ?? expected('a range such as 0:50');
  const range = [Number(first), end ? Number(end) : Infinity] as const;
  return range[0] < range[1] ? range : expected('an end that is past the start');
}

const drawOnCpu: Draw = (scene, { size, view }) =>
  Promise.resolve(drawReference(scene, size, view));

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
    return flags.reference ? drawOnCpu(scene, shot) : drawPicture(scene, shot, { ...options, job });
  });
  await writePng(flags.output, picture);
  return [];
}

function framesIn(
  { path, scene, sequence }: OpenedFiles,
  { view }: Shot,
  fps = DEFAULT_FPS,
): number {
  const frames = sequence?.frames ?? Math.ceil(positionAt(animationOf(scene, view).duration, fps));
  if (frames === 0) throw new UsageError(`nothing in ${path} moves, so there is nothing to --play`);
  return frames;
}

async function seriesOf(
  opened: OpenedFiles,
  { cameras, turntable }: Flags,
  options: PictureOptions,
  job: Job,
): Promise<{ count: number; shotAt: (index: number) => Shot; notes: string[] }> {
  const base = composeShot(opened.scene, options);
  if (turntable)
    return {
      count: turntable,
      shotAt: (i: number) => turntableShot(base, i, turntable),
      notes: [],
    };
  if (!cameras)
    return { count: framesIn(opened, base, options.fps), shotAt: () => base, notes: [] };
  const found = await (await import('../formats/cameras/read.ts')).readCameras(cameras, job);
  return {
    count: found.cameras.length,
    shotAt: (i: number) => storedShot(base, found.cameras[i], options.size),
    notes: found.notes.map((note) => `${cameras}: ${note}`),
  };
}

async function renderSeries(
  opened: OpenedFiles,
  flags: Flags,
  options: PictureOptions,
  job: Job,
): Promise<string[]> {
  const { count, shotAt, notes } = await seriesOf(opened, flags, options, job);
  const [first, end] = [flags.frames?.[0] ?? 0, Math.min(flags.frames?.[1] ?? Infinity, count)];
  if (first >= count)
    throw new UsageError(`--frames starts at ${first}, and the last frame is ${count - 1}`);
  const { size } = shotAt(first);
  let scene = await opened.sceneAt(options, job);

  const digits = Math.max(4, `${count - 1}`.length);
  const names = Array.from(
    { length: count },
    (_, i) => `frame-${`${i}`.padStart(digits, '0')}.png`,
  );

  const drawAll = async (draw: Draw): Promise<void> => {
    const series = { pattern: /^frame-\d{4,}\.png$/, names, share: names.slice(first, end) };
    notes.push(...(await prepareFolder(flags.output, series, opened.inputs, flags.overwrite)));
    for (let index = first; index < end; index++) {
      await checkpoint(job, `Frame ${index}`, (index - first) / (end - first));
      const seconds =
        (options.seconds ?? 0) + (flags.play ? index / (options.fps ?? DEFAULT_FPS) : 0);
      if (flags.play) scene = await opened.sceneAt({ ...options, seconds });
      const shot = shotAt(index);
      await writePng(
        join(flags.output, names[index]),
        await draw(scene, { ...shot, view: { ...shot.view, seconds } }),
      );
    }
  };
  await (flags.reference
    ? drawAll(drawOnCpu)
    : withDrawing(scene, size, { ...options, job }, drawAll));
  return notes;
}

export const command = new Command('render')
  .description('draw to a PNG, or to a folder of them, with no window')
  .argument('<file...>', FILES)
  .requiredOption('-o, --output <path>', 'the PNG to write, or the folder for numbered frames')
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
    ),
  );

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  const isSeries = flags.cameras !== undefined || flags.turntable !== undefined || flags.play;
  if (!isSeries && flags.frames)
    throw new UsageError('--frames needs --turntable, --cameras or --play');
  const options = pictureOptionsOf(command);
  const messages = await withProgress(async (job) => {
    await (isSeries ? checkFolderName(flags.output) : refuseToReplace(flags.output, files));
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
