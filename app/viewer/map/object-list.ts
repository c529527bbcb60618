// A map's objects, with a search.
import { basename } from 'node:path';
import { keyOf } from '../../scene/tiles/items.ts';
import { searchObjects, type Matches } from '../../scene/tiles/object-search.ts';
import { formOf } from '../../scene/tiles/objects.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import { gap, hint, row, ROW_HEIGHT, type Widgets } from '../../ui/widgets.ts';
import { describe } from './describe.ts';
import { Pager } from './pager.ts';
import type { Selection } from './selection.ts';

const ROWS = 12;
/** In rows, with the pager. The list keeps it while it is narrowed, so that the field stays put. */
const PAGER_ROWS = 3;

export class ObjectList {
  readonly total: number;
  private matches: Matches;
  private matchedFor = '';
  /** The match that was last jumped to. */
  private current = -1;
  private readonly pager = new Pager('objects', ROWS);

  constructor(
    private readonly selection: Selection,
    public query = '',
  ) {
    this.matches = searchObjects(selection.scene, '');
    this.total = this.matches.count;
  }

  widgets(): Widgets {
    const { count } = this.search();
    const rowsFor = (matches: number): number =>
      matches > ROWS ? ROWS + PAGER_ROWS : Math.max(1, matches);
    return [
      {
        kind: 'field',
        label: 'Find by name, class, id or property',
        value: this.query,
        roomBelow: rowsFor(this.total) * ROW_HEIGHT,
        onChange: (query) => (this.query = query),
        onEnter: () => this.jumpTo(this.next()),
      },
      count === 0 && hint('No object has all of those words.'),
      this.pager.widgets(count, (index) => this.rowAt(index)),
      gap((rowsFor(this.total) - rowsFor(count)) * ROW_HEIGHT),
    ];
  }

  /** Only when it is needed, since several keys may arrive within one frame. */
  private search(): Matches {
    if (this.matchedFor === this.query) return this.matches;
    this.matchedFor = this.query;
    this.current = -1;
    this.pager.turnTo(0);
    return (this.matches = searchObjects(this.selection.scene, this.query));
  }

  private next(): number {
    const { count } = this.search();
    return (this.current + 1) % count;
  }

  private jumpTo(index: number): void {
    const item = this.matches.at(index);
    if (!item) return;
    this.current = index;
    this.pager.turnTo(index);
    this.selection.jumpTo(item);
  }

  private rowAt(index: number): Widgets {
    const { selection } = this;
    const item = this.matches.at(index);
    if (!item) return [];
    const { title, detail } = describe(selection.scene, item);
    const { maps } = selection.scene;
    const isDrawn =
      isShown(item.layer, selection.document.view) &&
      formOf(item.layer.objects, item.row).isVisible;
    return [
      row({
        label: title,
        id: keyOf(item),
        detail: maps.length > 1 ? `${detail}  ${basename(maps[item.layer.map].name)}` : detail,
        tone: isDrawn ? 'text' : 'muted',
        isChosen: selection.has(item),
        onPress: () => this.jumpTo(index),
      }),
    ];
  }
}
