// `vitrail layers` for a scene, with no window.
import { blame, Exit, Failure } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { openTogether } from '../../formats/open-together.ts';
import { writePfm } from '../../formats/pfm.ts';
import { writePng } from '../../formats/png.ts';
import { layerSizeFor, withLayerChecks, type LayerCheck } from '../../headless/layer-check.ts';
import { storedShot, turntableSeries } from '../../headless/series.ts';
import { composeShot, type Shot } from '../../project/shot.ts';
import { comparesWithItself, PASS_MODES } from '../../render/layers/comparison.ts';
import { matricesOf } from '../../scene/eye-matrices.ts';
import { disparityFacts } from '../../scene/eyes.ts';
import { printJson, printTable, tell, withProgress } from '../output.ts';
import type { PictureOptions } from '../picture-flags.ts';
import type { Flags } from './flags.ts';
import { prepareOutput } from './folder.ts';

type Findings = Omit<LayerCheck, 'layers' | 'compared' | 'depths'> & {
  readonly size: Shot['size'];
};

function keysOf(
  { rig: { views, ipd }, sight, size, maxDifference, disparity }: Findings,
  { pixel }: Flags,
) {
  const { cameras } = sight.view;
  return {
    size,
    eyes: cameras.map((each, view) =>
      each.kind === 'flat' ? [(view - (views - 1) / 2) * ipd, 0, 0] : each.eye,
    ),
    cameras: cameras.map(matricesOf),
    maxDifference,
    ...(pixel && { disparity: disparity ?? null }),
  };
}

function report(
  all: readonly Findings[],
  maxDifference: number,
  flags: Flags,
  isSeries: boolean,
): void {
  const [{ rig, comparison, timings = [], disparity }] = all;
  const { views, ipd } = rig;
  const byMode = (figure: 'median' | 'p99') =>
    Object.fromEntries(timings.map(({ frameMs }, i) => [PASS_MODES[i], frameMs[figure]]));
  if (flags.json) {
    return printJson({
      ...{ views, mode: comparison.passMode, ipd, ...keysOf(all[0], flags) },
      ...{ ms: byMode('median'), p99Ms: byMode('p99'), maxDifference },
      ...(isSeries && { frames: all.map((each) => keysOf(each, flags)) }),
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
    ...(flags.pixel ? disparityFacts(disparity) : []),
  ]);
}

/** The head's shots, if several were asked for. */
async function seriesOf(base: Shot, flags: Flags, isSized: boolean, job: Job) {
  const { cameras, turntable } = flags;
  if (turntable) return turntableSeries(base, turntable);
  if (cameras === undefined) return undefined;
  const found = await (await import('../../formats/cameras/read.ts')).readCameras(cameras, job);
  for (const note of found.notes) tell(`${cameras}: ${note}`);
  const size = isSized ? base.size : undefined;
  // The pose says how far away the eyes rest.
  const shotAt = (i: number): Shot => ({
    ...storedShot(base, found.cameras[i], size),
    pose: base.pose,
  });
  return { count: found.cameras.length, shotAt };
}

export async function checkScene(
  files: string[],
  flags: Flags,
  options: PictureOptions,
  reports: boolean,
): Promise<void> {
  const { output, maxDifference: most, views = 2 } = flags;
  const numbered = (stem: string, ending: string) =>
    Array.from({ length: views }, (_, i) => `${stem}-${i}.${ending}`);
  const [layerNames, depthNames] = [
    numbered('layer', 'png'),
    flags.depth ? numbered('depth', 'pfm') : [],
  ];
  const all: Findings[] = [];

  const opened = await withProgress(async (job) => {
    const opened = await openTogether(files, job, options);
    const scene = await opened.sceneAt(options, job);
    const given = flags.eyeSize ?? options.size;
    const size = layerSizeFor({ ...options, ...flags, size: given });
    const base = await blame(opened.path, () => composeShot(opened.scene, { ...options, size }));
    const series = await seriesOf(base, flags, !!(given ?? flags.angles ?? flags.headset), job);
    const count = series?.count ?? 1;
    const shotAt = (frame: number): Shot => series?.shotAt(frame) ?? base;
    const checking = { ...options, ...flags, job, frames: reports ? flags.frames : undefined };
    // A failure to write has the output's name already, and must not be given the scene's.
    let writing: Promise<void> | undefined;
    const drawAll = async (check: (shot: Shot) => Promise<LayerCheck>): Promise<void> => {
      const names = [...layerNames, 'compare.png', ...depthNames];
      const pathOf =
        output === undefined
          ? undefined
          : await prepareOutput(output, names, series?.count, opened.inputs, flags);
      for (let frame = 0; frame < count; frame++) {
        await checkpoint(job, `Frame ${frame}`, frame / count);
        const shot = shotAt(frame);
        const { layers, compared, depths = [], ...findings } = await check(shot);
        all.push({ ...findings, size: shot.size });
        if (!pathOf) continue;
        await Promise.all([
          ...[...layers, compared].map((each, i) => writePng(pathOf(names[i], frame), each)),
          ...depths.map((each, i) => writePfm(pathOf(depthNames[i], frame), shot.size, each)),
        ]);
      }
    };
    await blame(opened.path, () =>
      withLayerChecks(scene, shotAt(0), checking, (check) =>
        Promise.allSettled([(writing = drawAll(check))]),
      ),
    );
    await writing;
    return opened;
  });

  for (const message of opened.messages) tell(message);
  if (flags.compare && comparesWithItself(all[0].comparison))
    tell('a layer is being compared with itself');
  const difference = all.reduce((worst, each) => Math.max(worst, each.maxDifference ?? 0), 0);
  if (reports) report(all, difference, flags, flags.cameras !== undefined || !!flags.turntable);
  if (most !== undefined && difference > most)
    throw new Failure(
      Exit.different,
      `${opened.path}: multiview and multipass differ by ${difference}, past ${most}`,
    );
}
