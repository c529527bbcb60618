// The camera and picture flags that every command which draws has in common.
import { Option, type Command } from 'commander';
import type { Value } from '../core/values.ts';
import type { OpenOptions } from '../formats/format.ts';
import type { Moment } from '../formats/open-together.ts';
import type { DrawOptions } from '../headless/picture.ts';
import { SETTING_GROUPS, SETTINGS, type SettingName, type Settings } from '../project/settings.ts';
import type { ShotOptions } from '../project/shot.ts';
import { STREAMS_ABOVE } from '../scene/stream.ts';
import { tell } from './output.ts';
import { parserOf } from './values.ts';

export interface PictureOptions
  extends ShotOptions, DrawOptions, Omit<Moment, 'seconds'>, OpenOptions {}

export const FILES =
  'files or folders to show together, or demo:splats, demo:tiles, demo:mesh or demo:triangle';

export const oneOf = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

/** `help` is for a command in which the setting means something a little different. */
export function flagFor(name: SettingName, help = SETTINGS[name].help): Option {
  const { flag, value } = SETTINGS[name];
  return new Option(flag, help).argParser(parserOf(value as Value<unknown>));
}

export function addPictureFlags(command: Command): Command {
  for (const [heading, settings] of Object.entries(SETTING_GROUPS)) {
    command.optionsGroup(`${heading}:`);
    for (const name of Object.keys(settings)) command.addOption(flagFor(name as SettingName));
  }
  return command.optionsGroup('Options:');
}

/** All of a command's flags. Those of the table are under their settings' names too. */
export function pictureOptionsOf(command: Command): PictureOptions {
  const flags = command.optsWithGlobals();
  const settings: Settings = Object.fromEntries(
    Object.entries(SETTINGS)
      .map(
        ([name, { flag }]) => [name, flags[new Option(flag).attributeName()] as unknown] as const,
      )
      .filter(([, value]) => value !== undefined),
  );
  const { crop, minOpacity, maxSize } = settings;
  // A command's own flag may have a setting's name, as `layers --mode` does.
  const others = Object.entries(flags).filter(([name]) => !(name in SETTINGS));
  return { ...Object.fromEntries(others), ...settings, cut: { crop, minOpacity, maxSize } };
}

/** For a command that draws exact pictures and edits nothing, so that a vast scene may stay on disk. */
export const stillOptionsOf = (command: Command): PictureOptions => ({
  ...pictureOptionsOf(command),
  streamsAbove: STREAMS_ABOVE.still,
  onNote: tell,
});
