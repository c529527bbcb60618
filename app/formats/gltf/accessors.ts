// Typed arrays from a glTF's accessors. glTF-Transform unpacks strides and sparse values, and it
// trusts every count, so all of them are held against the file's bytes first.
import { Accessor as Unpacked, Logger, NodeIO, type JSONDocument } from '@gltf-transform/core';
import { FileError } from '../../core/errors.ts';
import { grouped } from '../../core/text.ts';
import { checkUnpackedSize } from '../bytes.ts';
import { item, type Container } from './container.ts';
import { WIDTHS, type Accessor } from './schema.ts';

/** The stored value that means 1 in a normalised accessor, by component type. */
const FULL_SCALE: Partial<Record<number, number>> = {
  5120: 127,
  5121: 255,
  5122: 32767,
  5123: 65535,
};

/** An accessor with no data is all zeros, or a placeholder for compressed data. */
export const hasData = ({ bufferView, sparse }: Accessor): boolean =>
  bufferView !== undefined || sparse !== undefined;

function checkRanges({ json, views }: Container, accessor: Accessor, index: number): void {
  const { bufferView, byteOffset, componentType, count, type, sparse } = accessor;
  const check = (
    place: { bufferView: number; byteOffset: number },
    items: number,
    bytes: number,
  ) => {
    const { length } = item(views, place.bufferView, 'buffer view');
    const { byteStride = bytes } = json.bufferViews[place.bufferView];
    if (byteStride < bytes || place.byteOffset + (items - 1) * byteStride + bytes > length) {
      throw new FileError(
        `accessor ${index} claims ${grouped(items)} items, more than its buffer view holds`,
      );
    }
  };
  const itemBytes = WIDTHS[type] * Unpacked.getComponentSize(componentType);
  if (bufferView !== undefined) check({ bufferView, byteOffset }, count, itemBytes);
  if (!sparse) return;
  check(sparse.indices, sparse.count, Unpacked.getComponentSize(sparse.indices.componentType));
  check(sparse.values, sparse.count, itemBytes);
}

async function unpack({ json, views }: Container): Promise<Unpacked[]> {
  // Each view is given as a buffer of its own, since they are already cut out and checked.
  const document = {
    json: {
      asset: { version: '2.0' },
      buffers: views.map(({ length }, view) => ({ uri: `${view}`, byteLength: length })),
      bufferViews: json.bufferViews.map((view, buffer) => ({ ...view, buffer, byteOffset: 0 })),
      accessors: json.accessors.map((each) => (hasData(each) ? each : { ...each, count: 0 })),
    },
    resources: Object.fromEntries(views.entries()),
  };
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  return (await io.readJSON(document as JSONDocument)).getRoot().listAccessors();
}

export class Accessors {
  private readonly cache = new Map<string, unknown>();
  private claimedBytes = 0;
  private unpacked: readonly Unpacked[] = [];

  private constructor(private readonly container: Container) {}

  static async read(container: Container): Promise<Accessors> {
    const accessors = new Accessors(container);
    container.json.accessors.forEach((accessor, index) => {
      checkRanges(container, accessor, index);
      if (hasData(accessor)) accessors.claim(accessor);
    });
    accessors.unpacked = await unpack(container);
    return accessors;
  }

  /** Many accessors may name the same bytes, and a sparse one needs hardly any. */
  private claim({ count, type, sparse }: Accessor): void {
    this.claimedBytes += 4 * (count + (sparse?.count ?? 0)) * WIDTHS[type];
    checkUnpackedSize(this.claimedBytes, this.container.storedBytes);
  }

  /** Primitives may share accessors, so whatever is worked out from those is kept. */
  once<T>(key: string, make: () => T): T {
    if (!this.cache.has(key)) this.cache.set(key, make());
    return this.cache.get(key) as T;
  }

  definition(index: number): Accessor {
    return item(this.container.json.accessors, index, 'accessor');
  }

  private stored(index: number, width: number, count?: number): ArrayLike<number> {
    const accessor = this.definition(index);
    if (WIDTHS[accessor.type] !== width) {
      throw new FileError(`accessor ${index} is ${accessor.type}, which does not suit its use`);
    }
    if (count !== undefined && accessor.count !== count) {
      throw new FileError(
        `accessor ${index} has ${grouped(accessor.count)} items where ${grouped(count)} are needed`,
      );
    }
    if (hasData(accessor)) return this.unpacked[index].getArray() as ArrayLike<number>;
    return this.once(`zeros ${index}`, () => {
      this.claim(accessor);
      return new Float32Array(accessor.count * width);
    });
  }

  /** Items of `width` numbers each, with any normalisation undone. The array is shared. */
  floats(index: number, width: number, count?: number): Float32Array {
    const stored = this.stored(index, width, count);
    if (stored instanceof Float32Array) return stored;
    return this.once(`floats ${index}`, () => {
      const { normalized, componentType } = this.definition(index);
      const fullScale = normalized ? FULL_SCALE[componentType] : undefined;
      const floats = new Float32Array(stored);
      return fullScale ? floats.map((value) => Math.max(value / fullScale, -1)) : floats;
    });
  }

  /** The same, for numbers that have no meaning unless all of them are finite. */
  finiteFloats(index: number, width: number, count?: number): Float32Array {
    const floats = this.floats(index, width, count);
    if (this.once(`finite ${index}`, () => floats.every(Number.isFinite))) return floats;
    throw new FileError(`accessor ${index} holds NaN or infinite values`);
  }

  indices(index: number): Uint32Array {
    return new Uint32Array(this.stored(index, 1));
  }
}
