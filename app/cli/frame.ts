import { extname } from 'node:path';
import { Command, Option } from 'commander';
import type { Bitmap } from '../core/colour.ts';
import { blame, UsageError } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { wholeNumber } from '../core/values.ts';
import { openTogether } from '../formats/open-together.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { writePng } from '../formats/png.ts';
import { MOST_VIEWS } from '../gpu/target.ts';
import { withVulkan } from '../headless/session.ts';
import { Inspector, type Command as FrameCommand, type Part } from '../inspector/inspector.ts';
import { handoverWords, type Handover } from '../inspector/timeline.ts';
import { describedLines } from '../native/describe-call.ts';
import { displayIfAny } from '../native/window.ts';
import { loaderFor } from '../project/loader.ts';
import { composeShot, type Shot } from '../project/shot.ts';
import type { Scene } from '../scene/scene.ts';
import { seenByEyes } from '../stepper/guest.ts';
import { examples, printJson, printLines, tell, withProgress } from './output.ts';
import {
  addPictureFlags,
  FILES,
  oneOf,
  pictureOptionsOf,
  type PictureOptions,
} from './picture-flags.ts';
import { parserOf } from './values.ts';

interface Flags {
  readonly text?: boolean;
  readonly json?: boolean;
  readonly after?: number;
  readonly output?: string;
  readonly attachment?: 'colour' | 'depth';
  readonly views?: number;
  readonly layer?: number;
}

const isPrinted = ({ text, json }: Flags): boolean => !!(text ?? json);

function commandLines({
  index,
  name,
  summary,
  shaders,
  pipeline,
  resources,
  pushConstants,
}: FrameCommand): string[] {
  const state = Object.entries({
    shaders: shaders?.join(', '),
    ...pipeline,
    ...resources,
    'push constants': pushConstants,
  });
  return [
    `${String(index).padStart(5)}  ${name.padEnd(26)} ${summary}`.trimEnd(),
    ...state
      .flatMap(([key, value]) => (value ? describedLines(key, value) : []))
      .map((line) => `${' '.repeat(11)}${line}`),
  ];
}

const linesFor = (passes: readonly Part[], timeline: readonly Handover[]): string[] => [
  ...passes.flatMap(({ name, on, ms, commands }) => [
    `${name}, on the ${on}${ms === undefined ? '' : ` (${ms.toFixed(2)} ms)`}`,
    ...commands.flatMap(commandLines),
    '',
  ]),
  'Three frames, one after another',
  ...timeline.map((each) => `  ${handoverWords(each)}`),
];

async function pictureAfter(inspector: Inspector, flags: Flags, notes: string[]): Promise<Bitmap> {
  const last = inspector.commands.length - 1;
  const { after = last, attachment = 'colour', layer = 0 } = flags;
  if (after > last) throw new UsageError(`--after is ${after}, and the last command is ${last}`);
  const picture = (await inspector.after(after))[attachment]?.[layer];
  if (picture) return picture;
  notes.push(
    `nothing has written the ${attachment} by command ${after}, so the picture is transparent`,
  );
  const { size } = inspector.subject;
  return { ...size, pixels: new Uint8Array(4 * size.width * size.height) };
}

/** `render` draws a larger map in pieces, and so in many frames. */
const LONGEST_OWN_SIDE = 4096;

function shotOf(scene: Scene, options: PictureOptions, notes: string[]): Shot {
  const shot = composeShot(scene, options);
  const shrink = LONGEST_OWN_SIDE / Math.max(shot.size.width, shot.size.height);
  if (options.size ?? shrink >= 1) return shot;
  const [width, height] = [shot.size.width, shot.size.height].map((side) =>
    Math.max(1, Math.round(side * shrink)),
  );
  notes.push(
    `the frame is drawn at ${sizeText({ width, height })}, not ${sizeText(shot.size)}; give --size or --region for another`,
  );
  return composeShot(scene, { ...options, size: { width, height } });
}

async function inspect(files: string[], flags: Flags, options: PictureOptions, job: Job) {
  const opened = await openTogether(files, job, options);
  if (flags.output) await refuseToReplace(flags.output, opened.inputs);
  const loader = loaderFor(await opened.sceneAt(options, job), options);
  const notes = [...opened.messages];
  return blame(opened.path, () => {
    const shot = shotOf(opened.scene, options, notes);
    const subject = { loader, size: shot.size, view: seenByEyes(shot, flags.views ?? 1) };
    return withVulkan(options, async (scope, device) => {
      const display = isPrinted(flags) ? displayIfAny(scope) : undefined;
      const inspector = await Inspector.open(scope, { ...device, display }, subject, job);
      const picture = flags.output ? await pictureAfter(inspector, flags, notes) : undefined;
      const timeline = isPrinted(flags) ? await inspector.timeline() : [];
      return { passes: inspector.passes, timeline, picture, notes };
    });
  });
}

function checkFlags(flags: Flags): void {
  const { output, after, attachment, layer, views = 1 } = flags;
  if (output !== undefined && extname(output).toLowerCase() !== '.png')
    throw new UsageError(`${output}: pictures are written as PNG, so the name must end in .png`);
  if (!output && (attachment ?? layer) !== undefined)
    throw new UsageError('--attachment and --layer need -o');
  if (!output && after !== undefined && isPrinted(flags))
    throw new UsageError('with --text or --json, --after needs -o');
  if (layer !== undefined && layer >= views)
    throw new UsageError(`--layer ${layer} needs --views ${layer + 1} or more`);
}

export const command = new Command('frame')
  .description("step through one frame's passes and commands, in a window or as text")
  .argument('<file...>', FILES)
  .addOption(
    new Option('--text', 'print the passes, their commands and a timeline').conflicts('json'),
  )
  .option('--json', 'print the same as JSON')
  .option(
    '--after <index>',
    'the command to look after (default: the last)',
    parserOf(wholeNumber(0, 1e9)),
  )
  .option('-o, --output <path>', 'write the target as it is then, as a PNG')
  .addOption(oneOf('--attachment <which>', 'what -o writes (default: colour)', ['colour', 'depth']))
  .option(
    '--views <n>',
    'draw a layer for each of this many eyes',
    parserOf(wholeNumber(1, MOST_VIEWS)),
  )
  .option(
    '--layer <n>',
    'the layer that -o writes (default: 0)',
    parserOf(wholeNumber(0, MOST_VIEWS - 1)),
  )
  .addHelpText(
    'after',
    examples(
      'vitrail frame demo:mesh',
      'vitrail frame scan.ply --text',
      'vitrail frame demo:mesh --after 14 --attachment depth -o depth.png',
    ),
  );

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  checkFlags(flags);
  const options = pictureOptionsOf(command);
  if (!flags.output && !isPrinted(flags)) {
    const { openWindow } = await import('../viewer/open-window.ts');
    return openWindow({
      ...options,
      files,
      tab: 'Stages',
      frame: { after: flags.after, views: flags.views },
    });
  }
  const { passes, timeline, picture, notes } = await withProgress((job) =>
    inspect(files, flags, options, job),
  );
  if (picture && flags.output) await writePng(flags.output, picture);
  for (const note of notes) tell(note);
  if (flags.json) printJson({ passes, timeline });
  else if (flags.text) printLines(linesFor(passes, timeline));
});
