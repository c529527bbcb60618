import type { Bitmap, Rgba } from '../../core/colour.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import { Cell, type CellBlocks } from './cell-blocks.ts';
import type { Grid, GridSettings, Point } from './grid.ts';
import type { Details, ObjectIndex, ObjectTable } from './objects.ts';

/** A rectangle of an image: one tile's picture, or the whole of an image layer. */
export interface Art extends Readonly<Rectangle> {
  readonly image: Bitmap;
}

export interface Tile extends Details {
  readonly tileset: string;
  readonly id: number;
  /** An index into the scene's `arts`. */
  readonly art: number;
  readonly frames: readonly { readonly art: number; readonly milliseconds: number }[];
  readonly offset: Point;
  /** Drawn at the size of the map's cells, not at its own. */
  readonly fitsGrid: boolean;
  readonly keepsAspect: boolean;
  /** Its art is then a marker. */
  readonly isMissing?: boolean;
}

export const BLEND_MODES = [
  'normal',
  'add',
  'multiply',
  'screen',
  'overlay',
  'darken',
  'lighten',
  'color-dodge',
  'color-burn',
  'hard-light',
  'soft-light',
  'difference',
  'exclusion',
] as const;

/** What a layer has of its own, with what its groups pass down already applied. */
export interface LayerStyle extends Details {
  readonly name: string;
  /** The names of the groups that hold it, outermost first. */
  readonly groups: readonly string[];
  readonly groupDetails: readonly Details[];
  /** An index into the scene's `maps`. */
  readonly map: number;
  /** The path of each of those groups, and last its own. See layer-choice.ts. */
  readonly paths: readonly string[];
  readonly visible: boolean;
  /** Tint, with the opacity in its alpha. */
  readonly colour: Rgba;
  readonly offset: Point;
  readonly parallax: Point;
  readonly parallaxOrigin: Point;
  readonly blendMode: (typeof BLEND_MODES)[number];
}

export interface TileLayer extends LayerStyle {
  readonly type: 'tiles';
  readonly grid: Grid;
  readonly cells: CellBlocks;
  /** No tile reaches farther than this from its cell's anchor, in pixels. */
  readonly reach: number;
}

export interface ImageLayer extends LayerStyle {
  readonly type: 'image';
  readonly art?: number;
  /** Its image's name, as the map gives it. */
  readonly source: string;
  /** In place of art, if that could not be read: the size that the map remembers. */
  readonly missing?: Size;
  readonly repeats: readonly [x: boolean, y: boolean];
}

export interface ObjectLayer extends LayerStyle {
  readonly type: 'objects';
  readonly grid: Grid;
  readonly objects: ObjectTable;
  readonly index: ObjectIndex;
  readonly shapeColour: Rgba;
}

export type MapLayer = TileLayer | ImageLayer | ObjectLayer;

/** One map file. */
export interface MapInfo extends Details {
  readonly name: string;
  readonly bounds: Rectangle;
  /** Left out if it is a map of a world that could not be read. */
  readonly settings?: GridSettings & { readonly width: number; readonly infinite: boolean };
}

/** A Tiled map, or a world of them. All positions are map pixels, in doubles. */
export interface TileMapScene {
  readonly kind: 'tiles';
  /** What Tiled's own exporter draws. */
  readonly bounds: Rectangle;
  readonly backgroundColour?: Rgba;
  readonly maps: readonly MapInfo[];
  /** Bottom first. */
  readonly layers: readonly MapLayer[];
  /** Only those that the map uses. */
  readonly tiles: readonly Tile[];
  readonly arts: readonly Art[];
}

export const tileOf = (scene: Pick<TileMapScene, 'tiles'>, cell: number): Tile =>
  scene.tiles[(cell & Cell.NUMBER) - 1];

/** As in Tiled, a frame includes its last millisecond, and one of no length ends the animation. */
export function artAt({ art, frames }: Tile, seconds: number): number {
  if (frames.length === 0) return art;
  let period = 0;
  for (const { milliseconds } of frames) period += milliseconds || Infinity;
  let left = Math.max(0, Math.round(seconds * 1000) - 1) % period;
  for (const frame of frames) {
    left -= frame.milliseconds || Infinity;
    if (left < 0) return frame.art;
  }
  return art;
}

export function countTiles({ layers }: TileMapScene): number {
  const inLayer = (layer: MapLayer): number => {
    if (layer.type === 'tiles') return layer.cells.count;
    return layer.type === 'objects' ? layer.index.tileCount : 0;
  };
  return layers.reduce((sum, layer) => sum + inLayer(layer), 0);
}

/** Those that may be large. */
export function arraysOf(layer: MapLayer): ArrayBufferView[] {
  if (layer.type !== 'objects') return layer.type === 'tiles' ? layer.cells.slabs : [];
  return [layer.objects.numbers, layer.objects.words, layer.index.rows, layer.index.ranks];
}
