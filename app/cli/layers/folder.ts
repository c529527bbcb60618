// The folder that `vitrail layers -o` fills: a file of each name, or for a series a folder of each.
import { join, parse } from 'node:path';
import { prepareFolder } from '../output-folder.ts';
import { tell } from '../output.ts';
import type { Flags } from './flags.ts';

const ONE_PAIR = /^(layer-\d+\.png|depth-\d+\.pfm|marked\.png)$/;

/** Returns the path for one of `names`, and for a series the frame's number. */
export async function prepareOutput(
  folder: string,
  names: readonly string[],
  frames: number | undefined,
  inputs: readonly string[],
  { overwrite }: Flags,
): Promise<(name: string, frame: number) => string> {
  if (frames === undefined) {
    (await prepareFolder(folder, { pattern: ONE_PAIR, names }, inputs, overwrite)).forEach(tell);
    return (name) => join(folder, name);
  }
  const digits = Math.max(4, `${frames - 1}`.length);
  const fileOf = (name: string, frame: number): string =>
    `frame-${`${frame}`.padStart(digits, '0')}${parse(name).ext}`;
  for (const name of names) {
    const series = {
      pattern: /^frame-\d{4,}\.(png|pfm)$/,
      names: Array.from({ length: frames }, (_, i) => fileOf(name, i)),
    };
    (await prepareFolder(join(folder, parse(name).name), series, inputs, overwrite)).forEach(tell);
  }
  return (name, frame) => join(folder, parse(name).name, fileOf(name, frame));
}
