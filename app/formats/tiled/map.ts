import { basename, dirname } from 'node:path';
import { WHITE, type Rgba } from '../../core/colour.ts';
import { blame, FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoted } from '../../core/text.ts';
import { Grid, type Point } from '../../scene/tiles/grid.ts';
import { pathMaker } from '../../scene/tiles/layer-choice.ts';
import { NO_DETAILS, type Details } from '../../scene/tiles/objects.ts';
import type { ImageLayer, LayerStyle, MapInfo, MapLayer } from '../../scene/tiles/tile-map.ts';
import { conform } from '../text.ts';
import { boundsOf } from './bounds.ts';
import { readDocument } from './document.ts';
import type { Library } from './library.ts';
import type { MapContext } from './map-context.ts';
import { readObjectLayer } from './object-layer.ts';
import { Layer, TiledMap } from './schema.ts';
import { readTileLayer } from './tile-layer.ts';
import { Tilesets } from './tilesets.ts';

const detailsOf = (fields: Pick<Layer, 'class' | 'properties'>): Details => ({
  className: fields.class,
  properties: fields.properties,
});

/** What the layers in a group start from. */
const within = (group: LayerStyle): LayerStyle => ({
  ...group,
  groups: [...group.groups, group.name],
  groupDetails: [
    ...group.groupDetails,
    { className: group.className, properties: group.properties },
  ],
});

function inherit(parent: LayerStyle, layer: Layer, path: string): LayerStyle {
  const tint = layer.tintcolor ?? WHITE;
  const channel = (i: number): number => parent.colour[i] * tint[i];
  // Before Tiled 0.15, an image layer's place was its x and y.
  const [x, y] = layer.type === 'imagelayer' ? [layer.x, layer.y] : [0, 0];
  return {
    name: layer.name,
    groups: parent.groups,
    groupDetails: parent.groupDetails,
    map: parent.map,
    paths: [...parent.paths, path],
    visible: parent.visible && layer.visible,
    colour: [channel(0), channel(1), channel(2), channel(3) * clamp(layer.opacity, 0, 1)],
    offset: [parent.offset[0] + (layer.offsetx ?? x), parent.offset[1] + (layer.offsety ?? y)],
    parallax: [parent.parallax[0] * layer.parallaxx, parent.parallax[1] * layer.parallaxy],
    parallaxOrigin: parent.parallaxOrigin,
    blendMode: layer.mode,
    ...detailsOf(layer),
  };
}

async function readImageLayer(
  layer: Layer,
  style: LayerStyle,
  { library, folder, grid }: MapContext,
): Promise<ImageLayer> {
  const image = layer.image
    ? await library.image(folder, layer.image, layer.transparentcolor)
    : undefined;
  const remembered = {
    width: layer.imagewidth || grid.width,
    height: layer.imageheight || grid.height,
  };
  return {
    ...style,
    type: 'image',
    art: image && library.addArt(image),
    source: layer.image.startsWith('data:') ? 'embedded' : layer.image,
    missing: layer.image && !image ? remembered : undefined,
    repeats: [layer.repeatx, layer.repeaty],
  };
}

const READERS = {
  tilelayer: readTileLayer,
  objectgroup: readObjectLayer,
  imagelayer: readImageLayer,
};

/** Flattens groups, bottom layer first. */
async function readLayers(
  list: TiledMap['layers'],
  parent: LayerStyle,
  context: MapContext,
): Promise<MapLayer[]> {
  if (parent.groups.length > LIMITS.groupNesting)
    throw new FileError(`its groups are nested more than ${LIMITS.groupNesting} deep`);
  const layers: MapLayer[][] = [];
  const pathFor = pathMaker(parent.paths.at(-1));
  for (const [index, fields] of list.entries()) {
    const subject = `layer ${quoted(typeof fields.name === 'string' ? fields.name : '')}`;
    const layer = await blame(subject, () => conform(Layer, fields));
    const style = inherit(parent, layer, pathFor(layer.name));
    const { type } = layer;
    if (type === 'group') layers.push(await readLayers(layer.layers, within(style), context));
    else layers.push([await blame<MapLayer>(subject, () => READERS[type](layer, style, context))]);
    await checkpoint(context.job, 'Reading', (index + 1) / list.length);
  }
  return layers.flat();
}

/** As Tiled's export has them: between pixels, their art would blur. Objects settle one by one. */
function onWholePixels(layer: MapLayer): MapLayer {
  const [x, y] = layer.offset;
  return layer.type === 'objects' ? layer : { ...layer, offset: [Math.round(x), Math.round(y)] };
}

export interface MapContents {
  readonly info: MapInfo;
  readonly layers: MapLayer[];
  readonly backgroundColour?: Rgba;
}

/** `at` is the map's place in its world, and `index` its place in the world's list. */
export async function readMap(
  path: string,
  at: Point,
  index: number,
  library: Library,
  job: Job,
): Promise<MapContents> {
  // The grid keeps `map` for the scene's life, so the file's own data must not hang from it.
  const { layers: list, tilesets, ...map } = conform(TiledMap, await readDocument(path, 'map'));
  const grid = new Grid(map);
  if (grid.cellArea === 0) throw new FileError('its cells have no area');
  const folder = dirname(path);
  const context = {
    map,
    folder,
    grid,
    tilesets: new Tilesets(library, tilesets, folder, {
      width: map.tilewidth,
      height: map.tileheight,
    }),
    library,
    job,
  };
  const root: LayerStyle = {
    name: '',
    groups: [],
    groupDetails: [],
    map: index,
    paths: [],
    visible: true,
    colour: WHITE,
    offset: at,
    parallax: [1, 1],
    parallaxOrigin: [at[0] + map.parallaxoriginx, at[1] + map.parallaxoriginy],
    blendMode: 'normal',
    ...NO_DETAILS,
  };
  const layers = await readLayers(list, root, context);
  await context.tilesets.openAll();
  const bounds = boundsOf(layers, at, context);
  const info = { name: basename(path), bounds, settings: map, ...detailsOf(map) };
  return { info, layers: layers.map(onWholePixels), backgroundColour: map.backgroundcolor };
}
