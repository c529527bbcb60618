import { resolve } from 'node:path';
import type { Bitmap, Rgba } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { sizeText, type Rectangle, type Size } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import { grouped, quoted } from '../../core/text.ts';
import type { Art, Tile } from '../../scene/tiles/tile-map.ts';
import { decodeImage, readImage } from '../image.ts';
import { conform } from '../text.ts';
import { readDocument } from './document.ts';
import { paintMarker } from './marker.ts';
import { Notes } from './notes.ts';
import { Template, Tileset } from './schema.ts';

/** Maps made on Windows sometimes keep its backslashes. */
export const locate = (folder: string, source: string): string =>
  resolve(folder, source.replaceAll('\\', '/'));

function keyOut({ pixels }: Bitmap, key: Rgba): void {
  const [red, green, blue] = key.map((value) => Math.round(value * 255));
  for (let i = 0; i < pixels.length; i += 4) {
    if (pixels[i] === red && pixels[i + 1] === green && pixels[i + 2] === blue) pixels[i + 3] = 0;
  }
}

/**
 * All that a map, or the maps of a world, refer to. Each thing is read once, on its first use.
 * One that cannot be read is undefined, with a note.
 */
export class Library {
  readonly tiles: Tile[] = [];
  readonly arts: Art[] = [];
  readonly files = new Set<string>();
  readonly notes = new Notes();

  private readonly cache = new Map<string, Promise<unknown>>();
  private readonly artsByImage = new Map<Bitmap, Map<string, number>>();
  private readonly markers = new Map<string, number>();
  private missingLeft: number = LIMITS.missingTiles;
  private objectsLeft: number = LIMITS.mapObjects;
  private pixelsLeft: number = LIMITS.imagePixels;
  private cellsLeft: number = LIMITS.mapCells;

  once<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.cache.has(key)) this.cache.set(key, make());
    return this.cache.get(key) as Promise<T>;
  }

  /** Counts cells against the limit before any memory is taken for them. */
  claimCells(count: number): void {
    this.cellsLeft -= count;
    if (this.cellsLeft < 0)
      throw new FileError(`the map has more than ${grouped(LIMITS.mapCells)} cells`);
  }

  claimObjects(count: number): void {
    this.objectsLeft -= count;
    if (this.objectsLeft < 0)
      throw new FileError(`the map has more than ${grouped(LIMITS.mapObjects)} objects`);
  }

  private document<T>(
    kind: 'tileset' | 'template',
    path: string,
    source: string,
    check: (data: unknown) => T,
  ): Promise<T | undefined> {
    this.files.add(path);
    return this.once(`${kind} ${path}`, () =>
      this.notes.optional(`${kind} ${quoted(source)}`, async () =>
        check(await readDocument(path, kind)),
      ),
    );
  }

  tileset(folder: string, source: string): Promise<Tileset | undefined> {
    return this.document('tileset', locate(folder, source), source, (data) =>
      conform(Tileset, data),
    );
  }

  template(folder: string, source: string) {
    return this.document('template', locate(folder, source), source, (data) =>
      conform(Template, data),
    );
  }

  image(folder: string, source: string, colourKey: Rgba | undefined): Promise<Bitmap | undefined> {
    const embedded = /^data:[^,]*;base64,/.exec(source);
    const path = embedded ? source : locate(folder, source);
    if (!embedded) this.files.add(path);
    return this.once(`image ${path} ${colourKey?.join()}`, () =>
      this.notes.optional(embedded ? 'embedded image' : `image ${quoted(source)}`, async () => {
        const bitmap = await (embedded
          ? decodeImage(Buffer.from(source.slice(embedded[0].length), 'base64'), this.pixelsLeft)
          : readImage(path, this.pixelsLeft));
        this.pixelsLeft -= bitmap.width * bitmap.height;
        if (colourKey) keyOut(bitmap, colourKey);
        return bitmap;
      }),
    );
  }

  /** The art that stands for a missing one of this size. */
  marker(size: Size): number {
    const art = this.markers.get(sizeText(size)) ?? this.addArt(paintMarker(size));
    this.markers.set(sizeText(size), art);
    return art;
  }

  /** Returns the number that a cell holds for it. */
  addMissingTile(
    about: Pick<Tile, 'tileset' | 'id' | 'className' | 'properties'>,
    cell: Size,
  ): number {
    if (--this.missingLeft < 0)
      throw new FileError(
        `it has more than ${grouped(LIMITS.missingTiles)} different ids that name no tile`,
      );
    const look = { frames: [], offset: [0, 0], fitsGrid: true, keepsAspect: false } as const;
    return this.tiles.push({ ...about, ...look, art: this.marker(cell), isMissing: true });
  }

  addArt(
    image: Bitmap,
    part: Rectangle = { x: 0, y: 0, width: image.width, height: image.height },
  ): number {
    const known = this.artsByImage.get(image) ?? new Map<string, number>();
    const key = [part.x, part.y, part.width, part.height].join();
    const art = known.get(key) ?? this.arts.push({ image, ...part }) - 1;
    this.artsByImage.set(image, known.set(key, art));
    return art;
  }
}
