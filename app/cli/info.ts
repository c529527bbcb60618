import { Command } from 'commander';
import { openTogether } from '../formats/open-together.ts';
import { factsOf, summarise } from '../project/summary.ts';
import { mainPartOf } from '../scene/group.ts';
import { examples, printJson, printTable, withProgress } from './output.ts';
import { flagFor } from './picture-flags.ts';

export const command = new Command('info')
  .description('say what a file holds; needs no Vulkan')
  .argument('<file>', 'a scene')
  .option('--json', 'print JSON')
  .addOption(flagFor('columns'))
  .addHelpText('after', examples('vitrail info scan.ply', 'vitrail info level.tmx --json'))
  .action(async (file: string, { json, columns }: { json?: boolean; columns?: string }) => {
    const opened = await withProgress((job) => openTogether([file], job, { columns }));
    const main = opened.projectPath ? opened : { ...opened, scene: mainPartOf(opened.scene) };
    if (json) printJson(summarise(main));
    else printTable([...factsOf(main), ...opened.notes.map((note) => ['Note', note] as const)]);
  });
