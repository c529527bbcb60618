// The thing in a map that is on show, and the ways to choose it.
import { enclose } from '../../core/geometry.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import { itemAfterReload, keyOf, outlineOf, type Item } from '../../scene/tiles/items.ts';
import { pick, type Picked } from '../../scene/tiles/picking.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Document } from '../document.ts';
import type { Pan } from '../navigation/pan.ts';
import type { Workspace } from '../workspace.ts';

export const CARD_WIDTH = 290;

export class Selection {
  /** 0 for the left and 1 for the right: away from the last click. */
  cardSide = 1;
  item?: Item;
  /** All that was under the last click. */
  stack: readonly Item[] = [];

  /** `before` is that of the same file, before it was saved again. */
  constructor(
    readonly workspace: Workspace,
    readonly document: Document,
    readonly scene: TileMapScene,
    readonly pan: Pan,
    before?: Selection,
  ) {
    this.item = before?.item && itemAfterReload(scene, before.item);
  }

  has(item: Item): boolean {
    return this.item !== undefined && keyOf(this.item) === keyOf(item);
  }

  /** `at` is in map pixels. */
  pickAt(at: Point): Picked {
    return pick(this.scene, this.document.viewAt(this.workspace.viewport), at, this.pan.zoomNow);
  }

  /** At a pixel of the viewport. */
  click(x: number, y: number): void {
    const { items, best } = this.pickAt(this.pan.onMap(x, y, this.workspace.viewport));
    this.cardSide = x > this.workspace.viewport.width / 2 ? 0 : 1;
    this.choose(best, items);
  }

  choose(item: Item | undefined, stack: readonly Item[] = []): void {
    this.item = item;
    this.stack = stack;
    this.workspace.refresh();
  }

  /** Chooses it, and brings it to the middle of the view. */
  jumpTo(item: Item, stack?: readonly Item[]): void {
    const { scene, pan } = this;
    this.choose(item, stack);
    const outline = outlineOf(scene, item);
    if (outline.length === 0) return;
    const box = enclose(outline.map(([x, y]) => ({ x, y, width: 0, height: 0 })));
    if (item.is !== 'map' && pan.hasParallax) {
      // Its layer slides as the view moves, so the view goes to where the two meet.
      const { parallax, parallaxOrigin } = item.layer;
      const [dx, dy] = [box.x + box.width / 2, box.y + box.height / 2].map((middle, axis) =>
        parallax[axis] ? (middle - parallaxOrigin[axis]) * (1 / parallax[axis] - 1) : 0,
      );
      [box.x, box.y] = [box.x + dx, box.y + dy];
    }
    pan.show(box, this.workspace.viewport, CARD_WIDTH * this.workspace.scale);
  }
}
