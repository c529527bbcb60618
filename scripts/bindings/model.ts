// Decides which types are emitted, how each lies in memory and how TypeScript spells it.
import type { Declaration, Registry, RegistryType, StructType } from './registry.ts';

/** One C type, seen from each side of the boundary. */
export interface Shape {
  typescript: string;
  /** An expression for its codec, from app/native/codecs.ts. */
  codec: string;
  /** koffi's name for it, when it is passed by value. */
  ffi: string;
  size: number;
  align: number;
}

const scalar = (typescript: string, codec: string, ffi: string, size: number): Shape => ({
  typescript,
  codec: `c.${codec}`,
  ffi,
  size,
  align: size,
});

const pointer = (typescript: string, codec: string): Shape =>
  scalar(typescript, codec, 'uintptr_t', 8);

const SCALARS: Partial<Record<string, Shape>> = {
  uint8_t: scalar('number', 'uint8', 'uint8_t', 1),
  int32_t: scalar('number', 'int32', 'int32_t', 4),
  uint32_t: scalar('number', 'uint32', 'uint32_t', 4),
  int64_t: scalar('bigint', 'int64', 'int64_t', 8),
  uint64_t: scalar('bigint', 'uint64', 'uint64_t', 8),
  float: scalar('number', 'float', 'float', 4),
  size_t: scalar('number', 'size', 'size_t', 8),
  VkBool32: scalar('boolean', 'bool32', 'uint32_t', 4),
  VkDeviceSize: scalar('number', 'size', 'uint64_t', 8),
  VkDeviceAddress: scalar('bigint', 'uint64', 'uint64_t', 8),
  VkSampleMask: scalar('number', 'uint32', 'uint32_t', 4),
  XrBool32: scalar('boolean', 'bool32', 'uint32_t', 4),
  XrVersion: scalar('bigint', 'uint64', 'uint64_t', 8),
  XrTime: scalar('bigint', 'int64', 'int64_t', 8),
  XrDuration: scalar('bigint', 'int64', 'int64_t', 8),
};

const alignUp = (value: number, align: number): number => Math.ceil(value / align) * align;

export const isStruct = (type: RegistryType | undefined): type is StructType =>
  type?.category === 'struct' || type?.category === 'union';

/** Its count is of bytes. */
export const holdsBytes = ({ name, type, countedBy }: Declaration): boolean =>
  name === 'pCode' || (type === 'void' && !!countedBy);

export class Model {
  /** Every type reached so far, each after those that it contains. */
  readonly reached = new Set<RegistryType>();

  /** The types of `lender`'s that have been used, as OpenXR uses some of Vulkan's. */
  readonly borrowed = new Set<RegistryType>();

  constructor(
    readonly registry: Registry,
    private readonly lender?: Model,
  ) {}

  reach(name: string): void {
    const type = this.registry.types.get(name);
    const lent = this.lender?.registry.types.get(name);
    if (!type && lent && this.lender?.reached.has(lent)) this.borrowed.add(lent);
    if (!type || this.reached.has(type)) return;
    if (isStruct(type)) for (const member of type.members) this.reach(member.type);
    if (type.category === 'bitmask' && type.bits) this.reach(type.bits);
    this.reached.add(type);
  }

  get structs(): StructType[] {
    return [...this.reached].filter(isStruct);
  }

  /** A named type by value. */
  shapeOf(name: string): Shape {
    const known = SCALARS[name];
    if (known) return known;
    if (name.startsWith('PFN_')) return pointer('bigint', 'uint64');
    const type = this.registry.types.get(name);
    switch (type?.category) {
      case 'struct':
      case 'union': {
        const { size, align } = this.layoutOf(type);
        return { typescript: `T.${name}`, codec: `S.${name}`, ffi: '', size, align };
      }
      case 'handle':
        return scalar(`T.${name}`, `handle<T.${name}>()`, 'uint64_t', 8);
      case 'enum':
      case 'bitmask':
        if (type.wide) return scalar(`T.${name}`, 'uint64', 'uint64_t', 8);
        return type.category === 'bitmask' || name.includes('FlagBits')
          ? scalar(`T.${name}`, 'uint32', 'uint32_t', 4)
          : scalar(`T.${name}`, `enumeration<T.${name}>()`, 'int32_t', 4);
      default:
        if (this.lender) return this.lender.shapeOf(name);
        throw new Error(`the type ${name} has no mapping`);
    }
  }

  /** A member or input parameter, with its pointers and array bounds. */
  shapeOfDeclaration(declaration: Declaration): Shape {
    const { type, pointers, isConst, fixedLength, countedBy } = declaration;
    if (type === 'char' && fixedLength) {
      return { ...scalar('string', `chars(${fixedLength})`, '', 1), size: fixedLength };
    }
    if (type === 'char' && pointers === 1) return pointer('string', 'string');
    if (type === 'char') return pointer('readonly string[]', 'arrayOf(c.string)');
    if (holdsBytes(declaration)) return pointer('Uint8Array', 'bytes');
    if (type === 'void' || type === 'VkAllocationCallbacks') return pointer('bigint', 'uint64');

    const element = this.shapeOf(type);
    const array = `readonly ${element.typescript}[]`;
    if (fixedLength) {
      const codec = `c.fixedArray(${element.codec}, ${fixedLength})`;
      return { ...element, typescript: array, codec, size: element.size * fixedLength };
    }
    if (pointers && !isConst) {
      return countedBy
        ? pointer(`${element.typescript}[]`, `filledArrayOf(${element.codec})`)
        : pointer(element.typescript, `filledIn(${element.codec})`);
    }
    if (pointers === 2) return pointer(array, `arrayOf(c.pointerTo(${element.codec}))`);
    if (countedBy) return pointer(array, `arrayOf(${element.codec})`);
    return pointers ? pointer(element.typescript, `pointerTo(${element.codec})`) : element;
  }

  /** C's rules on every 64-bit system: each member at a multiple of its own alignment. */
  layoutOf(struct: StructType): { size: number; align: number; offsets: number[] } {
    let end = 0;
    let align = 1;
    const offsets = struct.members.map((member) => {
      const shape = this.shapeOfDeclaration(member);
      const offset = struct.category === 'union' ? 0 : alignUp(end, shape.align);
      end = Math.max(end, offset + shape.size);
      align = Math.max(align, shape.align);
      return offset;
    });
    return { size: alignUp(end, align), align, offsets };
  }
}
