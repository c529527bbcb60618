// `vitrail convert`, with any number of inputs, and with a project at either end.
import { UsageError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { State } from '../core/view.ts';
import {
  convert,
  refuseExisting,
  targetOf,
  type ConvertOptions,
} from '../formats/convert/convert.ts';
import { floaterNote } from '../formats/convert/kept.ts';
import { openTogether, type OpenedFiles } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { isProjectPath } from '../formats/project/lost.ts';
import { standingAxes, upOf } from '../scene/axes.ts';
import { partOf } from '../scene/batches.ts';
import { keepsPoint } from '../scene/cut.ts';
import { findFloaters } from '../scene/floaters.ts';
import { DEFAULT_FPS } from '../scene/sequence.ts';
import { isIdentity, transformOf } from '../scene/transform.ts';
import { marking, movingAll } from './commands.ts';
import { cloudsIn } from './edits.ts';
import { exportProject, shownStates } from './export.ts';
import { History } from './history.ts';
import { givenOf } from './shot-defaults.ts';

/** What a project has no place for, by its flag. */
const ONLY_EXPORTED = {
  shDegree: '--sh-degree',
  frame: '--frame or --time',
  hideBackground: '--hide-background',
  for: '--for',
  spzVersion: '--spz-version',
  sogVersion: '--sog-version',
  decimate: '--decimate',
};

function refuseForProject(output: string, options: ConvertOptions): void {
  const [, flag] = Object.entries(ONLY_EXPORTED).find(([name]) => name in givenOf(options)) ?? [];
  if (flag)
    throw new UsageError(`${output}: a project cannot hold ${flag}; give it when exporting`);
}

async function removeFloaters(history: History, opened: OpenedFiles, job: Job): Promise<string> {
  if (opened.sequence)
    throw new UsageError(
      `${opened.path}: --remove-floaters takes one frame of a sequence at a time`,
    );
  const clouds = cloudsIn(opened.scene);
  let removed = 0;
  for (const [index, { cloud, object }] of clouds.entries()) {
    const keeps = keepsPoint(cloud, history.project.objects[object]);
    const { mask, count } = await findFloaters(cloud, { keeps }, partOf(job, index, clouds.length));
    history.run(marking(history.project, object, mask, State.DELETED));
    removed += count;
  }
  return floaterNote(removed);
}

async function place(history: History, opened: OpenedFiles, options: ConvertOptions, job: Job) {
  const move = transformOf(options);
  if (isIdentity(move)) return;
  const { cut, world } = history.project;
  // A crop box cannot turn, so what it leaves out is deleted first.
  if (options.rotate && cut.crop) {
    if (opened.sequence)
      throw new UsageError(
        `${opened.path}: a project cannot hold both --crop and --rotate of a sequence`,
      );
    for (const { cloud, object } of cloudsIn(opened.scene)) {
      const objects = history.project.objects.map(({ transform }) => ({ transform }));
      const cropped = { objects, cut: { crop: cut.crop } };
      const { states } = await shownStates(cropped, object, cloud, { signal: job.signal });
      history.run(marking(history.project, object, states, State.DELETED));
    }
    history.run({ type: 'cut', cut: { ...cut, crop: undefined } });
  }
  history.run(movingAll(history.project, move));
  // A rotation turns the scene, and not the axis that is up. It does replace a named tilt.
  if (options.rotate && !history.project.up)
    history.run({ type: 'stand', up: upOf(standingAxes(world)) });
}

/** Returns notes for the user, each starting with the file that it is about. */
export async function convertFiles(
  inputs: readonly string[],
  output: string,
  options: ConvertOptions = {},
  job: Job = {},
): Promise<string[]> {
  const writesProject = isProjectPath(output);
  if (inputs.length === 1 && !isProjectPath(inputs[0]) && !writesProject)
    return convert(inputs[0], output, options, job);
  if (writesProject) refuseForProject(output, options);
  else targetOf(output, options);
  // A project may replace itself, to take in where its scans now are.
  await refuseToReplace(output, writesProject ? [] : inputs);
  if (!options.overwrite) await refuseExisting(output);

  const opened = await openTogether(inputs, partOf(job, 0, 3), options);
  const { cut = {}, frame = 0, removeFloaters: removesFloaters, ...rest } = options;
  const frames = opened.sequence?.frames ?? 1;
  if (frame >= frames) throw new UsageError(`${opened.path}: it has no frame ${frame}`);
  const history = new History(opened.project);
  const notes = removesFloaters ? [await removeFloaters(history, opened, partOf(job, 1, 3))] : [];
  history.run({ type: 'cut', cut: { ...opened.project.cut, ...givenOf(cut) } });
  const writing = partOf(job, 2, 3);
  if (writesProject) {
    await place(history, opened, options, job);
    const { saveProject } = await import('../formats/project/save.ts');
    notes.push(...(await saveProject(output, opened, history.project, writing)));
  } else {
    const moment = { seconds: frame / DEFAULT_FPS, fps: DEFAULT_FPS };
    notes.push(
      ...(await exportProject(opened, history.project, output, { ...rest, ...moment }, writing)),
    );
  }
  return [...opened.messages, ...notes.map((note) => `${output}: ${note}`)];
}
