// Turns JavaScript values into C's bytes and back. The generated layouts are built from these.
//
// Arguments are written to one arena, which every call reuses: Vulkan never keeps a pointer past
// the call that it was passed to.
import { inspect } from 'node:util';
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
  /** What is wrong with a value, if anything. It is asked only within `whileChecking`. */
  readonly fault?: (value: unknown) => string | undefined;
}

const arena = new ArrayBuffer(2 ** 20);
const data = new DataView(arena);
const octets = new Uint8Array(arena);
const base = addressOf(arena);
let used = 0;

/** Copies what the driver wrote through a struct's pointers into the caller's objects. */
const copiesBack: (() => void)[] = [];

export function resetArena(): void {
  used = 0;
  if (copiesBack.length > 0) copiesBack.length = 0;
}

export function copyBack(): void {
  while (copiesBack.length > 0) copiesBack.pop()?.();
}

let isChecking = false;

/** Within `work`, a struct refuses members that it lacks, and values that it cannot hold. */
export function whileChecking<T>(work: () => T): T {
  const before = isChecking;
  isChecking = true;
  try {
    return work();
  } finally {
    isChecking = before;
  }
}

const expecting =
  (wanted: string, fits: (value: unknown) => boolean) =>
  (value: unknown): string | undefined =>
    fits(value)
      ? undefined
      : `must be ${wanted}, and is ${inspect(value, { depth: 0, breakLength: Infinity })}`;

const WHOLE = expecting('a whole number', Number.isInteger);
const LIST = expecting('an array', (value) => Array.isArray(value) || ArrayBuffer.isView(value));
const TEXT = expecting('a string', (value) => typeof value === 'string');
const OBJECT = expecting(
  'an object',
  (value) => typeof value === 'object' && !!value && !Array.isArray(value),
);

function refuse(subject: string, fault: string | undefined): void {
  if (fault) throw new TypeError(`${subject} ${fault}`);
}

/** Zeroed space for one call. Returns an offset into the arena. */
function allocate(bytes: number): number {
  const at = used;
  used += (bytes + 7) & ~7;
  if (used > arena.byteLength) throw new Error("a Vulkan call's arguments overflow the arena");
  octets.fill(0, at, used);
  return at;
}

const codec = <T>(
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

/** A null handle or pointer may be spelt as undefined. A number may not: that is a lost constant. */
const orNothing =
  (fault: Codec<unknown>['fault']): Codec<unknown>['fault'] =>
  (value) =>
    value === undefined ? undefined : fault?.(value);

const anyHandle = { ...uint64, fault: orNothing(uint64.fault) };
export const handle = <T extends bigint>(): Codec<T> => anyHandle as Codec<T>;
export const enumeration = <T extends number>(): Codec<T> => int32 as Codec<T>;

// Each of these copies a value into the arena and returns its address.

export function store<T>(type: Codec<T>, value: T): number {
  if (isChecking) refuse('an argument', type.fault?.(value));
  const at = allocate(type.size);
  type.write(at, value);
  return base + at;
}

export function storeArray<T>(type: Codec<T>, values: readonly T[]): number {
  if (isChecking) refuse('an argument', listOf(type)(values));
  const at = allocate(type.size * values.length);
  for (let i = 0; i < values.length; i++) type.write(at + i * type.size, values[i]);
  return values.length ? base + at : 0;
}

/** Large ones, such as a pipeline cache, stay where they are: the caller's struct keeps them alive. */
function storeBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
  if (byteLength > arena.byteLength / 16) return addressOf(buffer as ArrayBuffer) + byteOffset;
  const at = allocate(byteLength);
  octets.set(new Uint8Array(buffer, byteOffset, byteLength), at);
  return base + at;
}

const listOf =
  <T>({ fault }: Codec<T>) =>
  (values: unknown): string | undefined => {
    return (
      LIST(values) ??
      Array.from(values as unknown[], (each, index) => {
        const own = each === undefined ? 'is undefined' : fault?.(each);
        return own && `has an element ${index} that ${own}`;
      }).find(Boolean)
    );
  };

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

function pointer<T>(storeTarget: (value: T) => number, fault: Codec<T>['fault']): Codec<T> {
  return codec(
    8,
    (at, value) => size.write(at, storeTarget(value)),
    () => {
      throw new Error('no generated command returns a struct that holds a pointer');
    },
    orNothing(fault),
  );
}

export const string = pointer(storeString, TEXT);
export const bytes = pointer<Uint8Array>(
  storeBytes,
  expecting('a typed array', (value) => ArrayBuffer.isView(value)),
);
export const pointerTo = <T>(type: Codec<T>): Codec<T> =>
  pointer((value) => store(type, value), type.fault);
export const arrayOf = <T>(type: Codec<T>): Codec<readonly T[]> =>
  pointer((values) => storeArray(type, values), listOf(type));

// These two point at what the driver writes, such as VkPresentInfoKHR's pResults.

export const filledIn = <T extends object>(type: Codec<T>): Codec<T> =>
  pointer((value) => {
    const address = reserve(type, 1);
    copiesBack.push(() => Object.assign(value, load(type, address)));
    return address;
  }, type.fault);

export const filledArrayOf = <T>(type: Codec<T>): Codec<T[]> =>
  pointer((values) => {
    const address = reserve(type, values.length);
    copiesBack.push(() => Object.assign(values, loadArray(type, address, values.length)));
    return values.length ? address : 0;
  }, LIST);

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

type Fields = Partial<Record<string, unknown>>;

/** A member that the rest of the struct decides. */
interface Derived extends Codec<number> {
  derive(struct: Fields, name: string): number;
  /** The arrays whose length it is. */
  readonly counts?: readonly string[];
}

const FILLED_IN = (): string => 'is filled in for you';

export const structureType = (value: number): Derived => ({
  ...int32,
  derive: () => value,
  prepare: (at) => int32.write(at, value),
  fault: FILLED_IN,
});

/** The pNext of a struct that nothing extends. */
export const endOfChain: Derived = {
  ...size,
  derive: () => 0,
  fault: orNothing(() => 'takes no struct'),
};

/** With no array, as for a dynamic viewport, the count is the caller's to give. */
export const lengthOf = (type: Codec<number>, ...counts: string[]): Derived => ({
  ...type,
  counts,
  derive(struct, own) {
    for (const name of counts) {
      const length = (struct[name] as unknown[] | undefined)?.length;
      if (length) return length;
    }
    return (struct[own] as number | undefined) ?? 0;
  },
});

export const byteLengthOf = (type: Codec<number>, name: string): Derived => ({
  ...type,
  derive: (struct) => (struct[name] as ArrayBufferView | undefined)?.byteLength ?? 0,
});

export interface Struct<T> extends Codec<T> {
  readonly offsets: Readonly<Record<string, number>>;
}

interface Member {
  readonly name: string;
  readonly offset: number;
  readonly type: Codec<unknown>;
  readonly derived?: Derived;
}

function checkMembers(struct: string, members: readonly Member[], value: Fields): void {
  for (const [name, given] of Object.entries(value)) {
    const member = members.find((each) => each.name === name);
    if (!member) {
      const names = members.filter(({ derived }) => !derived).map((each) => each.name);
      throw new TypeError(`${struct} has no member "${name}"; it has ${names.join(', ')}`);
    }
    refuse(`${struct}.${name}`, member.type.fault?.(given));
  }
  for (const { name, derived } of members) {
    const lengths = derived?.counts?.map((each) => (value[each] as unknown[] | undefined)?.length);
    if (lengths && new Set([value[name], ...lengths].filter(Boolean)).size > 1)
      throw new TypeError(
        `${struct}'s ${name} and ${derived?.counts?.join(' and ')} differ in length`,
      );
  }
}

/** Its layout is worked out on first use, since a program uses few of Vulkan's hundreds. */
export function struct<T>(
  structName: string,
  size: number,
  layout: () => Record<string, [offset: number, type: Codec<unknown> | Derived]>,
): Struct<T> {
  let known: Member[] | undefined;
  const members = (): Member[] =>
    (known ??= Object.entries(layout()).map(([name, [offset, type]]) => ({
      name,
      offset,
      type,
      derived: 'derive' in type ? type : undefined,
    })));
  return {
    size,
    fault: OBJECT,
    get offsets() {
      return Object.fromEntries(members().map(({ name, offset }) => [name, offset]));
    },
    write(at, value) {
      if (isChecking) checkMembers(structName, members(), value as Fields);
      for (const { name, offset, type, derived } of members()) {
        const member = derived ? derived.derive(value as Fields, name) : (value as Fields)[name];
        if (member !== undefined) type.write(at + offset, member);
      }
    },
    read: (at) =>
      Object.fromEntries(
        members()
          .filter(({ derived }) => !derived)
          .map(({ name, offset, type }) => [name, type.read(at + offset)]),
      ) as T,
    prepare(at) {
      for (const { offset, type } of members()) type.prepare?.(at + offset);
    },
  };
}

/** Every struct that can be chained starts with its sType, and then its pNext. */
const NEXT_OFFSET = 8;

/** Returns where the link after it goes, past any chain that the struct has of its own. */
function link(at: number, address: number): number {
  size.write(at, address);
  let end = at;
  while (size.read(end)) end = size.read(end) - base + NEXT_OFFSET;
  return end;
}

/**
 * pNext, as an object keyed by the names of the structs to link. A query links every struct that
 * the bindings know, and returns them all.
 */
export function chain(extenders: () => Record<string, Struct<unknown>>): Codec<Fields> {
  const strangerIn = (values: unknown): string | undefined => {
    const name = Object.keys(values as Fields).find((each) => !(each in extenders()));
    return name && `cannot hold "${name}"; it takes ${Object.keys(extenders()).join(', ')}`;
  };
  return {
    size: 8,
    fault: orNothing((values) => OBJECT(values) ?? strangerIn(values)),
    write(at, values) {
      for (const [name, type] of Object.entries(extenders())) {
        if (values[name]) at = link(at, store(type, values[name]));
      }
    },
    prepare(at) {
      for (const type of Object.values(extenders())) at = link(at, reserve(type, 1));
    },
    read(at) {
      const values: Fields = {};
      for (const [name, type] of Object.entries(extenders())) {
        const start = size.read(at) - base;
        values[name] = type.read(start);
        at = start + NEXT_OFFSET;
      }
      return values;
    },
  };
}
