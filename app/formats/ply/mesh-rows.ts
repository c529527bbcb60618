// Collects the rows of a PLY mesh, under the names that exporters give their properties.
import { srgbToLinear } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import { NumberList } from '../mesh/number-list.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { checkVertex } from '../mesh/tidy.ts';
import { cutPolygon, cutStrip } from '../mesh/triangulate.ts';
import { White } from '../points/colours.ts';
import type { Rows, RowSink } from './body.ts';
import type { Element } from './header.ts';

const NORMAL_NAMES = ['nx ny nz', 'normal_x normal_y normal_z'];
const UV_NAMES = ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t'];
const COLOUR_NAMES = [
  'red green blue alpha',
  'red green blue',
  'diffuse_red diffuse_green diffuse_blue',
  'r g b a',
  'r g b',
];

/** Copies some columns of an element into an array of `width` numbers a row. */
class Columns<Values extends Float32Array | Float64Array> {
  private filled = 0;

  constructor(
    private readonly element: Element,
    readonly places: readonly number[],
    readonly values: Values,
    private readonly width = places.length,
  ) {}

  take(rows: Rows, count: number): void {
    const { places, values, width } = this;
    const rowLength = this.element.properties.length;
    for (let row = 0; row < count; row++, this.filled += width) {
      for (let i = 0; i < places.length; i++) {
        values[this.filled + i] = rows[row * rowLength + places[i]];
      }
    }
  }
}

/** The columns of the first of these spellings that the element has whole. */
function placesOf({ properties }: Element, spellings: readonly string[]): number[] | undefined {
  const placeOf = (name: string): number =>
    properties.findIndex((each) => each.name.toLowerCase() === name && !each.lengthType);
  return spellings.map((names) => names.split(' ').map(placeOf)).find((all) => !all.includes(-1));
}

function floatColumns(element: Element, spellings: readonly string[], width: number) {
  const places = placesOf(element, spellings);
  return places && new Columns(element, places, new Float32Array(element.count * width), width);
}

/** Turns stored sRGB into linear RGBA, in place. */
function decodeColours({ properties }: Element, { places, values }: Columns<Float32Array>): void {
  const fullScaleOf = (channel: number, channels: number): number => {
    const { name, bytes } = properties[places[channel]].type;
    if (bytes === 1) return 255;
    const white = new White(name === 'float' || name === 'double' ? 1 : 255);
    for (let at = channel; at < values.length; at += 4) white.weigh(values, at, channels);
    return white.typical;
  };
  const colourScale = fullScaleOf(0, 3);
  const alphaScale = places.length === 4 ? fullScaleOf(3, 1) : undefined;
  for (let i = 0; i < values.length; i++) {
    if (i % 4 < 3) values[i] = srgbToLinear(clamp(values[i] / colourScale, 0, 1));
    else values[i] = alphaScale ? clamp(values[i] / alphaScale, 0, 1) : 1;
  }
}

/** PLY's v runs up an image, and Vulkan's down. */
function flipV(uvs: Float32Array): void {
  for (let i = 1; i < uvs.length; i += 2) uvs[i] = 1 - uvs[i];
}

export class VertexSink implements RowSink {
  readonly positions: Float64Array;
  readonly normals?: Float32Array;
  readonly uvs?: Float32Array;
  readonly colours?: Float32Array;

  private readonly colourColumns;
  private readonly allColumns;

  constructor(private readonly element: Element) {
    const places = placesOf(element, ['x y z']);
    if (!places) throw new FileError('its vertices do not have all of x, y and z');
    const positions = new Columns(element, places, new Float64Array(element.count * 3));
    const normals = floatColumns(element, NORMAL_NAMES, 3);
    const uvs = floatColumns(element, UV_NAMES, 2);
    this.colourColumns = floatColumns(element, COLOUR_NAMES, 4);
    this.allColumns = [positions, normals, uvs, this.colourColumns];
    this.positions = positions.values;
    this.normals = normals?.values;
    this.uvs = uvs?.values;
    this.colours = this.colourColumns?.values;
  }

  rows(rows: Rows, count: number): void {
    for (const columns of this.allColumns) columns?.take(rows, count);
  }

  finish(): void {
    if (this.uvs) flipV(this.uvs);
    if (this.colourColumns) decodeColours(this.element, this.colourColumns);
  }
}

const END_NAMES = ['vertex1 vertex2'];

export const hasEnds = (element: Element): boolean => placesOf(element, END_NAMES) !== undefined;

export class EdgeSink implements RowSink {
  private readonly ends;
  private readonly colourColumns;

  constructor(private readonly element: Element) {
    const places = placesOf(element, END_NAMES) ?? [];
    this.ends = new Columns(element, places, new Float64Array(2 * element.count));
    this.colourColumns = floatColumns(element, COLOUR_NAMES, 4);
  }

  rows(rows: Rows, count: number): void {
    this.ends.take(rows, count);
    this.colourColumns?.take(rows, count);
  }

  /** Two vertices for each edge, and a colour for each if they have their own. */
  finish(vertexCount: number): { indices: Uint32Array; colours?: Float32Array } {
    for (const end of this.ends.values) checkVertex(end, vertexCount);
    if (this.colourColumns) decodeColours(this.element, this.colourColumns);
    return { indices: new Uint32Array(this.ends.values), colours: this.colourColumns?.values };
  }
}

/** For each corner of each triangle: its place among all the faces' corners, and its face's row. */
export class Triangles {
  readonly corners = new NumberList(Uint32Array);
  readonly rows = new NumberList(Uint32Array);
}

/** In a `tristrips` element, this index ends one strip and starts the next. */
const RESTART = -1;

export class FaceSink implements RowSink {
  /** These two hold every corner of every face, end to end. */
  readonly vertices = new NumberList(Int32Array);
  readonly uvs = new NumberList(Float32Array);
  readonly colours?: Float32Array;
  hasUvs = false;

  private readonly isStrips;
  private readonly vertexList;
  private readonly uvList;
  private readonly cornerCounts;
  private readonly textures;
  private readonly colourColumns;

  constructor(
    private readonly element: Element,
    private readonly vertexCount: number,
    private readonly reading: MeshReading,
  ) {
    const listNamed = (pattern: RegExp): number =>
      element.properties.findIndex(({ name, lengthType }) => lengthType && pattern.test(name));
    this.vertexList = listNamed(/^vertex_ind(ices|ex)$/i);
    if (this.vertexList < 0) throw new FileError('its faces have no "vertex_indices" list');
    this.uvList = listNamed(/^texcoord$/i);
    this.isStrips = element.name === 'tristrips';
    reading.claim('triangles', element.count);
    this.cornerCounts = new Columns(element, [this.vertexList], new Float64Array(element.count));
    this.textures = floatColumns(element, ['texnumber'], 1);
    this.colourColumns = floatColumns(element, COLOUR_NAMES, 4);
    this.colours = this.colourColumns?.values;
  }

  listItem(property: number, value: number): void {
    if (property === this.uvList) this.uvs.push(value);
    if (property !== this.vertexList) return;
    if (!this.isStrips || value !== RESTART) checkVertex(value, this.vertexCount);
    this.vertices.push(value);
  }

  rows(rows: Rows, count: number): void {
    for (let row = 0; row < count; row++) {
      const corners = rows[row * this.element.properties.length + this.vertexList];
      if (!Number.isInteger(corners) || corners < 0) {
        throw new FileError(`a face has ${corners} corners`);
      }
      // The first triangle of each face was claimed from the header.
      if (corners > 3) this.reading.claim('triangles', corners - 3);
    }
    for (const columns of [this.cornerCounts, this.textures, this.colourColumns]) {
      columns?.take(rows, count);
    }
  }

  finish(): void {
    this.hasUvs = this.uvs.length === 2 * this.vertices.length;
    if (this.hasUvs) flipV(this.uvs.view());
    else if (this.uvs.length > 0) {
      this.reading.notes.add('skipped texture coordinates that do not match their faces');
    }
    if (this.colourColumns) decodeColours(this.element, this.colourColumns);
  }

  /** The triangles of each texture, by its number. Those that have none are under -1. */
  triangulate(positions: Float32Array, textureCount: number): Map<number, Triangles> {
    const byTexture = new Map<number, Triangles>();
    let first = 0;
    this.cornerCounts.values.forEach((length, row) => {
      const number = this.textures?.values[row] ?? 0;
      const texture =
        Number.isInteger(number) && number >= 0 && number < textureCount ? number : -1;
      const triangles = byTexture.get(texture) ?? new Triangles();
      byTexture.set(texture, triangles);
      const addFrom =
        (start: number) =>
        (...corners: number[]): void => {
          for (const corner of corners) {
            triangles.corners.push(start + corner);
            triangles.rows.push(row);
          }
        };

      const vertices = this.vertices.items.subarray(first, first + length);
      if (!this.isStrips) cutPolygon(vertices, positions, addFrom(first), this.reading.notes);
      for (let start = 0; this.isStrips && start < length;) {
        const restart = vertices.indexOf(RESTART, start);
        const end = restart < 0 ? length : restart;
        cutStrip(end - start, addFrom(first + start));
        start = end + 1;
      }
      first += length;
    });
    return byTexture;
  }
}
