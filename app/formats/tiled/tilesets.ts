import { dirname } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import { quoted } from '../../core/text.ts';
import { Cell } from '../../scene/tiles/cell-blocks.ts';
import { conform } from '../text.ts';
import { locate, type Library } from './library.ts';
import { Tileset, type TilesetReference } from './schema.ts';

/** Turns one tileset's ids into the scene's tiles and arts, as they are asked for. */
class TileSource {
  private readonly described: Map<number, Tileset['tiles'][number]>;
  private readonly arts = new Map<number, number>();
  private readonly numbers = new Map<number, number>();

  constructor(
    private readonly library: Library,
    readonly tileset: Tileset,
    private readonly folder: string,
  ) {
    this.described = new Map(tileset.tiles.map((tile) => [tile.id, tile]));
  }

  /** The number that a cell holds for this tile. */
  async numberOf(id: number): Promise<number> {
    const known = this.numbers.get(id);
    if (known) return known;
    const { name, tileoffset, tilerendersize, fillmode } = this.tileset;
    const { animation = [], properties = [] } = this.described.get(id) ?? {};
    const frames = [];
    for (const { tileid, duration } of animation)
      frames.push({ art: await this.artOf(tileid), milliseconds: duration });
    const number = this.library.tiles.push({
      tileset: name,
      id,
      art: await this.artOf(id),
      frames,
      offset: [tileoffset.x, tileoffset.y],
      fitsGrid: tilerendersize === 'grid',
      keepsAspect: fillmode === 'preserve-aspect-fit',
      properties,
    });
    this.numbers.set(id, number);
    return number;
  }

  private async artOf(id: number): Promise<number> {
    const { image } = this.tileset;
    const art =
      this.arts.get(id) ??
      (await (image ? this.cutFromSheet(image, id) : this.takeFromCollection(id)));
    this.arts.set(id, art);
    return art;
  }

  /** The image decides how many tiles there are, as in Tiled: the saved counts may be out of date. */
  private async cutFromSheet(source: string, id: number): Promise<number> {
    const {
      name,
      tilewidth: width,
      tileheight: height,
      margin,
      spacing,
      transparentcolor,
    } = this.tileset;
    const image = await this.library.image(this.folder, source, transparentcolor);
    const fit = (total: number, each: number): number =>
      each && Math.max(0, Math.floor((total - margin + spacing) / (each + spacing)));
    const [columns, rows] = [fit(image.width, width), fit(image.height, height)];
    if (id >= columns * rows) {
      throw new FileError(
        `tile ${id} is past the end of tileset ${quoted(name)}, which has ${columns * rows}`,
      );
    }
    const x = margin + (id % columns) * (width + spacing);
    const y = margin + Math.floor(id / columns) * (height + spacing);
    return this.library.addArt(image, { x, y, width, height });
  }

  private async takeFromCollection(id: number): Promise<number> {
    const tile = this.described.get(id);
    const name = quoted(this.tileset.name);
    if (!tile?.image) throw new FileError(`tileset ${name} has no tile ${id}`);
    const image = await this.library.image(this.folder, tile.image, tile.transparentcolor);
    const { x, y } = tile;
    const width = Math.min(tile.width || image.width, image.width - x);
    const height = Math.min(tile.height || image.height, image.height - y);
    if (width <= 0 || height <= 0)
      throw new FileError(`tile ${id} of tileset ${name} lies outside its image`);
    return this.library.addArt(image, { x, y, width, height });
  }
}

/** The tilesets of one map or template, which share out its global tile ids. */
export class Tilesets {
  private readonly references: readonly TilesetReference[];
  private readonly sources = new Map<TilesetReference, Promise<TileSource>>();

  constructor(
    private readonly library: Library,
    references: readonly TilesetReference[],
    private readonly folder: string,
  ) {
    this.references = references.toSorted((a, b) => a.firstgid - b.firstgid);
  }

  private open(reference: TilesetReference): Promise<TileSource> {
    const { library, folder } = this;
    const { source } = reference;
    const read = async (): Promise<TileSource> => {
      if (source === undefined) {
        return new TileSource(
          library,
          await blame('a tileset', () => conform(Tileset, reference)),
          folder,
        );
      }
      const path = locate(folder, source);
      return library.once(
        `tiles ${path}`,
        async () => new TileSource(library, await library.tileset(folder, source), dirname(path)),
      );
    };
    const opened = this.sources.get(reference) ?? read();
    this.sources.set(reference, opened);
    return opened;
  }

  /** The scene's cell for a global id, with its flags, and the tileset that it is from. */
  async resolve(gid: number): Promise<{ cell: number; tileset: Tileset }> {
    const id = gid & Cell.NUMBER;
    const reference = this.references.findLast(({ firstgid }) => firstgid <= id);
    if (!reference) throw new FileError(`tile id ${id} is in none of the map's tilesets`);
    const source = await this.open(reference);
    const number = await source.numberOf(id - reference.firstgid);
    return { cell: ((gid & ~Cell.NUMBER) | number) >>> 0, tileset: source.tileset };
  }

  /** Layers open the tilesets that they use, so that an error can name one. This opens the rest. */
  async openAll(): Promise<void> {
    for (const reference of this.references) await this.open(reference);
  }
}
