import type { Command } from 'commander';

/** A file a command. Only the one that is run is loaded, so `info` does not wait for Vulkan. */
export const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ['view', () => import('./view.ts')],
  ['render', () => import('./render.ts')],
  ['info', () => import('./info.ts')],
  ['convert', () => import('./convert.ts')],
  ['stages', () => import('./stages.ts')],
  ['frame', () => import('./frame.ts')],
  ['layers', () => import('./layers.ts')],
  ['xr', () => import('./xr.ts')],
  ['probe', () => import('./probe.ts')],
  ['lab', () => import('./lab.ts')],
  ['bench', () => import('./bench.ts')],
  ['doctor', () => import('./doctor.ts')],
]);

export const commandIn = (args: readonly string[]): string | undefined =>
  args.find((each) => COMMANDS.has(each));
