// Writes the constants, the TypeScript types and the struct layouts.
import { outputOf } from './emit-commands.ts';
import { holdsBytes, isStruct, type Model } from './model.ts';
import type { Command, Declaration, RegistryType, StructType } from './registry.ts';

/** A query links every struct that extends it, and SwiftShader prints a warning for this one. */
const UNASKED = 'VkPhysicalDevicePortabilitySubsetPropertiesKHR';

const extendersOf = (model: Model, struct: StructType): StructType[] =>
  model.structs.filter((each) => each.extends.includes(struct.name) && each.name !== UNASKED);

/** The arrays whose length `member` holds. */
const arraysCountedBy = (struct: StructType, member: Declaration): Declaration[] =>
  struct.members.filter((each) => each.countedBy === member.name);

/** What xrPollEvent writes to is read as whichever of these it holds. */
const eventsIn = (model: Model, { name }: StructType): StructType[] =>
  name === 'XrEventDataBuffer'
    ? model.structs.filter(({ parent }) => parent === 'XrEventDataBaseHeader')
    : [];

/** The value of a struct's sType. */
function tagOf(model: Model, { requiredValue = '' }: Declaration): bigint | undefined {
  const name = `${model.registry.api.prefix}StructureType`;
  const type = model.registry.types.get(name);
  if (type?.category !== 'enum') throw new Error(`${name} is not an enum`);
  return type.values.get(requiredValue);
}

/** sType is filled in for the caller, so its hundreds of values need no names. */
const publicEnums = (model: Model) =>
  [...model.reached].flatMap((type) =>
    type.category === 'enum' && !type.name.endsWith('StructureType') ? [type] : [],
  );

/** From C's spelling, such as (~0U) or 1000.0F. A size is a number, so all of its bits are -1. */
function looseValue(text: string): string {
  const inverted = /^\(~(\d)U(LL)?\)$/.exec(text);
  if (!inverted) return text.replace(/F$/, '');
  return inverted[2] ? '-1' : `0x${(~Number(inverted[1]) >>> 0).toString(16)}`;
}

export function emitConstants(model: Model): string {
  const groups = publicEnums(model).map(({ name, wide, values }) => {
    const literal = (value: bigint): string =>
      name.includes('FlagBits')
        ? `0x${value.toString(16)}${wide ? 'n' : ''}`
        : `${value} as T.${name}`;
    const lines = [...values].map(
      ([constant, value]) => `export const ${constant.slice('VK_'.length)} = ${literal(value)};`,
    );
    return `// ${name}\n${lines.join('\n')}`;
  });
  // A VkBool32 is a boolean.
  const booleans = new Map([
    ['VK_TRUE', 'true'],
    ['VK_FALSE', 'false'],
    ['XR_TRUE', 'true'],
    ['XR_FALSE', 'false'],
  ]);
  const loose = [...model.registry.constants].map(
    ([name, text]) =>
      `export const ${name.slice('VK_'.length)} = ${booleans.get(name) ?? looseValue(text)};`,
  );
  return `import type * as T from './types.ts';\n\n${[loose.join('\n'), ...groups].join('\n\n')}`;
}

export function emitNames(model: Model): string {
  const tables = publicEnums(model).map(({ name, values }) => {
    const entries = new Map(
      [...values].reverse().map(([constant, value]) => [value, `'${value}': '${constant}'`]),
    );
    return `${name}: { ${[...entries.values()].reverse().join(', ')} }`;
  });
  return `export const ENUM_NAMES = { ${tables.join(',\n')} };`;
}

/** For each command and struct, the members that hold an enum, flags or another struct, and each command's output. */
export function emitMembers(model: Model, commands: readonly Command[]): string {
  const outputs = commands.flatMap((command) => {
    const type = outputOf(command)?.type;
    return type?.startsWith('Vk') ? `${command.name}: '${type}'` : [];
  });
  const table = (name: string, members: readonly Declaration[]): string[] => {
    const entries = members.flatMap((member) => {
      const type = model.registry.types.get(member.type);
      const named =
        type?.category === 'bitmask'
          ? type.bits
          : (isStruct(type) || type?.category === 'enum') && type.name;
      return named && !['sType', 'pNext', 'pAllocator'].includes(member.name)
        ? `${member.name}: '${named}'`
        : [];
    });
    return entries.length ? [`${name}: { ${entries.join(', ')} }`] : [];
  };
  const tables = [
    ...commands.flatMap(({ name, parameters }) => table(name, parameters)),
    ...model.structs.flatMap(({ name, members }) => table(name, members)),
  ];
  return `export const MEMBER_TYPES: Partial<Record<string, Partial<Record<string, string>>>> = { ${tables.join(',\n')} };

  export const OUTPUT_TYPES: Partial<Record<string, string>> = { ${outputs.join(',\n')} };`;
}

function interfaceOf(model: Model, struct: StructType): string {
  const events = eventsIn(model, struct).map(({ name }) => `${name}?: ${name};`);
  if (events.length) return `export interface ${struct.name} {\n${events.join('\n')}\n}`;
  const { next } = model.registry.api;
  const lines = struct.members.flatMap((member) => {
    // A count means something by itself only where its array may be left out.
    if (member.requiredValue || arraysCountedBy(struct, member).some((each) => !each.optional))
      return [];
    if (member.name === next) {
      const links = extendersOf(model, struct).map(({ name }) => `${name}?: ${name}`);
      return links.length ? [`${next}?: { ${links.join('; ')} };`] : [];
    }
    // As with `= {0}` in C, what is left out is zero. But a null handle or pointer must be legal.
    const isHandle = model.registry.types.get(member.type)?.category === 'handle';
    const count = struct.members.find((each) => each.name === member.countedBy);
    const required = (isHandle || member.pointers > 0) && !member.optional && !count?.optional;
    const { typescript } = model.shapeOfDeclaration(member);
    return [`${member.name}${required ? '' : '?'}: ${typescript.replace('T.', '')};`];
  });
  if (lines.length === 0) return `export type ${struct.name} = Record<string, never>;`;
  return `export interface ${struct.name} {\n${lines.join('\n')}\n}`;
}

export function emitTypes(model: Model): string {
  const declare = (type: RegistryType): string[] => {
    if (isStruct(type)) return [interfaceOf(model, type)];
    const alias = (to: string): string[] => [`export type ${type.name} = ${to};`];
    if (type.category === 'handle') return alias(`Handle<'${type.name}'>`);
    if (type.category !== 'enum' && type.category !== 'bitmask') return [];
    if (type.name.includes('Flag')) return alias(type.wide ? 'bigint' : 'number');
    return alias(`Enum<'${type.name}'>`);
  };
  const declarations = [...model.reached].flatMap(declare);
  const borrowed = [...model.borrowed].map(({ name }) => name).join(', ');
  const passedOn = `import type { ${borrowed} } from '../types.ts';\n\nexport type { ${borrowed} };`;
  return `import type { Enum, Handle } from '${model.registry.api.toNative}/codecs.ts';
    ${borrowed && passedOn}

    ${declarations.join('\n\n')}`;
}

function layoutOf(model: Model, struct: StructType): string {
  const codecOf = (member: Declaration): string => {
    if (member.requiredValue) return `c.structureType(${tagOf(model, member)})`;
    if (member.name === model.registry.api.next) {
      const links = extendersOf(model, struct).map(({ name }) => name);
      return links.length ? `c.chain(() => ({ ${links.join(', ')} }))` : 'c.endOfChain';
    }
    const codec = model.shapeOfDeclaration(member).codec.replace(/\bS\./g, '');
    const arrays = arraysCountedBy(struct, member);
    const names = arrays.map(({ name }) => `'${name}'`).join(', ');
    const count = arrays.some(holdsBytes) ? 'byteLengthOf' : 'lengthOf';
    return arrays.length ? `c.${count}(${codec}, ${names})` : codec;
  };
  const { size, offsets } = model.layoutOf(struct);
  const members = struct.members.map(
    (each, i) => `${each.name}: [${offsets[i]}, ${codecOf(each)}]`,
  );
  const plain = `c.struct('${struct.name}', ${size}, () => ( {\n${members.join(',\n')} }))`;
  const events = eventsIn(model, struct).map(
    ({ name, members: [tag] }) => `${tagOf(model, tag)}: ['${name}', ${name}]`,
  );
  const codec = events.length ? `c.oneOf(${plain}, () => ({ ${events.join(', ')} }))` : plain;
  return `export const ${struct.name}: c.Struct<T.${struct.name}> = ${codec};`;
}

export function emitStructs(model: Model): string {
  const borrowed = [...model.borrowed].filter(isStruct).map(({ name }) => name);
  const lent = borrowed.length ? `import { ${borrowed.join(', ')} } from '../structs.ts';\n` : '';
  return `import * as c from '${model.registry.api.toNative}/codecs.ts';
    ${lent}import type * as T from './types.ts';

    ${model.structs.map((struct) => layoutOf(model, struct)).join('\n\n')}`;
}
