import { dirname } from 'node:path';
import { blame } from '../../core/errors.ts';
import type { Size } from '../../core/geometry.ts';
import { quoted } from '../../core/text.ts';
import { Cell } from '../../scene/tiles/cell-blocks.ts';
import { NO_DETAILS } from '../../scene/tiles/objects.ts';
import { conform } from '../text.ts';
import { locate, type Library } from './library.ts';
import { Tileset, type TilesetReference } from './schema.ts';

/** Turns one tileset's ids into the scene's tiles and arts, as they are asked for. */
class TileSource {
  private readonly described: Map<number, Tileset['tiles'][number]>;
  private readonly arts = new Map<number, number | undefined>();
  private readonly numbers = new Map<number, number>();

  constructor(
    private readonly library: Library,
    readonly tileset: Tileset,
    private readonly folder: string,
  ) {
    this.described = new Map(tileset.tiles.map((tile) => [tile.id, tile]));
  }

  /** The number that a cell holds for this tile. One that is missing is a marker of `cell`'s size. */
  async numberOf(id: number, cell: Size): Promise<number> {
    const number = this.numbers.get(id) ?? (await this.addTile(id, cell));
    this.numbers.set(id, number);
    return number;
  }

  private async addTile(id: number, cell: Size): Promise<number> {
    const { library } = this;
    const { name, tileoffset, tilerendersize, fillmode } = this.tileset;
    const described = this.described.get(id);
    const details = described
      ? { className: described.class || described.type, properties: described.properties }
      : NO_DETAILS;
    const about = { tileset: name, id, ...details };
    const art = await this.artOf(id);
    if (art === undefined) return library.addMissingTile(about, cell);
    const frames = [];
    for (const { tileid, duration } of described?.animation ?? []) {
      const frame = (await this.artOf(tileid)) ?? library.marker(library.arts[art]);
      frames.push({ art: frame, milliseconds: duration });
    }
    return library.tiles.push({
      ...about,
      art,
      frames,
      offset: [tileoffset.x, tileoffset.y],
      fitsGrid: tilerendersize === 'grid',
      keepsAspect: fillmode === 'preserve-aspect-fit',
    });
  }

  private async artOf(id: number): Promise<number | undefined> {
    const { image } = this.tileset;
    if (!this.arts.has(id))
      this.arts.set(id, await (image ? this.cutFromSheet(image, id) : this.takeFromCollection(id)));
    return this.arts.get(id);
  }

  private lacks(id: number): undefined {
    this.library.notes.addStray(`tileset ${quoted(this.tileset.name)} has no tile`, id);
    return undefined;
  }

  /** The image decides how many tiles there are, as in Tiled: the saved counts may be out of date. */
  private async cutFromSheet(source: string, id: number): Promise<number | undefined> {
    const {
      tilewidth: width,
      tileheight: height,
      margin,
      spacing,
      transparentcolor,
    } = this.tileset;
    const image = await this.library.image(this.folder, source, transparentcolor);
    if (!image) return undefined;
    const fit = (total: number, each: number): number =>
      each && Math.max(0, Math.floor((total - margin + spacing) / (each + spacing)));
    const [columns, rows] = [fit(image.width, width), fit(image.height, height)];
    if (id >= columns * rows) return this.takeFromCollection(id);
    const x = margin + (id % columns) * (width + spacing);
    const y = margin + Math.floor(id / columns) * (height + spacing);
    return this.library.addArt(image, { x, y, width, height });
  }

  private async takeFromCollection(id: number): Promise<number | undefined> {
    const tile = this.described.get(id);
    if (!tile?.image) return this.lacks(id);
    const image = await this.library.image(this.folder, tile.image, tile.transparentcolor);
    if (!image) return undefined;
    const { x, y } = tile;
    const width = Math.min(tile.width || image.width, image.width - x);
    const height = Math.min(tile.height || image.height, image.height - y);
    if (width <= 0 || height <= 0) return this.lacks(id);
    return this.library.addArt(image, { x, y, width, height });
  }
}

export interface Resolved {
  /** With the global id's flags. */
  readonly cell: number;
  readonly alignment: Tileset['objectalignment'];
}

/** The tilesets of one map or template, which share out its global tile ids. */
export class Tilesets {
  private readonly references: readonly TilesetReference[];
  private readonly sources = new Map<TilesetReference, Promise<TileSource | undefined>>();
  private readonly resolved = new Map<number, Resolved>();

  constructor(
    private readonly library: Library,
    references: readonly TilesetReference[],
    private readonly folder: string,
    /** The size of the map's cells. */
    private readonly cell: Size,
  ) {
    this.references = references.toSorted((a, b) => a.firstgid - b.firstgid);
  }

  private open(reference: TilesetReference): Promise<TileSource | undefined> {
    const { library, folder } = this;
    const { source } = reference;
    const read = async (): Promise<TileSource | undefined> => {
      if (!source) {
        const tileset = await blame('a tileset', () => conform(Tileset, reference));
        // The maps of a world often embed the same one.
        const key = `tiles ${folder} ${JSON.stringify(tileset)}`;
        return library.once(key, () => Promise.resolve(new TileSource(library, tileset, folder)));
      }
      const path = locate(folder, source);
      return library.once(`tiles ${path}`, async () => {
        const tileset = await library.tileset(folder, source);
        return tileset && new TileSource(library, tileset, dirname(path));
      });
    };
    const opened = this.sources.get(reference) ?? read();
    this.sources.set(reference, opened);
    return opened;
  }

  /** What `resolve` has already given for this global id, with no waiting. */
  known(gid: number): Resolved | undefined {
    return this.resolved.get(gid);
  }

  async resolve(gid: number): Promise<Resolved> {
    const id = gid & Cell.NUMBER;
    const { cell, alignment } = this.known(id) ?? (await this.lookUp(id));
    const flagged = { cell: ((gid & ~Cell.NUMBER) | cell) >>> 0, alignment };
    this.resolved.set(id, { cell, alignment }).set(gid, flagged);
    return flagged;
  }

  private async lookUp(id: number): Promise<Resolved> {
    const { library } = this;
    const reference = this.references.findLast(({ firstgid }) => firstgid <= id);
    const source = reference && (await this.open(reference));
    const own = id - (reference?.firstgid ?? 0);
    if (source)
      return {
        cell: await source.numberOf(own, this.cell),
        alignment: source.tileset.objectalignment,
      };
    if (!reference) library.notes.addStray('no tileset has the tile id', id);
    const about = { tileset: reference?.source ?? '', id: own, ...NO_DETAILS };
    return { cell: library.addMissingTile(about, this.cell), alignment: 'unspecified' };
  }

  /** Layers open the tilesets that they use. This opens the rest, to say if one is missing. */
  async openAll(): Promise<void> {
    for (const reference of this.references) await this.open(reference);
  }
}
