// An island map with what a game's would have: layers, animated water, and tiles taller than cells.
import { WHITE, type Bitmap } from '../core/colour.ts';
import { CellBlocks } from '../scene/tiles/cell-blocks.ts';
import { Grid } from '../scene/tiles/grid.ts';
import { NO_DETAILS } from '../scene/tiles/objects.ts';
import type { Art, Tile, TileLayer, TileMapScene } from '../scene/tiles/tile-map.ts';
import * as art from './island-tiles.ts';
import { noise, speckle } from './noise.ts';

const [COLUMNS, ROWS] = [80, 45];

const TERRAINS: readonly art.Terrain[] = [
  { name: 'Shelf', level: 0.27, fill: '#2f72a6', fleck: '#3679ac', rim: '#2b659b' },
  { name: 'Shallows', level: 0.36, fill: '#48a5c4', fleck: '#6cc0d6', rim: '#3b8cb6' },
  { name: 'Sand', level: 0.43, fill: '#ecd9a0', fleck: '#d9c187', rim: '#eefaf8', side: '#a8e0e4' },
  {
    name: 'Grass',
    level: 0.48,
    fill: '#7fbd5a',
    fleck: '#67a94e',
    rim: '#5c9c4a',
    side: '#c9b27a',
  },
  {
    name: 'Hills',
    level: 0.66,
    fill: '#5ea552',
    fleck: '#4a9148',
    rim: '#8fcb68',
    side: '#7d5c3e',
  },
  {
    name: 'Peaks',
    level: 0.78,
    fill: '#a3a7a8',
    fleck: '#898e94',
    rim: '#cfd3d2',
    side: '#5f6470',
  },
];

function heightAt(x: number, y: number): number {
  const offShore = Math.hypot((2 * x) / COLUMNS - 1, (2 * y) / ROWS - 1);
  return 1.1 * noise(x / 13, y / 13, 14) + 0.13 - 0.62 * offShore ** 4;
}

const grid = new Grid({
  orientation: 'orthogonal',
  renderorder: 'right-down',
  height: ROWS,
  tilewidth: art.TILE,
  tileheight: art.TILE,
  hexsidelength: 0,
  staggeraxis: 'y',
  staggerindex: 'odd',
  skewx: 0,
  skewy: 0,
});

function layer(name: string, cellAt: (x: number, y: number) => number): TileLayer {
  const cells = new CellBlocks();
  for (let y = 0; y < ROWS; y++) {
    cells.setRow(
      0,
      y,
      Uint32Array.from({ length: COLUMNS }, (_, x) => cellAt(x, y)),
      0,
      COLUMNS,
    );
  }
  return {
    type: 'tiles',
    name,
    groups: [],
    groupDetails: [],
    map: 0,
    paths: [`/${name}`],
    visible: true,
    colour: WHITE,
    offset: [0, 0],
    parallax: [1, 1],
    parallaxOrigin: [0, 0],
    blendMode: 'normal',
    ...NO_DETAILS,
    grid,
    cells,
    reach: 2 * art.TILE,
  };
}

export function archipelago(): TileMapScene {
  const arts: Art[] = [];
  const tiles: Tile[] = [];
  /** Returns the cell that shows the new tile. */
  const addTile = (kind: string, ...images: Bitmap[]): number => {
    const frames = images.map((image) => ({
      art: arts.push({ x: 0, y: 0, width: image.width, height: image.height, image }) - 1,
      milliseconds: 400,
    }));
    return tiles.push({
      tileset: 'islands',
      id: tiles.length,
      art: frames[0].art,
      frames: frames.length > 1 ? frames : [],
      offset: [(art.TILE - images[0].width) / 2, 0],
      fitsGrid: false,
      keepsAspect: false,
      className: '',
      properties: [{ name: 'kind', value: kind }],
    });
  };
  const pick = (cells: readonly number[], x: number, y: number): number =>
    cells[Math.floor(speckle(x, y, 2) * cells.length)];
  const cornersOf = (x: number, y: number): number[] =>
    [0, 1, 2, 3].map((i) => heightAt(x + (i & 1), y + (i >> 1)));

  const waves = [0, 1, 2, 3, 4, 5].map((variant) =>
    addTile('sea', ...[0, 1, 2, 1].map((frame) => art.sea(frame, variant))),
  );
  const grounds = TERRAINS.map((terrain) => {
    const byCorners = Array.from({ length: 16 }, (_, corners) =>
      [0, 1, 2].map(
        (variant) =>
          corners && addTile(terrain.name.toLowerCase(), art.ground(terrain, corners, variant)),
      ),
    );
    return layer(terrain.name, (x, y) => {
      const corners = cornersOf(x, y).reduce(
        (bits, height, i) => bits | (Number(height > terrain.level) << i),
        0,
      );
      return pick(byCorners[corners], x, y);
    });
  });

  const green = addTile('tree', art.roundTree(['#8fd06a', '#55a550', '#3a8446', '#28633f']));
  const pink = addTile('tree', art.roundTree(['#ffe0ea', '#f7aec6', '#dd82a8', '#a85c8c']));
  const pine = addTile('tree', art.pine());
  const houses = [
    addTile('house', art.cottage(['#d0563f', '#a83e30'])),
    addTile('house', art.cottage(['#56749e', '#405a80'])),
  ];
  const blooms = ['#fff6d8', '#ffd84f', '#ff8fa3'].map((colour) =>
    addTile('flowers', art.flowers(colour)),
  );
  const scenery = layer('Scenery', (x, y) => {
    const [low, high] = [Math.min(...cornersOf(x, y)), Math.max(...cornersOf(x, y))];
    if (low < 0.48 || TERRAINS.some(({ level }) => low <= level && level < high) || low > 0.78)
      return 0;
    const [woods, chance] = [noise(x / 6, y / 6, 30), speckle(x, y, 5)];
    if (low > 0.66) return chance < woods ? pine : 0;
    if (woods > 0.55) return chance < 0.7 ? pick([green, green, green, green, pink], x, y) : 0;
    if (woods < 0.4 && x % 3 === 0 && y % 2 === 0 && chance < 0.55) return pick(houses, x, y);
    return chance > 0.8 ? pick(blooms, x, y) : 0;
  });

  const bounds = { x: 0, y: 0, width: COLUMNS * art.TILE, height: ROWS * art.TILE };
  const settings = { ...grid.settings, width: COLUMNS, infinite: false };
  return {
    kind: 'tiles',
    bounds,
    maps: [{ name: 'Archipelago', bounds, settings, ...NO_DETAILS }],
    backgroundColour: [0x27 / 255, 0x58 / 255, 0x8f / 255, 1],
    layers: [layer('Sea', (x, y) => pick(waves, x, y)), ...grounds, scenery],
    tiles,
    arts,
  };
}
