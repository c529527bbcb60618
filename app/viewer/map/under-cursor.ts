// What the cursor points at. It takes the same room whatever that is, so the panel stays still.
import { grouped } from '../../core/text.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import { keyOf, type Item } from '../../scene/tiles/items.ts';
import { gap, row, ROW_HEIGHT, type Widgets } from '../../ui/widgets.ts';
import { describe, nameOrNone } from './describe.ts';
import type { Selection } from './selection.ts';

const MOST_ROWS = 4;

export class UnderCursor {
  /** In map pixels. It stays while the cursor is over the panel. */
  private at?: Point;
  private items: readonly Item[] = [];
  private pickedFor = '';

  constructor(private readonly selection: Selection) {}

  widgets(): Widgets {
    const { selection } = this;
    const { scene } = selection;
    this.follow();
    const { at, items } = this;
    const room = Math.min(
      MOST_ROWS,
      scene.layers.reduce((sum, { type }) => sum + (type === 'objects' ? 2 : 1), 0) || 1,
    );
    const shown = items.slice(0, items.length > room ? room - 1 : room);
    const cell = items.find((item) => item.is === 'cell');
    const rows = shown.map((item) => {
      const { title, detail, properties, inherited = [] } = describe(scene, item);
      const values = [...properties, ...inherited]
        .slice(0, MOST_ROWS)
        .map(({ name, value }) => `${name}: ${value}`);
      return row({
        label:
          'layer' in item && item.is !== 'layer'
            ? `${title}, in ${nameOrNone(item.layer.name)}`
            : title,
        id: `under ${keyOf(item)}`,
        detail: values.join(', ').slice(0, 80) || (item.is === 'cell' ? '' : detail),
        onPress: () => selection.choose(item, items),
      });
    });
    if (shown.length < items.length) {
      const label = `and ${grouped(items.length - shown.length)} more`;
      const onPress = () => selection.choose(items[shown.length], items);
      rows.push(row({ label, id: 'under more', tone: 'muted', onPress }));
    }
    const place = at && `Map pixel ${Math.floor(at[0])}, ${Math.floor(at[1])}`;
    return [
      row({
        label: place ?? 'Point at the map, or click to inspect.',
        tone: 'muted',
        detail: cell && describe(scene, cell).detail,
      }),
      rows,
      gap((room - rows.length) * ROW_HEIGHT),
    ];
  }

  private follow(): void {
    const { workspace, document, pan } = this.selection;
    const { gestures, viewport } = workspace;
    if (gestures.x > 0) this.at = pan.onMap(gestures.x, gestures.y, viewport);
    const key = `${this.at?.join()} ${document.version}`;
    if (this.at && key !== this.pickedFor) this.items = this.selection.pickAt(this.at).items;
    this.pickedFor = key;
  }
}
