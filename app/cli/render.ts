import { Command } from 'commander';
import { blame } from '../core/errors.ts';
import { openScene } from '../formats/open.ts';
import { refuseToReplace, writePng } from '../formats/png.ts';
import { drawPicture } from '../headless/picture.ts';
import { composeShot } from '../scene/shot.ts';
import { examples, tell, withProgress } from './output.ts';
import { addPictureFlags, pictureOptionsOf } from './picture-flags.ts';

export const command = new Command('render')
  .description('draw to a PNG, with no window')
  .argument('<file>', 'a scene, or demo:triangle, demo:tiles or demo:splats')
  .requiredOption('-o, --output <file.png>', 'the picture to write')
  .addHelpText('after', examples('vitrail render scan.ply -o scan.png'));

addPictureFlags(command).action(async (file: string, { output }: { output: string }) => {
  const options = pictureOptionsOf(command);
  const notes = await withProgress(async (job) => {
    const { scene, notes, companions = [] } = await openScene(file, job);
    await refuseToReplace(output, [file, ...companions]);
    const picture = await blame(file, () =>
      drawPicture(scene, composeShot(scene, options), { ...options, job }),
    );
    await writePng(output, picture);
    return notes;
  });
  for (const note of notes) tell(`${file}: ${note}`);
});
