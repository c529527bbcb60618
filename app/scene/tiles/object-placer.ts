// Where an object lies in its layer. This is worked out when it is needed, and never stored.
import { radians, sameSize } from '../../core/geometry.ts';
import { Cell } from './cell-blocks.ts';
import { cellOf, formOf, NUMBER, type Form } from './objects.ts';
import { placeTile } from './placement.ts';
import { tileOf, type ObjectLayer, type TileMapScene } from './tile-map.ts';

/** Tiled's size for a shape that has none. */
const SIZELESS = 20;

export type PlacedLayer = Pick<ObjectLayer, 'objects' | 'grid' | 'offset'>;

/** Its fields describe the object that was last placed. */
export class ObjectPlacer {
  /** From the object's own coordinates to the layer's, in the order of an `Affine`. */
  readonly transform = new Float64Array(6);
  /** A shape's box, in its own coordinates. */
  readonly own = { x: 0, y: 0, width: 0, height: 0 };
  /** Where the top left, top right, bottom left and bottom right of its art or its box land. */
  readonly corners = new Float64Array(8);
  /** The upright box around those. */
  readonly box = { x: 0, y: 0, width: 0, height: 0 };

  constructor(private readonly scene: Pick<TileMapScene, 'tiles' | 'arts'>) {}

  place(layer: PlacedLayer, row: number): Form {
    const { transform, corners, box } = this;
    const form = formOf(layer.objects, row);
    this.pose(layer, row, form);
    const isAsDrawn = form.kind === 'tile' ? this.standTile(layer, row, form) : false;
    if (form.kind !== 'tile') this.frameShape(layer, row, form);
    for (let i = 0; i < 8; i += 2) {
      const x = corners[i];
      corners[i] = transform[0] * x + transform[2] * corners[i + 1] + transform[4];
      corners[i + 1] = transform[1] * x + transform[3] * corners[i + 1] + transform[5];
    }
    if (isAsDrawn) this.settle(layer);
    box.x = Math.min(corners[0], corners[2], corners[4], corners[6]);
    box.y = Math.min(corners[1], corners[3], corners[5], corners[7]);
    box.width = Math.max(corners[0], corners[2], corners[4], corners[6]) - box.x;
    box.height = Math.max(corners[1], corners[3], corners[5], corners[7]) - box.y;
    return form;
  }

  /** Puts the object's own origin at its place on the map, and turns it about that. */
  private pose({ objects: { numbers }, grid }: PlacedLayer, row: number, { kind }: Form): void {
    const { transform } = this;
    const space = grid.objectSpace;
    const at = row * NUMBER.end;
    const angle = radians(numbers[at + NUMBER.rotation]);
    const cos = angle ? Math.cos(angle) : 1;
    const sin = angle ? Math.sin(angle) : 0;
    // Outlines lie on the map's own plane. Tiles, text and pins face the viewer.
    const faces = kind === 'tile' || kind === 'text' || kind === 'point';
    for (let i = 0; i < 4; i += 2) {
      const x = faces ? 1 - i / 2 : space[i];
      const y = faces ? i / 2 : space[i + 1];
      transform[i] = cos * x - sin * y;
      transform[i + 1] = sin * x + cos * y;
    }
    const x = numbers[at + NUMBER.x];
    const y = numbers[at + NUMBER.y];
    transform[4] = space[0] * x + space[2] * y + space[4];
    transform[5] = space[1] * x + space[3] * y + space[5];
  }

  /** Returns whether its art is not flipped, turned or scaled. */
  private standTile({ objects, grid }: PlacedLayer, row: number, { align }: Form): boolean {
    const { own: stand, scene } = this;
    const at = row * NUMBER.end;
    const cell = cellOf(objects, row);
    const tile = tileOf(scene, cell);
    const art = scene.arts[tile.art];
    stand.width = objects.numbers[at + NUMBER.width] || art.width;
    stand.height = objects.numbers[at + NUMBER.height] || art.height;
    stand.x = -align[0] * stand.width;
    stand.y = (1 - align[1]) * stand.height;
    placeTile(this.corners, tile, art, cell, stand, grid.settings.orientation === 'hexagonal');
    const isTurned = (cell & ~Cell.NUMBER) !== 0 || objects.numbers[at + NUMBER.rotation] !== 0;
    return !isTurned && sameSize(stand, art);
  }

  /** Tiled copies such art pixel for pixel, so it goes to the nearest whole pixel of the map. */
  private settle({ offset }: PlacedLayer): void {
    const { corners, own } = this;
    const x = Math.round(corners[0] + offset[0]) - offset[0];
    const y = Math.round(corners[1] + offset[1]) - offset[1];
    this.setCorners(x, y, own.width, own.height);
  }

  private frameShape({ objects }: PlacedLayer, row: number, { kind, points }: Form): void {
    const { own } = this;
    own.x = own.y = 0;
    own.width = kind === 'point' ? 0 : objects.numbers[row * NUMBER.end + NUMBER.width];
    own.height = kind === 'point' ? 0 : objects.numbers[row * NUMBER.end + NUMBER.height];
    if (points?.length) {
      let right = (own.x = points[0]);
      let bottom = (own.y = points[1]);
      for (let i = 2; i < points.length; i += 2) {
        own.x = Math.min(own.x, points[i]);
        own.y = Math.min(own.y, points[i + 1]);
        right = Math.max(right, points[i]);
        bottom = Math.max(bottom, points[i + 1]);
      }
      own.width = right - own.x;
      own.height = bottom - own.y;
    } else if (own.width === 0 && own.height === 0 && kind !== 'point' && kind !== 'text') {
      own.x = own.y = -SIZELESS / 2;
      own.width = own.height = SIZELESS;
    }
    this.setCorners(own.x, own.y, own.width, own.height);
  }

  private setCorners(x: number, y: number, width: number, height: number): void {
    for (let corner = 0; corner < 4; corner++) {
      this.corners[2 * corner] = corner & 1 ? x + width : x;
      this.corners[2 * corner + 1] = corner & 2 ? y + height : y;
    }
  }
}

/** How far text may run out of its box. Only a font could say exactly. */
export const overflowOf = ({ text }: Form): number =>
  text ? 1.2 * text.pixelSize * (text.text.length + 1) : 0;
