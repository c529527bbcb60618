import { Command } from 'commander';
import { examples } from './output.ts';
import { addPictureFlags, FILES, pictureOptionsOf } from './picture-flags.ts';

export const command = new Command('view')
  .description('open a window; with no file, on the demos')
  .argument('[file...]', FILES)
  .option('--cameras <file>', 'cameras to step through: cameras.json, transforms.json or COLMAP')
  .option('--no-panel', 'start with the panel hidden')
  .addHelpText(
    'after',
    examples(
      'vitrail',
      'vitrail scan.ply',
      'vitrail view statue.spz floor.glb --background "#202020"',
    ),
  );

addPictureFlags(command).action(async (files: string[]) => {
  const { openWindow } = await import('../viewer/open-window.ts');
  await openWindow({ ...pictureOptionsOf(command), files });
});
