// Rewrites a traced call's arguments for people: enums, flags and handles by their names.
import type { Struct } from './codecs.ts';
import { MEMBER_TYPES } from './generated/members.ts';
import { ENUM_NAMES } from './generated/names.ts';
import * as structs from './generated/structs.ts';
import { apiVersionText } from './versions.ts';

export type Described =
  string | number | boolean | null | Described[] | { [name: string]: Described };

const NAMES: Partial<Record<string, Partial<Record<string, string>>>> = ENUM_NAMES;

const STRUCTS: Partial<Record<string, Struct<unknown>>> = structs;

/** The 64-bit numbers that are neither handles nor flags. */
const COUNTS = ['timeout', 'value', 'initialValue'];

function flagNames(names: Partial<Record<string, string>>, bits: bigint): string {
  const found = [];
  for (let bit = 1n; bit <= bits; bit <<= 1n) {
    if (bits & bit) found.push(names[String(bit)] ?? `0x${bit.toString(16)}`);
  }
  return found.join(' | ') || (names[0] ?? '0');
}

/** `type` is the Vulkan name of the value's enum, flag bits or struct, or of a command for its arguments. */
export function describeValue(
  value: unknown,
  type = '',
  nameOf: (handle: bigint) => string | undefined = () => undefined,
): Described {
  const names = NAMES[type];
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map((each) => describeValue(each, type, nameOf));
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  if (typeof value === 'number' || typeof value === 'bigint') {
    if (names)
      return type.includes('FlagBits')
        ? flagNames(names, BigInt(value))
        : (names[String(value)] ?? Number(value));
    return typeof value === 'bigint' ? (nameOf(value) ?? `0x${value.toString(16)}`) : value;
  }
  if (typeof value !== 'object') return value as string | boolean;

  // One object may stand for several structs. Only this struct's members reach the driver.
  const members = STRUCTS[type] ? Object.keys(STRUCTS[type].offsets) : Object.keys(value);
  const describeMember = (name: string, member: unknown): Described => {
    if (name === 'apiVersion') return apiVersionText(member as number);
    if (COUNTS.includes(name) && typeof member === 'bigint')
      return member === 2n ** 64n - 1n ? 'UINT64_MAX' : Number(member);
    // The members of a pNext are named after their structs.
    return describeValue(
      member,
      MEMBER_TYPES[type]?.[name] ?? (name.startsWith('Vk') ? name : ''),
      nameOf,
    );
  };
  const given = value as Record<string, unknown>;
  return Object.fromEntries(
    members
      .filter((name) => given[name] !== undefined)
      .map((name) => [name, describeMember(name, given[name])]),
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
