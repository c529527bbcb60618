// Rewrites a traced call's arguments for people: enums and flags by name, handles in hex.
import { MEMBER_TYPES } from './generated/members.ts';
import { ENUM_NAMES } from './generated/names.ts';
import { apiVersionText } from './vulkan.ts';

export type Described =
  string | number | boolean | null | Described[] | { [name: string]: Described };

const NAMES: Partial<Record<string, Partial<Record<string, string>>>> = ENUM_NAMES;

function flagNames(names: Partial<Record<string, string>>, bits: bigint): string {
  const found = [];
  for (let bit = 1n; bit <= bits; bit <<= 1n) {
    if (bits & bit) found.push(names[String(bit)] ?? `0x${bit.toString(16)}`);
  }
  return found.join(' | ') || (names[0] ?? '0');
}

/** `type` is the Vulkan name of the value's enum, flag bits or struct, or of a command for its arguments. */
export function describeValue(value: unknown, type = ''): Described {
  const names = NAMES[type];
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map((each) => describeValue(each, type));
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  if (typeof value === 'number' || typeof value === 'bigint') {
    if (names)
      return type.includes('FlagBits')
        ? flagNames(names, BigInt(value))
        : (names[String(value)] ?? Number(value));
    return typeof value === 'bigint' ? `0x${value.toString(16)}` : value;
  }
  if (typeof value !== 'object') return value as string | boolean;

  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  // The members of a pNext are named after their structs.
  const typeOf = (name: string) =>
    MEMBER_TYPES[type]?.[name] ?? (name.startsWith('Vk') ? name : '');
  return Object.fromEntries(
    members.map(([name, member]) => [
      name,
      name === 'apiVersion'
        ? apiVersionText(member as number)
        : describeValue(member, typeOf(name)),
    ]),
  );
}

/** Indented, with a member to a line, unless a whole struct or list is short enough for one. */
export function describedLines(name: string, value: Described): string[] {
  const flat = (each: Described): string => {
    if (each === null || typeof each !== 'object') return String(each);
    if (Array.isArray(each)) return `[${each.map(flat).join(', ')}]`;
    return `{${Object.entries(each)
      .map(([key, member]) => `${key}: ${flat(member)}`)
      .join(', ')}}`;
  };
  if (typeof value === 'string' && value.includes(' | '))
    return [`${name}:`, ...value.split(' | ').map((flag) => `  ${flag}`)];
  if (value === null || typeof value !== 'object' || flat(value).length < 48)
    return [`${name}: ${flat(value)}`];
  const inner = Object.entries(value).flatMap(([key, member]) => {
    if (!Array.isArray(value)) return describedLines(key, member);
    return typeof member === 'string' ? member : describedLines(`[${key}]`, member);
  });
  return [`${name}:`, ...inner.map((line) => `  ${line}`)];
}
