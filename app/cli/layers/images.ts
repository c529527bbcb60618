// `vitrail layers` for another program's eye pictures, with no window.
import { Exit, Failure } from '../../core/errors.ts';
import { sizeText } from '../../core/geometry.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { counted } from '../../core/text.ts';
import { readEyes, type EyeFrames } from '../../formats/eye-images.ts';
import { writePng } from '../../formats/png.ts';
import { examine, pairOf, withPairComparer, type Pair } from '../../headless/layer-images.ts';
import type { DeviceOptions } from '../../headless/session.ts';
import type { Fault } from '../../headless/stereo/faults.ts';
import { reportFacts, type PairReport } from '../../headless/stereo/report.ts';
import { markedPicture } from '../../viewer/layers/marks.ts';
import { printJson, printLines, printTable, withProgress } from '../output.ts';
import type { Flags } from './flags.ts';
import { prepareOutput } from './folder.ts';

export const LIMIT_FLAGS = [
  'maxVertical',
  'maxRoll',
  'maxScale',
  'maxColour',
  'maxDisparity',
] as const;

type FrameReport = PairReport & { readonly files: readonly string[] };

/** With no figures, no limit can be said to hold. */
const failsRun = (fault: Fault, { matches }: PairReport, flags: Flags): boolean =>
  !!flags.check || matches === 0 || (!!fault.limit && flags[fault.limit] !== undefined);

async function examineAll(
  { frames, split }: EyeFrames,
  flags: Flags,
  job: Job,
  save?: (pair: Pair, frame: number) => Promise<void>,
): Promise<FrameReport[]> {
  const reports: FrameReport[] = [];
  for (const [frame, files] of frames.entries()) {
    await checkpoint(job, files[0], frame / frames.length);
    const pair = await examine(
      pairOf(await readEyes(files, split), flags),
      flags,
      frames.length > 1 ? {} : job,
    );
    await save?.(pair, frame);
    reports.push({ files, ...pair.report });
  }
  return reports;
}

function examineAndDraw(
  images: EyeFrames,
  output: string,
  flags: Flags,
  device: DeviceOptions,
  job: Job,
) {
  const { areFolders, frames } = images;
  const names = [
    'compare.png',
    'marked.png',
    ...(areFolders ? [] : ['layer-0.png', 'layer-1.png']),
  ];
  let prepared: ReturnType<typeof prepareOutput> | undefined;
  return withPairComparer(device, (compare) =>
    examineAll(images, flags, job, async (pair, frame) => {
      const pictures = [await compare(pair, flags), markedPicture(pair), ...pair.pictures];
      const pathOf = await (prepared ??= prepareOutput(
        output,
        names,
        areFolders ? frames.length : undefined,
        frames.flat(),
        flags,
      ));
      await Promise.all(names.map((name, i) => writePng(pathOf(name, frame), pictures[i])));
    }),
  );
}

function print(reports: readonly FrameReport[], worst: FrameReport, areFolders: boolean): void {
  const sentences = ({ faults, notes }: PairReport): string[] => [
    ...faults.map(({ message }) => `Fault: ${message}`),
    ...notes.map((note) => `Note: ${note}`),
  ];
  const faulty = reports.filter(({ faults }) => faults.length > 0).length;
  printTable([
    ...(areFolders
      ? ([
          ['Frames', `${reports.length}, ${faulty} with faults`],
          ['Worst', worst.files.join(', ')],
        ] as const)
      : []),
    ['Each eye', sizeText(worst.size)],
    ...reportFacts(worst),
  ]);
  const lines = reports.flatMap((each) =>
    sentences(each).map((line) => (areFolders ? `${each.files[0]}: ${line}` : line)),
  );
  printLines(['', ...lines, ...(faulty === 0 && worst.matches > 0 ? ['No faults'] : [])]);
}

export async function checkImages(
  images: EyeFrames,
  flags: Flags,
  device: DeviceOptions,
): Promise<void> {
  const { output, json, check } = flags;
  const reports = await withProgress((job) =>
    output === undefined
      ? examineAll(images, flags, job)
      : examineAndDraw(images, output, flags, device, job),
  );
  const failures = (report: PairReport): Fault[] =>
    report.faults.filter((fault) => failsRun(fault, report, flags));
  const badness = (report: PairReport): number[] => [
    failures(report).length,
    report.faults.length,
    Math.abs(report.verticalPx ?? 0),
    report.matches,
  ];
  const worst = reports.reduce((a, b) =>
    (badness(b)
      .map((value, i) => value - badness(a)[i])
      .find(Boolean) ?? 0) > 0
      ? b
      : a,
  );
  if (json) printJson({ ...worst, ...(images.areFolders && { frames: reports }) });
  else print(reports, worst, images.areFolders);

  if (!check && LIMIT_FLAGS.every((limit) => flags[limit] === undefined)) return;
  const failed = reports.filter((report) => failures(report).length > 0).length;
  const others = failed > 1 ? ` (and ${counted(failed - 1, 'more frame')})` : '';
  if (failed > 0)
    throw new Failure(
      Exit.different,
      `${worst.files.join(', ')}: ${failures(worst)
        .map(({ message }) => message)
        .join('; ')}${others}`,
    );
  // A fade to black among other frames is no failure, but a check that measured nothing has not passed.
  if (reports.every(({ matches }) => matches === 0))
    throw new Failure(
      Exit.different,
      `${images.paths.join(', ')}: nothing could be checked: ${worst.notes[0]}`,
    );
}
