// What is stored in place: numbers, handles, and arrays of a fixed length.
import { arena, data } from './arena.ts';
import { expecting, listOf, orNothing, TEXT, WHOLE, type Fault } from './faults.ts';

declare const brand: unique symbol;
/** A native object. The brand stops a VkImage being passed as a VkBuffer. */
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
  /** What is wrong with a value, if anything. It is asked only within `whileChecking`. */
  readonly fault?: Fault;
}

export const codec = <T>(
  size: number,
  write: Codec<T>['write'],
  read: Codec<T>['read'],
  fault: Codec<T>['fault'] = WHOLE,
): Codec<T> => ({ size, write, read, fault });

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
  expecting('a number', (value) => typeof value === 'number' && !Number.isNaN(value)),
);
export const uint64 = codec<bigint>(
  8,
  (at, value) => data.setBigUint64(at, value, true),
  (at) => data.getBigUint64(at, true),
  expecting('a bigint', (value) => typeof value === 'bigint'),
);
export const int64 = codec<bigint>(
  8,
  (at, value) => data.setBigInt64(at, value, true),
  (at) => data.getBigInt64(at, true),
  uint64.fault,
);
export const bool32 = codec<boolean>(
  4,
  (at, value) => uint32.write(at, value ? 1 : 0),
  (at) => uint32.read(at) !== 0,
  expecting('true or false', (value) => [true, false, 0, 1].includes(value as boolean)),
);
/** A 64-bit size as a plain number, which is exact up to 8 PiB. VK.WHOLE_SIZE is -1. */
export const size = codec<number>(
  8,
  (at, value) => {
    data.setUint32(at, value >>> 0, true);
    data.setUint32(at + 4, Math.floor(value / 2 ** 32), true);
  },
  (at) => uint32.read(at) + uint32.read(at + 4) * 2 ** 32,
);

const anyHandle = { ...uint64, fault: orNothing(uint64.fault) };
export const handle = <T extends bigint>(): Codec<T> => anyHandle as Codec<T>;
export const enumeration = <T extends number>(): Codec<T> => int32 as Codec<T>;

export const fixedArray = <T>(type: Codec<T>, length: number): Codec<readonly T[]> =>
  codec(
    type.size * length,
    (at, values) => {
      const count = Math.min(length, values.length);
      for (let i = 0; i < count; i++) type.write(at + i * type.size, values[i]);
    },
    (at) => Array.from({ length }, (_, i) => type.read(at + i * type.size)),
    listOf(type),
  );

export const chars = (length: number): Codec<string> =>
  codec(
    length,
    (at, text) => void Buffer.from(arena, at, length - 1).write(text),
    (at) => Buffer.from(arena, at, length).toString().split('\0')[0],
    TEXT,
  );
