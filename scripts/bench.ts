// Prints the tables of docs/performance.md. Arguments pick sections; with none, all that can run do.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { format } from 'prettier';
import { benchConversions } from './bench/convert.ts';
import { benchEyes } from './bench/eyes.ts';
import { benchLarge } from './bench/large.ts';
import { benchMaps } from './bench/maps.ts';
import { benchSelection } from './bench/selection.ts';
import { benchPanel } from './bench/panel.ts';
import { benchScaling, benchViewers, benchViews } from './bench/splats.ts';

const { VITRAIL_CORPUS = '', VITRAIL_PEERS, VITRAIL_SPLAT_TRANSFORM, DISPLAY } = process.env;
const { VITRAIL_SHOWROOM = '', VITRAIL_CITY } = process.env;
const folder = mkdtempSync(join(tmpdir(), 'vitrail-bench-'));
const inputs = {
  corpus: resolve(VITRAIL_CORPUS),
  peers: VITRAIL_PEERS && resolve(VITRAIL_PEERS),
  folder,
};
const lacksCorpus = !VITRAIL_CORPUS && 'VITRAIL_CORPUS is not set';
const lacksShowroom =
  !VITRAIL_SHOWROOM && "VITRAIL_SHOWROOM does not name that scan's lod-meta.json";

const SECTIONS: Record<
  string,
  [obstacle: string | false, run: () => string[][] | Promise<string[][]>]
> = {
  viewers: [lacksCorpus, () => benchViewers(inputs)],
  views: [lacksCorpus, () => benchViews(inputs)],
  scaling: [lacksCorpus, () => benchScaling(inputs)],
  large: [lacksCorpus || lacksShowroom, () => benchLarge(inputs, VITRAIL_SHOWROOM, VITRAIL_CITY)],
  convert: [lacksCorpus, () => benchConversions(inputs, VITRAIL_SPLAT_TRANSFORM)],
  panel: [process.platform === 'linux' && !DISPLAY && 'there is no display', benchPanel],
  eyes: [false, () => benchEyes(folder)],
  selection: [lacksShowroom, () => benchSelection(VITRAIL_SHOWROOM)],
  maps: [false, () => benchMaps(folder)],
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
try {
  for (const name of wanted) {
    const [obstacle, run] = SECTIONS[name] ?? [
      `the sections are ${Object.keys(SECTIONS).join(', ')}`,
    ];
    if (obstacle) {
      console.error(`${name} was not measured: ${obstacle}\n`);
      continue;
    }
    const [heading, ...rows] = await run();
    const lines = [heading, heading.map(() => '---'), ...rows].map(
      (cells) => `| ${cells.join(' | ')} |`,
    );
    console.log(await format(lines.join('\n'), { parser: 'markdown' }));
  }
} finally {
  rmSync(folder, { recursive: true });
}
