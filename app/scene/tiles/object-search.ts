// Finds objects by their words: names, classes, templates, properties and ids.
import type { ObjectItem } from './items.ts';
import { cellOf, idOf, packLabel, WORD } from './objects.ts';
import { Cell } from './cell-blocks.ts';
import type { ObjectLayer, TileMapScene } from './tile-map.ts';

const [NO_MATCH, BY_PROPERTY, BY_NAME] = [0, 1, 2];

export interface Matches {
  readonly count: number;
  at(index: number): ObjectItem | undefined;
}

/** A layer's matches. With no `rows`, they are all of its objects. */
interface Share {
  readonly layer: ObjectLayer;
  readonly rows?: Uint32Array;
}

const countOf = ({ layer, rows }: Share): number => rows?.length ?? layer.objects.count;

const matchesOf = (shares: readonly Share[]): Matches => ({
  count: shares.reduce((sum, share) => sum + countOf(share), 0),
  at(index) {
    for (const share of shares) {
      if (index < countOf(share))
        return { is: 'object', layer: share.layer, row: share.rows?.[index] ?? index };
      index -= countOf(share);
    }
    return undefined;
  },
});

/** How well a packed label has a word. Its name and its class come first in it. */
function grade(label: string, word: RegExp): number {
  const at = label.search(word);
  if (at < 0) return NO_MATCH;
  return at < label.indexOf('\0', label.indexOf('\0') + 1) ? BY_NAME : BY_PROPERTY;
}

/** Lowers the grade of each row to that which it has for this word. */
function graderFor({ tiles }: TileMapScene, word: string) {
  const pattern = new RegExp(
    word.replace(/[^\p{L}\p{N}]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`),
    'iu',
  );
  const id = /^#?\d+$/.test(word) ? Number(word.replace('#', '')) : NaN;
  // An object also has what its tile has.
  const byTile = [
    NO_MATCH,
    ...tiles.map((tile) => grade(packLabel({ ...tile, name: '', template: '' }), pattern)),
  ];
  return ({ objects }: ObjectLayer, grades: Uint8Array): void => {
    const byLabel = new Uint8Array(objects.labels.length).map((_, i) =>
      grade(objects.labels[i], pattern),
    );
    for (let row = 0; row < objects.count; row++) {
      const own =
        idOf(objects, row) === id ? BY_NAME : byLabel[objects.words[row * WORD.end + WORD.label]];
      grades[row] = Math.min(
        grades[row],
        Math.max(own, byTile[cellOf(objects, row) & Cell.NUMBER]),
      );
    }
  };
}

function rowsWith(grades: Uint8Array, wanted: number): Uint32Array {
  const rows = new Uint32Array(grades.reduce((count, each) => count + Number(each === wanted), 0));
  for (let row = 0, next = 0; next < rows.length; row++)
    if (grades[row] === wanted) rows[next++] = row;
  return rows;
}

/** Those that have every word of `query`, in any case. Names, classes and ids come first; then top layers. */
export function searchObjects(scene: TileMapScene, query: string): Matches {
  const layers = scene.layers.filter((layer) => layer.type === 'objects').reverse();
  const graders = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => graderFor(scene, word));
  if (graders.length === 0) return matchesOf(layers.map((layer) => ({ layer })));
  const graded = layers.map((layer) => {
    const grades = new Uint8Array(layer.objects.count).fill(BY_NAME);
    for (const grader of graders) grader(layer, grades);
    return { layer, grades };
  });
  return matchesOf(
    [BY_NAME, BY_PROPERTY].flatMap((wanted) =>
      graded.map(({ layer, grades }) => ({ layer, rows: rowsWith(grades, wanted) })),
    ),
  );
}
