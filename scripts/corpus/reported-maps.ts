// Each of the reported maps against Tiled's own picture of it, through the built command line.
import { join } from 'node:path';
import { maxDifference, pixelAt } from '../../app/core/difference.ts';
import { sameSize, sizeText } from '../../app/core/geometry.ts';
import { readImage } from '../../app/formats/image.ts';
import type { Summary } from '../../app/project/summary.ts';
import { vitrail, withOutput } from './run.ts';

interface Right {
  /** What its one note says. Left out, it has none. */
  readonly note?: RegExp;
  /** The top left of a cell with a marker, whose slanted lines are smoothed in another way than Qt's. */
  readonly marked?: readonly [x: number, y: number];
}

const CELL = 16;
const CASES: Record<string, Right> = {
  'old-json.json': {},
  'bmp.tmx': {},
  'shape-under.tmx': {},
  'missing-map.world': { note: /map "gone.tmx": no such file/ },
  'missing-unneeded.tmx': { note: /image "gone.png": no such file/ },
  'id-past-end.tmx': { note: /has no tile 8/, marked: [48, 32] },
};

async function check(file: string, { note, marked }: Right): Promise<string> {
  const { notes } = JSON.parse(await vitrail('info', file, '--json')) as Summary;
  if (note ? notes.length !== 1 || !note.test(notes[0]) : notes.length > 0)
    throw new Error(`its notes are ${JSON.stringify(notes)}`);
  const ours = await withOutput('map.png', async (output) => {
    await vitrail('render', file, '--validate', '-o', output);
    return readImage(output);
  });
  const theirs = await readImage(file.replace(/\.\w+$/, '.tiled.png'));
  if (!sameSize(ours, theirs)) throw new Error(`${sizeText(ours)}, not ${sizeText(theirs)}`);
  if (marked) {
    const [x, y] = marked;
    const [edge, cross] = [pixelAt(ours, x, y + 8), pixelAt(ours, x + 4, y + 4)];
    if (![edge, cross].every((pixel) => pixel.join() === '255,0,0,255'))
      throw new Error('no marker');
    for (const { pixels, width } of [ours, theirs])
      for (let row = y; row < y + CELL; row++)
        pixels.fill(0, 4 * (row * width + x), 4 * (row * width + x + CELL));
  }
  const difference = maxDifference(ours, theirs);
  if (difference > 0) throw new Error(`up to ${difference} of 255 from Tiled's picture`);
  return ["Tiled's picture", ...notes].join('; ');
}

/** `reportedFolder` holds `maps/`. A check throws if it fails. */
export const mapChecks = (reportedFolder: string): { name: string; run(): Promise<string> }[] =>
  Object.entries(CASES).map(([name, right]) => ({
    name: `maps/${name}`,
    run: () => check(join(reportedFolder, 'maps', name), right),
  }));
