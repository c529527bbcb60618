// What a file holds besides the scene that was made of it.
import { quoted } from '../../core/text.ts';
import type { Contents } from '../format.ts';
import { titleOf } from '../ply/point-columns.ts';
import { drawnColumns } from '../points/roles.ts';
import { afterLayingOut } from '../points/georeference.ts';

export interface Extras {
  /** For the header of a PLY. */
  readonly comments: readonly string[];
  /** What only the file's own rows can give, each ready to follow the word "dropped". */
  readonly names: readonly string[];
}

const SPLAT_PROPERTY =
  /^(n?[xyz]|f_dc_[012]|f_rest_\d+|opacity(_linear)?|scale_[012]|rot_[0-3]|filter_3D|packed_\w+)$/;

export function extrasOf({ ply, survey }: Contents): Extras {
  if (survey) {
    const { names, roles, rest, comments, geography } = survey.table;
    const drawn = drawnColumns(roles);
    const others = [...names.keys()].filter((column) => !drawn.includes(column));
    return {
      comments: geography ? afterLayingOut(comments, geography.middle) : comments,
      names: [...others.map((column) => quoted(titleOf(names, column))), ...rest],
    };
  }
  const { elements = [], comments = [] } = ply?.header ?? {};
  const properties = elements.find(({ name }) => name === 'vertex')?.properties ?? [];
  const hasPlainColours = !properties.some(({ name }) => name === 'f_dc_0');
  const others = [
    ...properties.filter(
      ({ name }) =>
        !SPLAT_PROPERTY.test(name) && !(hasPlainColours && /^(red|green|blue)$/.test(name)),
    ),
    ...elements.filter(({ name, count }) => count > 0 && !/^(vertex|chunk|sh)$/.test(name)),
  ];
  return { comments, names: others.map(({ name }) => quoted(name)) };
}

const MOST_NAMED = 8;

export function droppedNotes(names: readonly string[], ...more: string[]): string[] {
  const unnamed = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  const lost = [...names.slice(0, MOST_NAMED), ...unnamed, ...more];
  return lost.length > 0 ? [`dropped ${lost.join(', ')}`] : [];
}
