import { Command } from 'commander';
import { openScene } from '../formats/open.ts';
import { factsOf, summarise } from '../formats/summary.ts';
import { mainPartOf } from '../scene/group.ts';
import { examples, printJson, printTable, withProgress } from './output.ts';
import { columnsFlag } from './picture-flags.ts';

export const command = new Command('info')
  .description('say what a file holds; needs no Vulkan')
  .argument('<file>', 'a scene')
  .option('--json', 'print JSON')
  .addOption(columnsFlag())
  .addHelpText('after', examples('vitrail info scan.ply', 'vitrail info level.tmx --json'))
  .action(async (file: string, { json, columns }: { json?: boolean; columns?: string }) => {
    const opened = await withProgress((job) => openScene(file, job, { columns }));
    const summary = summarise({ ...opened, scene: mainPartOf(opened.scene) });
    if (json) printJson(summary);
    else printTable([...factsOf(summary), ...summary.notes.map((note) => ['Note', note] as const)]);
  });
