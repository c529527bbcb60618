// Maps that are large in other ways than their cells. They use the sheets of map-files.ts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../app/core/random.ts';
import { TILE } from './map-files.ts';

const OBJECTS = 3_000_000;
const TILE_SIZE = `tilewidth="${TILE}" tileheight="${TILE}"`;

const times = (count: number, make: (index: number) => string, between = '\n'): string =>
  Array.from({ length: count }, (_, index) => make(index)).join(between);

const tmx = (side: number, layers: string): string =>
  `<map orientation="orthogonal" width="${side}" height="${side}" ${TILE_SIZE}>
<tileset firstgid="1" name="tiles" ${TILE_SIZE}><image source="orthogonal.png"/></tileset>
${layers}</map>`;

/** `fill` is the share of cells that hold a tile. */
function layer(side: number, fill: number, random: () => number): string {
  const cell = () => String(random() < fill ? 1 + Math.floor(128 * random()) : 0);
  const data = `<data encoding="csv">${times(side * side, cell, ',')}</data>`;
  return `<layer name="layer" width="${side}" height="${side}">${data}</layer>`;
}

function save(folder: string, name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function objects(folder: string, name: string, kind: string): string {
  const [random, side] = [seededRandom(3), 4096];
  const place = () => Math.floor(side * TILE * random());
  const object = (id: number) =>
    `<object id="${id + 1}" ${kind}x="${place()}" y="${place()}" width="16" height="16"/>`;
  return save(
    folder,
    name,
    tmx(side, `<objectgroup name="all">${times(OBJECTS, object)}</objectgroup>`),
  );
}

function world(folder: string): string {
  const [random, side, across] = [seededRandom(4), 60, 32];
  const maps = Array.from({ length: across ** 2 }, (_, i) => {
    const fileName = `room-${i}.tmx`;
    save(
      folder,
      fileName,
      tmx(side, [1, 0.3, 0.1].map((fill) => layer(side, fill, random)).join('')),
    );
    return { fileName, x: (i % across) * side * TILE, y: Math.floor(i / across) * side * TILE };
  });
  return save(folder, 'rooms.world', JSON.stringify({ maps }));
}

/** Each writes its files into a folder, and returns the one to open. */
export const CROWDED: Record<string, (folder: string) => string> = {
  '10,000 layers of 8x8'(folder) {
    const random = seededRandom(2);
    return save(
      folder,
      'layers.tmx',
      tmx(
        8,
        times(10_000, () => layer(8, 1, random)),
      ),
    );
  },
  '3 million tile objects': (folder) => objects(folder, 'tile-objects.tmx', 'gid="1" '),
  '3 million rectangles': (folder) => objects(folder, 'rectangles.tmx', ''),
  'A world of 1,024 maps of 60x60, in 3 layers': world,
};
