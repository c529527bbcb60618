// Times selections on two levels of one large scan, from the stroke to the new states.
import { lookAt } from '../../app/core/camera.ts';
import { IDENTITY, type Rectangle } from '../../app/core/geometry.ts';
import type { Job } from '../../app/core/job.ts';
import { grouped } from '../../app/core/text.ts';
import { openTogether } from '../../app/formats/open-together.ts';
import { countOf } from '../../app/project/kinds/kinds.ts';
import { perform, type Command } from '../../app/project/project.ts';
import * as selection from '../../app/project/selection.ts';
import { pick } from '../../app/scene/select/pick.ts';

const size = { width: 960, height: 720 };
const camera = lookAt(
  { eye: [1.6, -6.8, 1.1], target: [-1, -2, 0.6], up: [0, 0, 1], fov: 60 },
  size,
  0.05,
);
const SMALL = { x: 400, y: 300, width: 200, height: 200 };
const WHOLE = { x: 0, y: 0, ...size };

const processorMs = (): number =>
  Object.values(process.cpuUsage()).reduce((a: number, b: number) => a + b) / 1000;

/** In all, and the longest that input would have waited. */
async function timed(work: (job: Job) => unknown): Promise<string> {
  const start = processorMs();
  let [last, longest] = [start, 0];
  const onProgress = (): void => {
    longest = Math.max(longest, processorMs() - last);
    last = processorMs();
  };
  await work({ onProgress });
  onProgress();
  return `${(last - start).toFixed(0)} (${longest.toFixed(0)})`;
}

async function measure(showroom: string, lod: number): Promise<Record<string, string>> {
  const opened = await openTogether([showroom], {}, { lod });
  let { project } = opened;
  const shown = () => selection.shownIn(project, opened.scene);
  const run = (command: Command): void => {
    [project] = perform(project, command);
    selection.totalOf(project, 'selected');
  };
  const select = (find: selection.Finder, how: selection.Combination = 'new') =>
    timed(async (job) => run(await selection.selecting(project, shown(), find, how, job)));
  const stroke = (area: Rectangle, isVisibleOnly: boolean) => {
    const covers = new Uint8Array(area.width * area.height).fill(1);
    return select(
      selection.inStencil({ camera, size, area, covers }, isVisibleOnly ? shown() : undefined),
    );
  };
  const click = () => timed((job) => pick(shown(), { camera, size }, 480, 400, job));
  const box = { shape: 'box', turn: IDENTITY.turn } as const;
  return {
    'Processor ms (longest wait)': `${grouped(countOf(opened.scene))} splats`,
    'The first click': await click(),
    'A click': await click(),
    '200x200 pixels, all the way through': await stroke(SMALL, false),
    '200x200 pixels, only what is visible': await stroke(SMALL, true),
    'The whole picture, all the way through': await stroke(WHOLE, false),
    'The whole picture, only what is visible': await stroke(WHOLE, true),
    'A box of 2 m': await select(
      selection.inVolume({ ...box, centre: [-1, -2, 0.6], radii: [1, 1, 1] }),
    ),
    Invert: await select(selection.everything, 'invert'),
    Delete: await timed(() => run(selection.deletingSelected(project))),
  };
}

/** `showroom` is that scan's lod-meta.json. */
export async function benchSelection(showroom: string): Promise<string[][]> {
  const [small, large] = [await measure(showroom, 3), await measure(showroom, 0)];
  return Object.keys(small).map((name) => [name, small[name], large[name]]);
}
