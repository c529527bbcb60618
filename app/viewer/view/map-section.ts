// A map's part of the View tab.
import type { View } from '../../core/view.ts';
import { pathOf } from '../../scene/tiles/layer-choice.ts';
import type { MapLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import { buttons, fold, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { Pan } from '../navigation/pan.ts';
import type { Workspace } from '../workspace.ts';
import { controlFor } from './controls.ts';
import { underCursor } from './under-cursor.ts';

const INDENT = 12;
/** A longer list starts folded, so that what follows it is in sight. */
const MOST_LAYERS_UNFOLDED = 12;

/** The switch of a layer, or of the group that holds it at this depth. */
function switchOf(document: Document, layer: MapLayer, depth: number) {
  const path = layer.paths[depth];
  const isHiddenInFile = path === pathOf(layer) && !layer.visible;
  const list = isHiddenInFile ? 'revealedLayers' : 'hiddenLayers';
  const { hiddenLayers, revealedLayers } = document.view;
  return {
    kind: 'toggle' as const,
    label: (layer.groups[depth] ?? layer.name) || '(no name)',
    id: `layer ${path}`,
    indent: depth * INDENT,
    isOn: !hiddenLayers.has(path) && (!isHiddenInFile || revealedLayers.has(path)),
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

/** Topmost first, as in Tiled, with each group above what it holds. */
const layerList = (document: Document, { layers }: TileMapScene): Widgets =>
  layers.toReversed().map((layer, index, list) => {
    const above = list[index - 1]?.paths ?? [];
    return layer.paths.map(
      (path, depth) => path !== above[depth] && switchOf(document, layer, depth),
    );
  });

export function mapSections(workspace: Workspace, document: Document): Widgets {
  const { navigation, view, scene } = document;
  if (scene.kind !== 'tiles' || !(navigation instanceof Pan)) return [];
  const { layers } = scene;
  return [
    fold('Map', true, () => [
      buttons({
        label: 'Actual size',
        onPress: () => navigation.showActualSize(workspace.viewport),
      }),
      controlFor('showGrid', view.showGrid, (showGrid) => document.change({ showGrid })),
      layers.some(({ parallax: [x, y] }) => x !== 1 || y !== 1) &&
        controlFor('parallax', navigation.hasParallax, (isOn) => {
          navigation.hasParallax = isOn;
          document.change({});
        }),
    ]),
    fold('Layers', layers.length <= MOST_LAYERS_UNFOLDED, () => layerList(document, scene)),
    fold('Under the cursor', true, () => underCursor(workspace, document, scene)),
  ];
}
