import { Command } from 'commander';
import { positive, size, wholeNumber } from '../core/values.ts';
import type { HeadsetOptions } from '../xr/headset.ts';
import { runHeadset } from '../xr/run.ts';
import { examples, printJson, printTable, tell } from './output.ts';
import { addPictureFlags, FILES, pictureOptionsOf } from './picture-flags.ts';
import { parserOf } from './values.ts';

interface Flags extends HeadsetOptions {
  readonly window: boolean;
  readonly frames?: number;
  readonly json?: boolean;
}

export const command = new Command('xr')
  .description('show a scene in a headset, through OpenXR, and mirror it in the Layers tab')
  .argument('<file...>', FILES)
  .option('--metres <n>', "how long one of the scene's units is", parserOf(positive))
  .option('--eye-size <WxH>', "each eye's picture (default: the runtime's)", parserOf(size))
  .option('--exact', 'draw every splat, even if frames are then late')
  .option('--no-depth', 'give the runtime no depth, which saves drawing it')
  .option('--no-window', 'only the headset; Ctrl+C ends it')
  .option('--frames <n>', 'stop after this many, with no window', parserOf(wholeNumber(1, 1e9)))
  .option('--json', 'print JSON at the end, with no window')
  .addHelpText(
    'after',
    examples(
      'vitrail xr scan.ply',
      'vitrail xr room.glb --metres 1',
      'vitrail xr scan.ply --frames 300 --json',
    ),
  );

async function runAlone(files: string[], flags: Flags): Promise<void> {
  const options = pictureOptionsOf(command);
  const interrupt = new AbortController();
  const result = await runHeadset(files, {
    ...options,
    signal: interrupt.signal,
    onNote: tell,
    onStart({ runtime }, { messages }) {
      process.once('SIGINT', () => interrupt.abort());
      messages.forEach(tell);
      if (options.validate && !runtime.isValidated)
        tell("OpenXR's validation layer is not installed, so only Vulkan's calls are checked");
    },
  });
  if (flags.json) return printJson(result);
  const { frameMs, frames, periodMs } = result;
  const times = frameMs && `${frameMs.median} ms median, ${frameMs.p95} ms at the 95th percentile`;
  printTable([
    ['Runtime', `${result.runtime}, with ${result.headset}`],
    ['Device', result.device],
    ['Eyes', `${result.views} of ${result.size}, ${result.depth ? 'with' : 'without'} depth`],
    ['Frames', times ? `${frames}: ${times}; the display's period is ${periodMs} ms` : 'none'],
  ]);
}

addPictureFlags(command).action(async (files: string[], flags: Flags) => {
  if (!flags.window || flags.frames || flags.json) return runAlone(files, flags);
  const { openWindow } = await import('../viewer/open-window.ts');
  const options = { ...pictureOptionsOf(command), files, tab: 'Layers', xr: flags } as const;
  await openWindow(options);
});
