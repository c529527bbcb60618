/** The first place in a sorted list whose key is not below `key`. */
export function firstNotBelow<T>(
  list: readonly T[],
  key: number,
  keyOf: (item: T) => number,
): number {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (keyOf(list[middle]) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const itself = (value: number): number => value;
