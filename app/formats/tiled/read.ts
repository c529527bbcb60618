import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { runInNewContext } from 'node:vm';
import { FileError } from '../../core/errors.ts';
import { enclose } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoted } from '../../core/text.ts';
import { pathMaker } from '../../scene/tiles/layer-choice.ts';
import { NO_DETAILS } from '../../scene/tiles/objects.ts';
import type { MapInfo, MapLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { conform } from '../text.ts';
import { readDocument } from './document.ts';
import { Library, locate } from './library.ts';
import { readMap } from './map.ts';
import { World } from './schema.ts';

const contentsOf = (
  map: Omit<TileMapScene, 'kind' | 'tiles' | 'arts'>,
  { tiles, arts, files, notes }: Library,
): Contents => ({
  scene: { kind: 'tiles', ...map, tiles, arts },
  notes: notes.all(),
  companions: [...files],
});

export async function readTiledMap({ path }: InputFile, job: Job): Promise<Contents> {
  const library = new Library();
  const { info, ...map } = await readMap(path, [0, 0], 0, library, job);
  return contentsOf({ ...map, bounds: info.bounds, maps: [info] }, library);
}

/** A pattern places each map of the folder by two numbers in its name. */
function mapsMatching(pattern: World['patterns'][number], names: readonly string[]): World['maps'] {
  let matches: (string[] | null)[];
  try {
    // The pattern is data here, not code. The context only puts a time limit on a hostile one.
    const code = 'names.map((name) => new RegExp(regexp).exec(name))';
    matches = runInNewContext(
      code,
      { names, regexp: pattern.regexp },
      { timeout: 1000 },
    ) as typeof matches;
  } catch {
    throw new FileError(
      `the pattern ${quoted(pattern.regexp)} is not a regular expression, or is too slow`,
    );
  }
  return names.flatMap((fileName, index) => {
    const [x, y] = [1, 2].map((group) => Number(matches[index]?.[group]));
    if (!Number.isFinite(x + y)) return [];
    return {
      fileName,
      x: x * pattern.multiplierX + pattern.offsetX,
      y: y * pattern.multiplierY + pattern.offsetY,
      width: pattern.mapWidth ?? Math.abs(pattern.multiplierX),
      height: pattern.mapHeight ?? Math.abs(pattern.multiplierY),
    };
  });
}

/** A world is its maps' layers, each map moved to its place and grouped under its file's name. */
export async function readTiledWorld({ path }: InputFile, job: Job): Promise<Contents> {
  const world = conform(World, await readDocument(path, 'world'));
  const folder = dirname(path);
  const names = world.patterns.length ? (await readdir(folder)).sort() : [];
  const entries = [
    ...world.maps,
    ...world.patterns.flatMap((pattern) => mapsMatching(pattern, names)),
  ];
  if (entries.length === 0) throw new FileError('the world has no maps');
  if (entries.length > LIMITS.worldMaps)
    throw new FileError(`the world has more than ${LIMITS.worldMaps} maps`);

  const library = new Library();
  const maps: MapInfo[] = [];
  const layers: MapLayer[] = [];
  const pathFor = pathMaker();
  for (const { fileName: name, ...bounds } of entries) {
    const mapPath = locate(folder, name);
    library.files.add(mapPath);
    const map = await library.notes.optional(`map ${quoted(name)}`, () =>
      readMap(mapPath, [bounds.x, bounds.y], maps.length, library, job),
    );
    maps.push({ bounds, ...NO_DETAILS, ...map?.info, name });
    const root = pathFor(name);
    for (const layer of map?.layers ?? []) {
      layers.push({
        ...layer,
        groups: [name, ...layer.groups],
        groupDetails: [maps[layer.map], ...layer.groupDetails],
        paths: [root, ...layer.paths.map((each) => root + each)],
      });
    }
  }
  const found = maps.filter(({ settings }) => settings);
  if (found.length === 0)
    throw new FileError(`none of its maps can be read: ${library.notes.lastFailure}`);
  return contentsOf({ bounds: enclose(found.map(({ bounds }) => bounds)), maps, layers }, library);
}
