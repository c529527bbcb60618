// Measures maps through the built program: opening, panning at each zoom, and export.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ENCODINGS, TILE, writeMap, writeSheets, type MapFile } from './map-files.ts';
import { CROWDED } from './crowded-maps.ts';
import { bench, bestOfEach, secondsOf, vitrail } from './measure.ts';

const [SMALL, EXPORTED, LARGE] = [128, 512, 4096];
/** Pixels to a map pixel. Each orientation's last is just before the overview takes over. */
const ZOOMS = { orthogonal: [4, 1, 0.75, 0.4, 0.16], isometric: [1, 0.75, 0.4, 0.16] };

/** The median frame at `zoom`, around the middle of a map. */
function panMs(path: string, { side, orientation }: MapFile, zoom: number): number {
  const [width, height] = [1280 / zoom, 720 / zoom];
  const [x, y] = [(side * TILE) / (orientation === 'isometric' ? 1 : 2), (side * TILE) / 2];
  const region = [x - width / 2, y - height / 2, width, height].join();
  return bench(path, '--region', region).frameMs.median;
}

const ms = (value: number): string => `${value.toFixed(1)} ms a frame`;
const square = (side: number): string => `${side}x${side}`;

function exportRows(path: string, folder: string): string[][] {
  const picture = join(folder, 'picture.png');
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen' };
  const ways: Record<string, () => unknown> = {
    'vitrail render': () => vitrail('render', path, '-o', picture),
  };
  if (!spawnSync('tmxrasterizer', ['--version'], { env }).error)
    ways.tmxrasterizer = () =>
      execFileSync('tmxrasterizer', [path, picture], { env, stdio: 'pipe' });
  return Object.entries(ways).map(([name, work]) => [
    `${name}, ${square(EXPORTED)} to a PNG of ${square(EXPORTED * TILE)}`,
    `${secondsOf(work).toFixed(1)} s`,
  ]);
}

/** Rows of a table, the first being its heading. The maps are generated into `folder`. */
export async function benchMaps(folder: string): Promise<string[][]> {
  mkdirSync(folder, { recursive: true });
  await writeSheets(folder);
  const rows = [['Maps at 1280x720', 'Measured']];
  const large: MapFile = { side: LARGE, encoding: 'zlib', orientation: 'orthogonal' };

  for (const encoding of ENCODINGS) {
    const { loadMs, peakRssMb } = bench(writeMap(folder, { ...large, encoding }), '--frames', '1');
    const figures = `${(loadMs / 1000).toFixed(1)} s, ${peakRssMb} MB`;
    rows.push([`Open ${square(LARGE)}, ${encoding}`, figures]);
  }

  const pans = [{ ...large, side: SMALL }, large].map((map) => {
    const path = writeMap(folder, map);
    return () => panMs(path, map, 1);
  });
  const [smallMs, largeMs] = bestOfEach(...pans);
  rows.push(
    [`Pan ${square(SMALL)}`, ms(smallMs)],
    [`Pan ${square(LARGE)}`, `${ms(largeMs)}, ${(largeMs / smallMs).toFixed(2)} times as long`],
  );

  for (const orientation of ['orthogonal', 'isometric'] as const) {
    const map = { ...large, orientation };
    const path = writeMap(folder, map);
    const name = `${square(LARGE)} ${orientation}`;
    for (const zoom of ZOOMS[orientation])
      rows.push([`${name}, zoom ${zoom}`, ms(panMs(path, map, zoom))]);
    rows.push([`${name}, whole`, ms(bench(path).frameMs.median)]);
  }
  for (const [name, write] of Object.entries(CROWDED)) {
    const path = write(folder);
    const { loadMs, peakRssMb, frameMs } = bench(path, '--frames', '5');
    const near = bench(path, '--frames', '5', '--region', '0,0,1280,720').frameMs.median;
    const opening = `${(loadMs / 1000).toFixed(1)} s, ${peakRssMb} MB`;
    rows.push([name, `${opening}; ${ms(frameMs.median)} whole, ${near.toFixed(1)} at zoom 1`]);
  }
  rows.push(['demo:tiles, 8 layers', ms(bench('demo:tiles').frameMs.median)]);
  return [...rows, ...exportRows(writeMap(folder, { ...large, side: EXPORTED }), folder)];
}
