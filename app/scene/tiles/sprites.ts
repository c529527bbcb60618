// Lists what a layer shows in a rectangle, in the order to draw it. The cost follows the rectangle.
import type { Rectangle } from '../../core/geometry.ts';
import type { Grid } from './grid.ts';
import { ObjectFinder, type Wanted } from './object-index.ts';
import { cellOf, type Form } from './objects.ts';
import { placeTile } from './placement.ts';
import {
  artAt,
  tileOf,
  type ImageLayer,
  type MapLayer,
  type ObjectLayer,
  type TileLayer,
  type TileMapScene,
} from './tile-map.ts';

/** `corners` is as `placeTile` fills it, and is reused. `cell` is 0 for an image layer. */
export type SpriteVisitor = (
  corners: Float64Array,
  art: number,
  opacity: number,
  cell: number,
) => void;

/** Where a layer's own origin lies on the map along one axis, when the view is centred on `focus`. */
export function layerOrigin(layer: MapLayer, axis: 0 | 1, focus: number | undefined): number {
  if (focus === undefined) return layer.offset[axis];
  return layer.offset[axis] + (focus - layer.parallaxOrigin[axis]) * (1 - layer.parallax[axis]);
}

export function overlaps(corners: Float64Array, { x, y, width, height }: Rectangle): boolean {
  return (
    Math.max(corners[0], corners[2], corners[4], corners[6]) > x &&
    Math.min(corners[0], corners[2], corners[4], corners[6]) < x + width &&
    Math.max(corners[1], corners[3], corners[5], corners[7]) > y &&
    Math.min(corners[1], corners[3], corners[5], corners[7]) < y + height
  );
}

const EVERY_TILE: Wanted = { kinds: 'tiles', onlyLarge: false };
const LARGE_TILES: Wanted = { kinds: 'tiles', onlyLarge: true };

export class SpriteLister {
  private readonly corners = new Float64Array(8);
  private readonly stand = { x: 0, y: 0, width: 0, height: 0 };
  private readonly range = { left: 0, top: 0, right: 0, bottom: 0 };
  /** The column, row and cell of each one found, and a key that sorts it into drawing order. */
  private found = new Int32Array(0);
  private order = new Float64Array(0);
  private foundCount = 0;

  private readonly finder: ObjectFinder;
  /** What `listObjects` was last given, so that it needs no closure. */
  private listing?: { layer: ObjectLayer; seconds: number; visit: SpriteVisitor };

  constructor(private readonly scene: TileMapScene) {
    this.finder = new ObjectFinder(scene);
  }

  /** `region` is in the layer's own coordinates. */
  list(layer: MapLayer, region: Rectangle, seconds: number, visit: SpriteVisitor): void {
    if (layer.type === 'tiles') this.listCells(layer, region, seconds, visit);
    else if (layer.type === 'image') this.listImage(layer, region, visit);
    else this.listObjects(layer, region, seconds, visit, false);
  }

  listObjects(
    layer: ObjectLayer,
    region: Rectangle,
    seconds: number,
    visit: SpriteVisitor,
    onlyLarge: boolean,
  ): void {
    const listing = (this.listing ??= { layer, seconds, visit });
    listing.layer = layer;
    listing.seconds = seconds;
    listing.visit = visit;
    this.finder.find(layer, region, onlyLarge ? LARGE_TILES : EVERY_TILE, this.visitObject);
  }

  private readonly visitObject = (row: number, { opacity }: Form): void => {
    if (!this.listing) return;
    const { layer, seconds, visit } = this.listing;
    const cell = cellOf(layer.objects, row);
    visit(this.finder.corners, artAt(tileOf(this.scene, cell), seconds), opacity, cell);
  };

  private readonly collect = (x: number, y: number, cell: number): void => {
    if (this.foundCount === this.order.length) {
      const larger = new Int32Array(3 * Math.max(1024, 2 * this.foundCount));
      larger.set(this.found);
      this.found = larger;
      this.order = new Float64Array(larger.length / 3);
    }
    const at = 3 * this.foundCount++;
    this.found[at] = x;
    this.found[at + 1] = y;
    this.found[at + 2] = cell;
  };

  /** Leaves in `order` the indices of what was found. Plain numbers sort far faster than pairs. */
  private sortFound(grid: Grid): void {
    const { found, order, foundCount } = this;
    for (let i = 0; i < foundCount; i++) order[i] = i;
    if (grid.drawsInRowOrder) return;
    const last = foundCount - 1;
    const downwards = grid.runsUp ? -1 : 1;
    for (let i = 0; i < foundCount; i++) {
      const line = downwards * grid.lineOf(found[3 * i], found[3 * i + 1]);
      order[i] = line * foundCount + (grid.reversesLines ? last - i : i);
    }
    order.subarray(0, foundCount).sort();
    for (let i = 0; i < foundCount; i++) {
      const place = order[i] - Math.floor(order[i] / foundCount) * foundCount;
      order[i] = grid.reversesLines ? last - place : place;
    }
  }

  private listCells(
    layer: TileLayer,
    region: Rectangle,
    seconds: number,
    visit: SpriteVisitor,
  ): void {
    const { scene, corners, stand } = this;
    const { grid } = layer;
    this.foundCount = 0;
    layer.cells.forEach(grid.cellsNear(region, layer.reach, this.range), this.collect);
    const { found, order, foundCount } = this;
    this.sortFound(grid);

    const isHexagonal = grid.settings.orientation === 'hexagonal';
    for (let i = 0; i < foundCount; i++) {
      const at = 3 * order[i];
      const cell = found[at + 2];
      const tile = tileOf(scene, cell);
      const art = artAt(tile, seconds);
      stand.x = grid.anchorX(found[at], found[at + 1]);
      stand.y = grid.anchorY(found[at], found[at + 1]);
      stand.width = tile.fitsGrid ? grid.settings.tilewidth : scene.arts[tile.art].width;
      stand.height = tile.fitsGrid ? grid.settings.tileheight : scene.arts[tile.art].height;
      placeTile(corners, tile, scene.arts[art], cell, stand, isHexagonal);
      if (overlaps(corners, region)) visit(corners, art, 1, cell);
    }
  }

  /** A repeating image is one sprite, a whole number of copies wide and high. */
  private listImage({ art, repeats }: ImageLayer, region: Rectangle, visit: SpriteVisitor): void {
    if (art === undefined) return;
    const { corners } = this;
    const { width, height } = this.scene.arts[art];
    const left = repeats[0] ? Math.floor(region.x / width) : 0;
    const right = repeats[0] ? Math.ceil((region.x + region.width) / width) : 1;
    const top = repeats[1] ? Math.floor(region.y / height) : 0;
    const bottom = repeats[1] ? Math.ceil((region.y + region.height) / height) : 1;
    for (let corner = 0; corner < 4; corner++) {
      corners[corner * 2] = (corner & 1 ? right : left) * width;
      corners[corner * 2 + 1] = (corner & 2 ? bottom : top) * height;
    }
    if (overlaps(corners, region)) visit(corners, art, 1, 0);
  }
}
