// A map's layers, and the tiles under the cursor.
import { asKind } from '../../core/camera.ts';
import { layerOrigin } from '../../scene/tiles/sprites.ts';
import {
  isShown,
  tileOf,
  type MapLayer,
  type Properties,
  type TileMapScene,
} from '../../scene/tiles/tile-map.ts';
import {
  buttons,
  facts,
  fold,
  hint,
  row,
  toggle,
  type Fact,
  type Widgets,
} from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { Pan } from '../navigation/pan.ts';
import type { Workspace } from '../workspace.ts';

const INDENT = 12;

function setShown(
  document: Document,
  layer: MapLayer | undefined,
  name: string,
  isOn: boolean,
): void {
  const [hiddenLayers, revealedLayers] = [
    new Set(document.view.hiddenLayers),
    new Set(document.view.revealedLayers),
  ];
  hiddenLayers[isOn ? 'delete' : 'add'](name);
  if (layer && !layer.visible) revealedLayers[isOn ? 'add' : 'delete'](name);
  document.change({ hiddenLayers, revealedLayers });
}

/** Topmost first, as in Tiled, with each group above what it holds. */
function layerList(document: Document, { layers }: TileMapScene): Widgets {
  const { hiddenLayers, revealedLayers } = document.view;
  const item = (name: string, id: string, depth: number, layer?: MapLayer) => ({
    kind: 'toggle' as const,
    label: name || '(no name)',
    id,
    indent: depth * INDENT,
    isOn: !hiddenLayers.has(name) && (!layer || layer.visible || revealedLayers.has(name)),
    onChange: (isOn: boolean) => setShown(document, layer, name, isOn),
  });
  return layers.toReversed().map((layer, index, list) => {
    const above = list[index - 1]?.groups ?? [];
    const firstNew = layer.groups.findIndex((group, depth) => group !== above[depth]);
    const groups = layer.groups.map(
      (group, depth) =>
        firstNew >= 0 && depth >= firstNew && item(group, `group ${index} ${depth}`, depth),
    );
    return [groups, item(layer.name, `layer ${index}`, layer.groups.length, layer)];
  });
}

const asFacts = (properties: Properties): Fact[] =>
  properties.map(({ name, value }) => [name, value]);

function underCursor(
  { gestures, viewport }: Workspace,
  document: Document,
  scene: TileMapScene,
): Widgets {
  if (gestures.x < 0) return [hint('Point at the map.')];
  const view = document.viewAt(viewport);
  const { region, focus } = asKind('flat', view.cameras[0]);
  const x = region.x + (gestures.x * region.width) / viewport.width;
  const y = region.y + (gestures.y * region.height) / viewport.height;
  const tiles = scene.layers.toReversed().map((layer) => {
    if (layer.type !== 'tiles' || !isShown(layer, view)) return false;
    const [column, line] = layer.grid.cellAt(
      x - layerOrigin(layer, 0, focus?.[0]),
      y - layerOrigin(layer, 1, focus?.[1]),
    );
    const cell = layer.cells.at(column, line);
    if (cell === 0) return false;
    const { id, tileset, properties } = tileOf(scene, cell);
    return [
      row({ label: layer.name, font: 'strong', detail: `cell ${column}, ${line}` }),
      facts([
        ['tile', `${id} of ${tileset}`],
        ...asFacts(properties),
        ...asFacts(layer.properties),
      ]),
    ];
  });
  return [facts([['Map pixel', `${Math.floor(x)}, ${Math.floor(y)}`]]), tiles];
}

export function mapSections(
  workspace: Workspace,
  document: Document,
  scene: TileMapScene,
): Widgets {
  const { navigation, view } = document;
  return [
    fold('Map', true, () => [
      navigation instanceof Pan &&
        buttons({
          label: 'Actual size',
          onPress: () => navigation.showActualSize(workspace.viewport),
        }),
      toggle('Grid', view.showGrid, (showGrid) => document.change({ showGrid })),
    ]),
    fold('Layers', true, () => layerList(document, scene)),
    fold('Under the cursor', true, () => underCursor(workspace, document, scene)),
  ];
}
