// Turns JavaScript values into C's bytes and back. The generated layouts are built from these.
//
// Arguments are written to one arena, which every call reuses: Vulkan never keeps a pointer past
// the call that it was passed to.
import { addressOf } from './ffi.ts';

declare const brand: unique symbol;
/** A Vulkan object. The brand stops a VkImage being passed as a VkBuffer. */
export type Handle<Name> = bigint & { readonly [brand]: Name };
export type Enum<Name> = number & { readonly [brand]: Name };

/** A struct as the driver returns it, with no member left out. */
export type Filled<T> = T extends bigint | number | string | boolean
  ? T
  : { readonly [Key in keyof T]-?: Filled<T[Key]> };

export interface Codec<T> {
  readonly size: number;
  write(at: number, value: T): void;
  read(at: number): T;
  /** Sets up memory that the driver is going to fill: its sType and pNext. */
  prepare?(at: number): void;
}

const arena = new ArrayBuffer(2 ** 20);
const data = new DataView(arena);
const octets = new Uint8Array(arena);
const base = addressOf(arena);
let used = 0;

export function resetArena(): void {
  used = 0;
}

/** Zeroed space for one call. Returns an offset into the arena. */
function allocate(bytes: number): number {
  const at = used;
  used += (bytes + 7) & ~7;
  if (used > arena.byteLength) throw new Error("a Vulkan call's arguments overflow the arena");
  octets.fill(0, at, used);
  return at;
}

const codec = <T>(size: number, write: Codec<T>['write'], read: Codec<T>['read']): Codec<T> => ({
  size,
  write,
  read,
});

export const uint8 = codec<number>(1, data.setUint8.bind(data), data.getUint8.bind(data));
export const int32 = codec<number>(
  4,
  (at, value) => data.setInt32(at, value, true),
  (at) => data.getInt32(at, true),
);
export const uint32 = codec<number>(
  4,
  (at, value) => data.setUint32(at, value, true),
  (at) => data.getUint32(at, true),
);
export const float = codec<number>(
  4,
  (at, value) => data.setFloat32(at, value, true),
  (at) => data.getFloat32(at, true),
);
export const uint64 = codec<bigint>(
  8,
  (at, value) => data.setBigUint64(at, value, true),
  (at) => data.getBigUint64(at, true),
);
export const bool32 = codec<boolean>(
  4,
  (at, value) => uint32.write(at, value ? 1 : 0),
  (at) => uint32.read(at) !== 0,
);
/** A 64-bit size or address as a plain number, which is exact up to 8 PiB. */
export const size = codec<number>(
  8,
  (at, value) => {
    data.setUint32(at, value >>> 0, true);
    data.setUint32(at + 4, value / 2 ** 32, true);
  },
  (at) => uint32.read(at) + uint32.read(at + 4) * 2 ** 32,
);
export const handle = <T extends bigint>(): Codec<T> => uint64 as Codec<T>;
export const enumeration = <T extends number>(): Codec<T> => int32 as Codec<T>;

// Each of these copies a value into the arena and returns its address.

export function store<T>(type: Codec<T>, value: T): number {
  const at = allocate(type.size);
  type.write(at, value);
  return base + at;
}

export function storeArray<T>(type: Codec<T>, values: readonly T[]): number {
  const at = allocate(type.size * values.length);
  for (let i = 0; i < values.length; i++) type.write(at + i * type.size, values[i]);
  return values.length ? base + at : 0;
}

function storeBytes(values: Uint8Array): number {
  const at = allocate(values.length);
  octets.set(values, at);
  return base + at;
}

export const storeString = (text: string): number => storeBytes(Buffer.from(`${text}\0`));

/** Space for the driver to write `count` values to. Returns its address. */
export function reserve<T>(type: Codec<T>, count: number): number {
  const at = allocate(type.size * count);
  for (let i = 0; i < count; i++) type.prepare?.(at + i * type.size);
  return base + at;
}

export const load = <T>(type: Codec<T>, address: number): Filled<T> =>
  type.read(address - base) as Filled<T>;

export const loadArray = <T>(type: Codec<T>, address: number, count: number): Filled<T>[] =>
  Array.from({ length: count }, (_, i) => load(type, address + i * type.size));

function pointer<T>(storeTarget: (value: T) => number): Codec<T> {
  return codec(
    8,
    (at, value) => size.write(at, storeTarget(value)),
    () => {
      throw new Error('no generated command returns a struct that holds a pointer');
    },
  );
}

export const string = pointer(storeString);
export const bytes = pointer(storeBytes);
export const pointerTo = <T>(type: Codec<T>): Codec<T> => pointer((value) => store(type, value));
export const arrayOf = <T>(type: Codec<T>): Codec<readonly T[]> =>
  pointer((values) => storeArray(type, values));

export const fixedArray = <T>(type: Codec<T>, length: number): Codec<readonly T[]> =>
  codec(
    type.size * length,
    (at, values) => {
      const count = Math.min(length, values.length);
      for (let i = 0; i < count; i++) type.write(at + i * type.size, values[i]);
    },
    (at) => Array.from({ length }, (_, i) => type.read(at + i * type.size)),
  );

export const chars = (length: number): Codec<string> =>
  codec(
    length,
    (at, text) => void Buffer.from(arena, at, length - 1).write(text),
    (at) => Buffer.from(arena, at, length).toString().split('\0')[0],
  );

type Fields = Partial<Record<string, unknown>>;

/** A member that the caller does not give, because the rest of the struct decides it. */
interface Derived extends Codec<number> {
  derive(struct: Fields): number;
}

export const structureType = (value: number): Derived => ({
  ...int32,
  derive: () => value,
  prepare: (at) => int32.write(at, value),
});

export const lengthOf = (type: Codec<number>, ...arrays: string[]): Derived => ({
  ...type,
  derive(struct) {
    for (const name of arrays) if (struct[name]) return (struct[name] as unknown[]).length;
    return 0;
  },
});

export interface Struct<T> extends Codec<T> {
  readonly offsets: Readonly<Record<string, number>>;
}

export function struct<T>(
  size: number,
  layout: Record<string, [offset: number, type: Codec<unknown> | Derived]>,
): Struct<T> {
  const members = Object.entries(layout).map(([name, [offset, type]]) => ({
    name,
    offset,
    type,
    derived: 'derive' in type ? type : undefined,
  }));
  return {
    size,
    offsets: Object.fromEntries(members.map(({ name, offset }) => [name, offset])),
    write(at, value) {
      for (const { name, offset, type, derived } of members) {
        const member = derived ? derived.derive(value as Fields) : (value as Fields)[name];
        if (member !== undefined) (type as Codec<unknown>).write(at + offset, member);
      }
    },
    read: (at) =>
      Object.fromEntries(
        members
          .filter(({ derived }) => !derived)
          .map(({ name, offset, type }) => [name, type.read(at + offset)]),
      ) as T,
    prepare(at) {
      for (const { offset, type } of members) type.prepare?.(at + offset);
    },
  };
}

/**
 * pNext, as an object keyed by the names of the structs to link. A query links every struct that
 * the bindings know, and returns them all.
 */
export function chain(extenders: () => Record<string, Struct<unknown>>): Codec<Fields> {
  const link = (at: number, address: number, type: Struct<unknown>): number => {
    size.write(at, address);
    return address - base + type.offsets.pNext;
  };
  return {
    size: 8,
    write(at, values) {
      for (const [name, type] of Object.entries(extenders())) {
        if (values[name]) at = link(at, store(type, values[name]), type);
      }
    },
    prepare(at) {
      for (const type of Object.values(extenders())) at = link(at, reserve(type, 1), type);
    },
    read(at) {
      const values: Fields = {};
      for (const [name, type] of Object.entries(extenders())) {
        const start = size.read(at) - base;
        values[name] = type.read(start);
        at = start + type.offsets.pNext;
      }
      return values;
    },
  };
}
