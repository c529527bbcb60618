// The properties that a table's columns become in a PLY.
import type { Survey } from '../points/table.ts';
import { scalarType, type ScalarType } from './header.ts';

export interface PointProperty {
  readonly name: string;
  readonly type: ScalarType;
  /** In the table. */
  readonly column: number;
}

const [FLOAT, DOUBLE] = ['float', 'double'].map(scalarType);
const MOST_NAME_LENGTH = 100;

/** With these, the file would be taken for one of splats. */
const OF_SPLATS = /^(f_dc_0|scale_0|rot_0|trbf_center)$/;

/** A header is ASCII, and parts its words by spaces. */
function wordFor(name: string, column: number): string {
  const plain = name.slice(0, MOST_NAME_LENGTH).normalize('NFKD').replace(/\p{M}/gu, '');
  const word = (plain.match(/[!-~]+/g) ?? []).join('_');
  return word && !OF_SPLATS.test(word) ? word : `column_${column + 1}`;
}

/** The name that a column has in messages. */
export const titleOf = (names: readonly string[], column: number): string =>
  names[column] || `column ${column + 1}`;

/**
 * The position comes first, and then any normal. Degrees that were laid out as x and y come again
 * as they were stored. A column with no type is left out.
 */
export function pointProperties(
  { table: { names, roles, geography }, colourType }: Survey,
  types: readonly (ScalarType | undefined)[],
): PointProperty[] {
  const { position, colour, intensity } = roles;
  const normal = roles.normal?.every((column) => types[column]) ? roles.normal : undefined;
  const known = (
    columns: readonly number[] | undefined,
    usualNames: readonly string[],
    typeFor: (stored?: ScalarType) => ScalarType | undefined,
  ) =>
    (columns ?? []).map((column, k) => ({
      column,
      name: usualNames[k],
      type: typeFor(types[column]),
    }));
  const first = [
    ...known(position, ['x', 'y', 'z'], () => DOUBLE),
    ...known(normal, ['nx', 'ny', 'nz'], (stored) => (stored === DOUBLE ? DOUBLE : FLOAT)),
    ...known(colour, ['red', 'green', 'blue'], (stored) => colourType ?? stored),
    ...known(geography && position.slice(0, 2), ['longitude', 'latitude'], () => DOUBLE),
  ];
  const others = names.flatMap((name, column) =>
    first.some((each) => each.column === column)
      ? []
      : {
          column,
          name: wordFor(name || (column === intensity ? 'intensity' : ''), column),
          type: types[column],
        },
  );
  const taken = new Set<string>();
  return [...first, ...others].flatMap(({ column, name, type }) => {
    if (!type) return [];
    while (taken.has(name)) name += `_${column + 1}`;
    taken.add(name);
    return { column, name, type };
  });
}
