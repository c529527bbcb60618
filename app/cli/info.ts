import { Command } from 'commander';
import type { OpenOptions } from '../formats/format.ts';
import { openTogether } from '../formats/open-together.ts';
import { projectFacts } from '../project/project-summary.ts';
import { factsOf, outlookOf, summarise } from '../project/summary.ts';
import { mainPartOf } from '../scene/group.ts';
import { STREAMS_ABOVE } from '../scene/stream.ts';
import { examples, printJson, printTable, withProgress } from './output.ts';
import { flagFor } from './picture-flags.ts';

export const command = new Command('info')
  .description('say what a file holds; needs no Vulkan')
  .argument('<file>', 'a scene')
  .option('--json', 'print JSON')
  .addOption(flagFor('columns'))
  .addOption(flagFor('lod'))
  .addOption(flagFor('find'))
  .addOption(flagFor('acceptChanged'))
  .addOption(flagFor('skipMissing'))
  .addHelpText('after', examples('vitrail info scan.ply', 'vitrail info level.tmx --json'))
  .action(async (file: string, { json, ...options }: OpenOptions & { json?: boolean }) => {
    const opened = await withProgress((job) =>
      openTogether([file], job, { ...options, streamsAbove: STREAMS_ABOVE.still }),
    );
    const main = opened.projectPath ? opened : { ...opened, scene: mainPartOf(opened.scene) };
    const { summary, facts = [] } = opened.projectPath ? projectFacts(opened) : {};
    if (json) printJson({ ...summarise(main), ...outlookOf(opened.scene), ...summary });
    else
      printTable([
        ...factsOf(main),
        ...facts,
        ...opened.notes.map((note) => ['Note', note] as const),
      ]);
  });
