// What is wrong with a value, in words, for programs that have no compiler to say so.
import { inspect } from 'node:util';

export type Fault = (value: unknown) => string | undefined;

export let isChecking = false;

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

export const expecting =
  (wanted: string, fits: (value: unknown) => boolean) =>
  (value: unknown): string | undefined =>
    fits(value)
      ? undefined
      : `must be ${wanted}, and is ${inspect(value, { depth: 0, breakLength: Infinity })}`;

export const WHOLE = expecting('a whole number', Number.isInteger);
export const LIST = expecting(
  'an array',
  (value) => Array.isArray(value) || ArrayBuffer.isView(value),
);
export const TEXT = expecting('a string', (value) => typeof value === 'string');
export const OBJECT = expecting(
  'an object',
  (value) => typeof value === 'object' && !!value && !Array.isArray(value),
);

export function refuse(subject: string, fault: string | undefined): void {
  if (fault) throw new TypeError(`${subject} ${fault}`);
}

/** A null handle or pointer may be spelt as undefined. A number may not: that is a lost constant. */
export const orNothing =
  (fault: Fault | undefined): Fault =>
  (value) =>
    value === undefined ? undefined : fault?.(value);

export const listOf =
  ({ fault }: { readonly fault?: Fault }) =>
  (values: unknown): string | undefined => {
    return (
      LIST(values) ??
      Array.from(values as unknown[], (each, index) => {
        const own = each === undefined ? 'is undefined' : fault?.(each);
        return own && `has an element ${index} that ${own}`;
      }).find(Boolean)
    );
  };
