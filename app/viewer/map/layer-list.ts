// A map's layers and groups, each with a switch.
import type { View } from '../../core/view.ts';
import { layerItem } from '../../scene/tiles/items.ts';
import { pathOf } from '../../scene/tiles/layer-choice.ts';
import type { MapLayer } from '../../scene/tiles/tile-map.ts';
import type { Widget, Widgets } from '../../ui/widgets.ts';
import { nameOrNone } from './describe.ts';
import { Pager } from './pager.ts';
import type { Selection } from './selection.ts';

const INDENT = 12;
const ROWS = 100;

/** The switch of a layer, or of the group that holds it at this depth. */
function switchOf(selection: Selection, layer: MapLayer, depth: number): Widget {
  const { document, scene } = selection;
  const item = layerItem(scene, layer, depth);
  const path = layer.paths[depth];
  const isHiddenInFile = path === pathOf(layer) && !layer.visible;
  const list = isHiddenInFile ? 'revealedLayers' : 'hiddenLayers';
  const { hiddenLayers, revealedLayers } = document.view;
  return {
    kind: 'toggle',
    label: nameOrNone(layer.groups[depth] ?? layer.name),
    id: `layer ${path}`,
    indent: depth * INDENT,
    isOn: !hiddenLayers.has(path) && (!isHiddenInFile || revealedLayers.has(path)),
    isChosen: selection.has(item),
    onChoose: () => (item.is === 'map' ? selection.jumpTo(item) : selection.choose(item)),
    onChange(isOn: boolean) {
      const without = (paths: View['hiddenLayers']) =>
        new Set([...paths].filter((each) => each !== path));
      const choice = {
        hiddenLayers: without(hiddenLayers),
        revealedLayers: without(revealedLayers),
      };
      if (isOn === isHiddenInFile) choice[list].add(path);
      document.change(choice);
    },
  };
}

export class LayerList {
  /** Topmost first, as in Tiled, with each group above what it holds. */
  private readonly entries: readonly { layer: MapLayer; depth: number }[];
  private readonly pager = new Pager('layers', ROWS);

  constructor(private readonly selection: Selection) {
    this.entries = selection.scene.layers.toReversed().flatMap((layer, index, list) => {
      const above = list[index - 1]?.paths ?? [];
      return layer.paths.flatMap((path, depth) => (path === above[depth] ? [] : { layer, depth }));
    });
  }

  widgets(): Widgets {
    const { selection, entries } = this;
    return this.pager.widgets(entries.length, (i) => [
      switchOf(selection, entries[i].layer, entries[i].depth),
    ]);
  }
}
