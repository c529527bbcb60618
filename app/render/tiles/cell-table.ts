// When tiles are a few pixels wide, their triangles cost far more than their pixels. A layer whose
// tiles are all of one size is then drawn as one sprite, and each pixel looks its tile up in a
// table of the cells in view. The picture is the same.
import type { Rectangle, Size } from '../../core/geometry.ts';
import { levelFor } from '../../scene/tiles/art-levels.ts';
import type { Lines } from '../../scene/tiles/grid.ts';
import { sharedBox, type SharedBox } from '../../scene/tiles/shared-box.ts';
import {
  artAt,
  type MapLayer,
  type TileLayer,
  type TileMapScene,
} from '../../scene/tiles/tile-map.ts';
import { Cell } from '../../scene/tiles/cell-blocks.ts';
import type { AtlasIndex } from './atlas.ts';
import { AT, type Run, type Screen, type SpriteList } from './sprite-list.ts';

/** Costs on lavapipe, where a sprite's pixel is 1: a sprite's triangles, and a table's pixel. */
const SPRITE_COST = 45;
const LOOKUP_COST = 1.7;
const MOST_ENTRIES = 2 ** 22;

/** An entry is a cell's flips, this bit, and the art's y and x in the atlas. */
const HAS_TILE = 2 ** 28;
const PLACE_BITS = 14;

export class CellTable {
  /** For the shader: how far odd lines are shifted, and a tile's width and height, in steps. */
  readonly lineShift: number;
  readonly tileSteps: readonly number[];

  /** Where the tile of line 0 and column 0 has its top left. */
  private readonly originX: number;
  private readonly originY: number;
  private readonly bounds: Rectangle;
  private readonly art: Size;
  /** This frame's table, in columns and lines, and where it starts in the list. */
  private readonly table = { left: 0, top: 0, columns: 0, lines: 0, start: 0, filled: 0 };
  private readonly range = { left: 0, top: 0, right: 0, bottom: 0 };
  private readonly corners = new Float64Array(8);

  /** Undefined if the layer's tiles do not fit a table. `entries` has room for every tile number. */
  static for(
    scene: TileMapScene,
    layer: MapLayer,
    atlas: AtlasIndex,
    list: SpriteList,
    entries: Uint32Array,
  ) {
    // A blend mode mixes each tile with what is below, not the sum of overlapping tiles.
    if (layer.type !== 'tiles' || layer.blendMode !== 'normal') return undefined;
    const { lines } = layer.grid;
    if (!lines || Math.max(atlas.size.width, atlas.size.height) > 2 ** PLACE_BITS) return undefined;
    const box = sharedBox(scene, layer);
    if (!box || box.width > lines.pitch || (lines.runUp && box.height > lines.step))
      return undefined;
    return new CellTable(scene, layer, lines, box, atlas, list, entries);
  }

  private constructor(
    private readonly scene: TileMapScene,
    private readonly layer: TileLayer,
    private readonly lines: Lines,
    private readonly box: SharedBox,
    private readonly atlas: AtlasIndex,
    private readonly list: SpriteList,
    /** This frame's, by the number in a cell. Tables take turns with it. */
    private readonly entries: Uint32Array,
  ) {
    const { grid, cells, reach } = layer;
    this.lineShift = lines.shift;
    this.tileSteps = [box.width / lines.pitch, box.height / lines.step];
    this.originX = grid.anchorX(0, 0) + box.x;
    this.originY = grid.anchorY(0, 0) + box.y;
    const { x, y, width, height } = grid.boundsOf(cells.extent);
    const margin = 2 * reach;
    this.bounds = { x: x - reach, y: y - reach, width: width + margin, height: height + margin };
    this.art = scene.arts[scene.tiles[box.numbers[0] - 1].art];
  }

  /** Adds the table and its sprite to the list, unless plain sprites would be quicker. */
  addIfQuicker(run: Run, screen: Screen, seconds: number): boolean {
    const { table, box, lines, layer, list, art } = this;
    const tileWidth = box.width * screen.scaleX;
    const tileHeight = box.height * screen.scaleY;
    this.frame(screen.visible);
    const entries = table.columns * table.lines;
    const entryPixels = lines.pitch * screen.scaleX * lines.step * screen.scaleY;
    const cost = entries * (1 + LOOKUP_COST * entryPixels * Math.ceil(box.height / lines.step));
    const leastTiles = cost / (tileWidth * tileHeight + SPRITE_COST);
    if (entries > MOST_ENTRIES || Math.min(entries, layer.cells.count) <= leastTiles) return false;

    const levels = this.atlas.places[this.scene.tiles[box.numbers[0] - 1].art];
    const level = levelFor(Math.max(art.width / tileWidth, art.height / tileHeight), levels.length);
    this.fill(screen.visible, level, seconds);
    if (table.filled < leastTiles) {
      list.count = table.start / AT.end;
      return false;
    }
    run.first = list.count;
    run.isMinified = levels[level].width > tileWidth || levels[level].height > tileHeight;
    this.addSprite(screen, levels[level]);
    return true;
  }

  /** Chooses the columns and lines. The first line is even, so that odd ones stay odd. */
  private frame(visible: Rectangle): void {
    const { table, bounds, originX, originY } = this;
    const { pitch, step } = this.lines;
    const right = Math.min(visible.x + visible.width, bounds.x + bounds.width);
    const bottom = Math.min(visible.y + visible.height, bounds.y + bounds.height);
    const top = Math.max(visible.y, bounds.y) - this.box.height;
    table.left = Math.floor((Math.max(visible.x, bounds.x) - originX) / pitch) - 1;
    table.top = 2 * Math.floor((top - originY) / step / 2);
    table.columns = Math.max(0, Math.ceil((right - originX) / pitch) + 1 - table.left);
    table.lines = Math.max(0, Math.ceil((bottom - originY) / step) + 1 - table.top);
  }

  private fill(visible: Rectangle, level: number, seconds: number): void {
    const { table, list, layer, box } = this;
    for (let i = 0; i < box.numbers.length; i++) {
      const number = box.numbers[i];
      const { x, y } = this.atlas.places[artAt(this.scene.tiles[number - 1], seconds)][level];
      this.entries[number] = HAS_TILE | (y << PLACE_BITS) | x;
    }
    const size = table.columns * table.lines;
    table.start = list.reserve(Math.ceil(size / AT.end));
    table.filled = 0;
    list.integers.fill(0, table.start, table.start + size);
    layer.cells.forEach(layer.grid.cellsNear(visible, layer.reach, this.range), this.enter);
  }

  private readonly enter = (x: number, y: number, cell: number): void => {
    const { table } = this;
    const { grid } = this.layer;
    const line = grid.lineOf(x, y) - table.top;
    const column = grid.placeInLine(x, y) - table.left;
    if (line < 0 || line >= table.lines || column < 0 || column >= table.columns) return;
    this.list.integers[table.start + line * table.columns + column] =
      (cell & ~Cell.NUMBER) | this.entries[cell & Cell.NUMBER];
    table.filled++;
  };

  private addSprite(screen: Screen, art: Rectangle): void {
    const { table, corners, list } = this;
    for (let corner = 0; corner < 4; corner++) {
      const column = table.left + (corner & 1 ? table.columns : 0);
      const line = table.top + (corner & 2 ? table.lines : 0);
      corners[2 * corner] = this.originX + column * this.lines.pitch;
      corners[2 * corner + 1] = this.originY + line * this.lines.step;
    }
    const at = list.add(corners, screen, art);
    list.floats[at + AT.tableStart] = table.start;
    list.floats[at + AT.repeats] = table.columns;
    list.floats[at + AT.repeats + 1] = table.lines;
  }
}
