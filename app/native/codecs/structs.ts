// Structs, with the members that are filled in for the caller, and their chains.
import { base } from './arena.ts';
import { isChecking, OBJECT, orNothing, refuse } from './faults.ts';
import { reserve, store } from './pointers.ts';
import { int32, size, type Codec } from './values.ts';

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

/**
 * Room in which OpenXR writes one of several structs. It is read as an object with that struct's
 * name for a key, or with no key if the bindings do not know it.
 */
export const oneOf = <T>(
  room: Struct<unknown>,
  byType: () => Partial<Record<number, [name: string, type: Struct<unknown>]>>,
): Struct<T> => ({
  ...(room as Struct<T>),
  read(at) {
    const known = byType()[int32.read(at)];
    return (known ? { [known[0]]: known[1].read(at) } : {}) as T;
  },
});
