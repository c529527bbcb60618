/** Names to choose by, in any case. Files leave them out, and repeat them. `reserved` ones are never given. */
export function distinctNames(
  items: readonly { name?: string }[],
  reserved: readonly string[] = [],
): string[] {
  const taken = new Set(reserved);
  return items.map(({ name }, index) => {
    let distinct = name?.replace(/[\s\p{Cc}]+/gu, ' ').trim() || `${index}`;
    while (taken.has(distinct.toLowerCase())) distinct += ` (${index})`;
    taken.add(distinct.toLowerCase());
    return distinct;
  });
}
