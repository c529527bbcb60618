// A map's part of the View tab.
import { keyOf } from '../../scene/tiles/items.ts';
import type { Shape } from '../../ui/shapes.ts';
import { buttons, fold, slider, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { Pan } from '../navigation/pan.ts';
import type { Card } from '../tab.ts';
import { controlFor } from '../view/controls.ts';
import type { Workspace } from '../workspace.ts';
import { itemCard } from './item-card.ts';
import { LayerList } from './layer-list.ts';
import { gapsIn, marks, type Gap } from './marks.ts';
import { ObjectList } from './object-list.ts';
import { CARD_WIDTH, Selection } from './selection.ts';
import { UnderCursor } from './under-cursor.ts';

/** A longer list starts folded, so that what follows it is in sight. */
const MOST_LAYERS_UNFOLDED = 12;

function percentage(zoom: number): string {
  const share = 100 * zoom;
  return `${share.toLocaleString('en-US', share < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 })}%`;
}

export class MapTools {
  private readonly cursor: UnderCursor;
  private readonly layers: LayerList;
  private readonly objects: ObjectList;
  private readonly gaps: readonly Gap[];

  /** Undefined unless the document is a map. One that was saved again keeps its choice and search. */
  static for(workspace: Workspace, document: Document, last?: MapTools): MapTools | undefined {
    const { navigation, scene } = document;
    if (scene.kind !== 'tiles' || !(navigation instanceof Pan)) return undefined;
    const before = last?.selection.pan === navigation ? last : undefined;
    const selection = new Selection(workspace, document, scene, navigation, before?.selection);
    return new MapTools(selection, before?.objects.query);
  }

  private constructor(
    readonly selection: Selection,
    query?: string,
  ) {
    this.cursor = new UnderCursor(selection);
    this.layers = new LayerList(selection);
    this.objects = new ObjectList(selection, query);
    this.gaps = gapsIn(selection.scene);
  }

  widgets(): Widgets {
    const { cursor, layers, objects } = this;
    return [
      fold('Map', true, () => this.mapWidgets()),
      fold('Under the cursor', true, () => cursor.widgets()),
      fold('Layers', this.selection.scene.layers.length <= MOST_LAYERS_UNFOLDED, () =>
        layers.widgets(),
      ),
      objects.total > 0 && fold('Objects', true, () => objects.widgets()),
    ];
  }

  cards(): Card[] {
    const { selection } = this;
    const { item } = selection;
    if (!item) return [];
    // Each thing has its own name, so that none starts scrolled as the last one was.
    return [
      {
        name: `chosen ${keyOf(item)}`,
        widgets: itemCard(selection, item),
        width: CARD_WIDTH,
        level: 0,
        side: selection.cardSide,
      },
    ];
  }

  decorations(): Shape[] {
    return marks(this.selection, this.gaps);
  }

  private mapWidgets(): Widgets {
    const { selection } = this;
    const { workspace, document, scene, pan } = selection;
    const [least, most] = pan.zoomRange(workspace.viewport).map(Math.log2);
    return [
      slider({
        label: 'Zoom',
        value: Math.log2(pan.zoomGoal),
        text: percentage(pan.zoomGoal),
        range: [Math.floor(least), most],
        step: 1 / 4,
        typed: {
          value: 100 * pan.zoomGoal,
          allows: (percent) => percent > 0,
          onChange: (percent) => pan.zoomTo(percent / 100),
        },
        onChange: (power) => pan.zoomTo(2 ** power),
      }),
      buttons(
        { label: 'Actual size', onPress: () => pan.showActualSize(workspace.viewport) },
        { label: 'Fit', onPress: () => pan.frame(workspace.viewport) },
        scene.maps.length === 1 && {
          label: 'Map properties',
          onPress: () => selection.choose({ is: 'map', map: 0 }),
        },
      ),
      controlFor('showGrid', document.view.showGrid, (showGrid) => document.change({ showGrid })),
      scene.layers.some(({ parallax: [x, y] }) => x !== 1 || y !== 1) &&
        controlFor('parallax', pan.hasParallax, (isOn) => {
          pan.hasParallax = isOn;
          document.change({});
        }),
    ];
  }
}
