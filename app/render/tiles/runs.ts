// A frame is a fixed list of runs, bottom first. Most are empty in most frames.
import { layerNearness } from '../../scene/tiles/layer-depth.ts';
import type { MapLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { CellTable } from './cell-table.ts';
import type { Run, Screen } from './sprite-list.ts';
import type { Overview } from './textures.ts';

/** In place of a texture's index: the sheet that shapes are painted on. */
export const SHEET = -1;

export interface LayerRun extends Run {
  /** What it draws of its layer. Shapes and the grid are painted by the host. */
  readonly role: 'overview' | 'pictures' | 'shapes' | 'grid';
  readonly layer: MapLayer;
  readonly nearness: number;
  /** A layer's runs share this. */
  readonly screen: Screen;
  /** An index into the map's textures, or `SHEET`. */
  readonly texture: number;
  readonly overview?: Overview;
  readonly table?: CellTable;
}

export const showsOverview = ({ overview, screen }: LayerRun): boolean =>
  overview !== undefined && Math.sqrt(screen.scaleX * screen.scaleY) < overview.belowZoom;

export function runsOf(
  scene: TileMapScene,
  overviews: readonly (Overview | undefined)[],
  tableFor: (layer: MapLayer) => CellTable | undefined,
): LayerRun[] {
  const nearness = layerNearness(scene);
  const grids: LayerRun[] = [];
  const runs = scene.layers.flatMap((layer, index) => {
    const overview = overviews[index];
    const visible = { x: 0, y: 0, width: 1, height: 1 };
    const screen = { x: 0, y: 0, scaleX: 1, scaleY: 1, visible };
    const run = (role: LayerRun['role'], texture: number, table?: CellTable): LayerRun => ({
      first: 0,
      count: 0,
      source: 'art',
      isMinified: false,
      role,
      layer,
      nearness: nearness[index],
      screen,
      texture,
      overview,
      table,
    });
    if (layer.type === 'tiles' && layer.parallax.every((each) => each === 1))
      grids.push(run('grid', SHEET));
    const hasShapes = layer.type === 'objects' && layer.index.shapeCount > 0;
    return [
      ...(overview ? [run('overview', overview.texture)] : []),
      run('pictures', 0, tableFor(layer)),
      ...(hasShapes ? [run('shapes', SHEET)] : []),
    ];
  });
  return [...runs, ...grids];
}

export const blendOf = ({ role, layer }: LayerRun): MapLayer['blendMode'] =>
  role === 'grid' ? 'normal' : layer.blendMode;
