import type { Bitmap, Rgba } from '../../core/colour.ts';
import type { Rectangle } from '../../core/geometry.ts';
import { Cell, type CellBlocks } from './cell-blocks.ts';
import type { Affine, Grid, Point } from './grid.ts';

export type Properties = readonly { readonly name: string; readonly value: string }[];

/** A rectangle of an image: one tile's picture, or the whole of an image layer. */
export interface Art extends Readonly<Rectangle> {
  readonly image: Bitmap;
}

export interface Tile {
  readonly tileset: string;
  readonly id: number;
  /** An index into the scene's `arts`. */
  readonly art: number;
  readonly frames: readonly { readonly art: number; readonly milliseconds: number }[];
  readonly offset: Point;
  /** Drawn at the size of the map's cells, not at its own. */
  readonly fitsGrid: boolean;
  readonly keepsAspect: boolean;
  readonly properties: Properties;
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
export interface LayerStyle {
  readonly name: string;
  /** The names of the groups that hold it, outermost first. */
  readonly groups: readonly string[];
  /** The path of each of those groups, and last its own. See layer-choice.ts. */
  readonly paths: readonly string[];
  readonly visible: boolean;
  /** Tint, with the opacity in its alpha. */
  readonly colour: Rgba;
  readonly offset: Point;
  readonly parallax: Point;
  readonly parallaxOrigin: Point;
  readonly blendMode: (typeof BLEND_MODES)[number];
  readonly properties: Properties;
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
  readonly repeats: readonly [x: boolean, y: boolean];
}

export interface TileObject {
  readonly cell: number;
  /** Where the art's top left, top right, bottom left and bottom right corners land, as x, y. */
  readonly corners: Float64Array;
  readonly opacity: number;
}

export interface TextStyle {
  readonly text: string;
  readonly family: string;
  readonly pixelSize: number;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
  readonly strikeout: boolean;
  readonly wrap: boolean;
  /** From 0 at the left or top to 1 at the right or bottom. */
  readonly align: Point;
}

export interface Shape {
  readonly kind: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text';
  /** From the shape's own coordinates to the layer's. */
  readonly transform: Affine;
  readonly width: number;
  readonly height: number;
  readonly points: readonly Point[];
  readonly text?: TextStyle;
  readonly colour: Rgba;
}

export interface ObjectLayer extends LayerStyle {
  readonly type: 'objects';
  readonly objects: readonly TileObject[];
  readonly shapes: readonly Shape[];
}

export type MapLayer = TileLayer | ImageLayer | ObjectLayer;

/** A Tiled map, or a world of them. All positions are map pixels, in doubles. */
export interface TileMapScene {
  readonly kind: 'tiles';
  /** What Tiled's own exporter draws. */
  readonly bounds: Rectangle;
  readonly backgroundColour?: Rgba;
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
    return layer.type === 'objects' ? layer.objects.length : 0;
  };
  return layers.reduce((sum, layer) => sum + inLayer(layer), 0);
}
