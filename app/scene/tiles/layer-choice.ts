// Which of a map's layers a view shows. Names need not differ, so a view holds paths, which do.
import { UsageError } from '../../core/errors.ts';
import { quoted } from '../../core/text.ts';
import type { View } from '../../core/view.ts';
import type { MapLayer, TileMapScene } from './tile-map.ts';

type Choice = Pick<View, 'hiddenLayers' | 'revealedLayers'>;

/** Makes the paths of one group's children: "/group/name", and "/group/name#2" for a namesake. */
export function pathMaker(parent = ''): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const count = (uses.get(name) ?? 0) + 1;
    uses.set(name, count);
    return `${parent}/${name}${count > 1 ? `#${count}` : ''}`;
  };
}

export const pathOf = ({ paths }: MapLayer): string => paths[paths.length - 1];

/** From what a user typed: paths, or names that stand for every layer and group so called. */
export function chooseLayers({ layers }: TileMapScene, wanted: Partial<Choice>): Choice {
  const named = layers.flatMap((layer) =>
    [...layer.groups, layer.name].map((name, depth) => ({ layer, name, path: layer.paths[depth] })),
  );
  const find = (word: string) => {
    const found = named.filter(({ name, path }) => word === name || word === path);
    if (found.length === 0) throw new UsageError(`the map has no layer called ${quoted(word)}`);
    return found;
  };
  const { hiddenLayers = [], revealedLayers = [] } = wanted;
  return {
    hiddenLayers: new Set([...hiddenLayers].flatMap(find).map(({ path }) => path)),
    revealedLayers: new Set([...revealedLayers].flatMap(find).map(({ layer }) => pathOf(layer))),
  };
}

/** What still applies once the map has been saved again. */
export function keptChoice({ layers }: TileMapScene, choice: Choice): Choice {
  const all = new Set(layers.flatMap(({ paths }) => paths));
  const kept = (paths: ReadonlySet<string>) => new Set([...paths].filter((path) => all.has(path)));
  return { hiddenLayers: kept(choice.hiddenLayers), revealedLayers: kept(choice.revealedLayers) };
}

export function isShown(layer: MapLayer, { hiddenLayers, revealedLayers }: Choice): boolean {
  for (const path of layer.paths) if (hiddenLayers.has(path)) return false;
  return layer.visible || revealedLayers.has(pathOf(layer));
}

/** Whether shapes, text or the grid are among the tiles. */
export function hasOutlines({ layers }: TileMapScene, view: View): boolean {
  if (view.mode === 'depth') return false;
  for (const layer of layers)
    if (layer.type === 'objects' && layer.index.shapeCount > 0 && isShown(layer, view)) return true;
  return view.showGrid;
}
