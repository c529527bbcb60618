// Custom properties, as text. They are only shown, so no form of them is a reason to refuse a map.
import type { Properties } from '../../scene/tiles/objects.ts';

const MOST_DEPTH = 16;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Members of a class become "name.member", and items of a list "name[0]". */
function flatten(name: string, value: unknown, depth: number): Properties {
  if (typeof value !== 'object' || value === null) {
    const isPlain = ['string', 'number', 'boolean'].includes(typeof value);
    return [{ name, value: isPlain ? String(value) : '' }];
  }
  const parts: [string, unknown][] = Array.isArray(value)
    ? value.map((item, i) => [
        `${name}[${i}]`,
        isRecord(item) && 'value' in item ? item.value : item,
      ])
    : Object.entries(value).map(([member, inner]) => [`${name}.${member}`, inner]);
  if (parts.length === 0 || depth === MOST_DEPTH) return [{ name, value: parts.length ? '…' : '' }];
  return parts.flatMap(([path, inner]) => flatten(path, inner, depth + 1));
}

/** From a list of names and values, or from the object that JSON had before Tiled 1.2. */
export function propertiesOf(given: unknown): Properties {
  if (isRecord(given))
    return Object.entries(given).flatMap(([name, value]) => flatten(name, value, 0));
  if (!Array.isArray(given)) return [];
  return given.filter(isRecord).flatMap(({ name, type, value }) => {
    if (typeof name !== 'string') return [];
    const isLink = type === 'object' && (typeof value === 'string' || typeof value === 'number');
    return isLink
      ? { name, value: Number(value) ? `object #${value}` : 'none' }
      : flatten(name, value, 0);
  });
}

/** `own` first, and then those of `inherited` that it does not set. */
export function withInherited(own: Properties, inherited: Properties): Properties {
  if (inherited.length === 0) return own;
  const names = new Set(own.map(({ name }) => name));
  return [...own, ...inherited.filter(({ name }) => !names.has(name))];
}
