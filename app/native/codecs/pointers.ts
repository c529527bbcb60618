// What is stored elsewhere in the arena, and pointed at.
import { addressOf } from '../ffi.ts';
import { allocate, arena, base, copiesBack, octets } from './arena.ts';
import { expecting, isChecking, LIST, listOf, orNothing, refuse, TEXT } from './faults.ts';
import { codec, size, type Codec, type Filled } from './values.ts';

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
