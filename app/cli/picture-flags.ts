// The camera and picture flags that every command which draws has in common.
import { Option, type Command } from 'commander';
import type { Box } from '../core/geometry.ts';
import { POINT_COLOURS, VIEW_MODES, type View } from '../core/view.ts';
import type { OpenOptions } from '../formats/format.ts';
import type { Moment } from '../formats/open-together.ts';
import type { DrawOptions } from '../headless/picture.ts';
import type { ShotOptions } from '../scene/shot.ts';
import * as values from './values.ts';

interface Flags extends Omit<ShotOptions, 'mode'>, DrawOptions {
  readonly time?: number;
  readonly fps?: number;
  readonly show?: View['mode'];
  readonly hideLayer?: string[];
  readonly revealLayer?: string[];
  readonly grid?: boolean;
  readonly crop?: Box;
  readonly minOpacity?: number;
  readonly maxSize?: number;
}

export interface PictureOptions
  extends ShotOptions, DrawOptions, Omit<Moment, 'seconds'>, OpenOptions {}

export const FILES =
  'files or folders to show together, or demo:splats, demo:tiles, demo:mesh or demo:triangle';

const fov = values.numberWhere('degrees between 0 and 180', (value) => value > 0 && value < 180);
const variance = values.numberWhere('auto, off or a variance above 0', (value) => value > 0);
const antialias = (text: string) => (text === 'auto' || text === 'off' ? text : variance(text));

export const oneOf = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export const columnsFlag = (): Option =>
  new Option('--columns <names>', 'what the columns of a text cloud hold, such as id,y,x,z');

export const addCutFlags = (command: Command): Command =>
  command
    .option('--crop <x0,y0,z0,x1,y1,z1>', 'keep centres inside this box', values.box)
    .option('--min-opacity <a>', 'drop fainter splats', values.fraction)
    .option('--max-size <s>', 'drop splats with a larger standard deviation', values.positive);

export function addPictureFlags(command: Command): Command {
  command
    .optionsGroup('Picture:')
    .option('--size <WxH>', 'in pixels (default: 1280x720, or the whole of a map)', values.size)
    .option('--background <colour>', '#rrggbb or transparent', values.colour)
    .option('--time <seconds>', 'the moment of an animation (default: 0)', values.notNegative)
    .option('--fps <n>', 'the rate of a splat sequence (default: 20)', values.positive)
    .addOption(oneOf('--show <mode>', 'what to draw', VIEW_MODES))
    .optionsGroup('Camera:')
    .option('--eye <x,y,z>', "in the file's coordinates (default: frame the subject)", values.point)
    .option('--target <x,y,z>', 'the point to look at', values.point)
    .option('--up <x,y,z>', "the picture's up (default: the format's)", values.direction)
    .option('--fov <degrees>', 'vertical field of view (default: 50)', fov)
    .option('--near <distance>', 'drop or clip what is nearer', values.positive)
    .optionsGroup('Maps:')
    .option('--region <x,y,w,h>', 'the rectangle to draw, in map pixels', values.rectangle)
    .option('--hide-layer <name>', 'leave a layer or group out; may repeat', values.repeated)
    .option(
      '--reveal-layer <name>',
      'draw a layer that the file hides; may repeat',
      values.repeated,
    )
    .option('--parallax', 'shift layers as for a viewer at the middle of the region')
    .option('--grid', 'outline the cells')
    .optionsGroup('Splats and points:')
    .option('--antialias <auto|off|variance>', "the filter (default: the file's)", antialias)
    .addOption(oneOf('--splat-path <path>', 'the rasterizer', ['auto', 'blend', 'tiles']))
    .option('--sh-degree <n>', 'the highest band of harmonics', values.wholeNumber(0, 4))
    .option(
      '--lod <level>',
      'the level of a lod-meta.json (default: 0, the finest)',
      values.wholeNumber(0, 64),
    )
    .option('--trails', 'params.npz: draw where splats have just been')
    .option('--hide-background', 'params.npz: draw the foreground only')
    .addOption(columnsFlag())
    .addOption(oneOf('--point-colour <by>', 'what colours points', POINT_COLOURS))
    .option('--point-size <factor>', 'larger or smaller points (default: 1)', values.positive);
  return addCutFlags(command).optionsGroup('Options:');
}

export function pictureOptionsOf(command: Command): PictureOptions {
  const flags = command.optsWithGlobals<Flags>();
  const { crop, minOpacity, maxSize } = flags;
  return {
    ...flags,
    seconds: flags.time,
    mode: flags.show,
    cut: { crop, minOpacity, maxSize },
    hiddenLayers: new Set(flags.hideLayer),
    revealedLayers: new Set(flags.revealLayer),
    showGrid: flags.grid,
  };
}
