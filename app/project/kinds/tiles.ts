import type { FlatCamera } from '../../core/camera.ts';
import { TRANSPARENT } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { sizeText, type Rectangle, type Size } from '../../core/geometry.ts';
import { isTooLarge } from '../../core/values.ts';
import { defaultView, type View } from '../../core/view.ts';
import { drawMap } from '../../reference/tiles.ts';
import { chooseLayers, hasOutlines, keptChoice } from '../../scene/tiles/layer-choice.ts';
import { artAt, countTiles, type TileMapScene } from '../../scene/tiles/tile-map.ts';
import { withGiven, type Shot, type ShotOptions } from '../shot-options.ts';
import type { Animation, Kind } from './kind.ts';

/** A map's layers have inverse depths from 1, at the back, to 2 on the screen. */
const MAP_DEPTHS: View['depthRange'] = [0.5, 1];

/** The least region of the picture's shape that holds `bounds`, centred on it. */
function fitRegion(bounds: Rectangle, size: Size): Rectangle {
  const scale = Math.max(bounds.width / size.width, bounds.height / size.height);
  const [width, height] = [size.width * scale, size.height * scale];
  const [x, y] = [bounds.x + (bounds.width - width) / 2, bounds.y + (bounds.height - height) / 2];
  return { x, y, width, height };
}

function shot(scene: TileMapScene, options: ShotOptions): Shot {
  const whole = options.region ?? scene.bounds;
  const size = options.size ?? { width: Math.ceil(whole.width), height: Math.ceil(whole.height) };
  if (isTooLarge(size)) {
    throw new FileError(`its picture would be ${sizeText(size)}; give a --size or a --region`);
  }
  const region = options.size ? (options.region ?? fitRegion(whole, size)) : { ...whole, ...size };
  const camera: FlatCamera = { kind: 'flat', region, eyeOffset: 0 };
  if (options.parallax) camera.focus = [region.x + region.width / 2, region.y + region.height / 2];
  const view = { ...defaultView([camera]), background: TRANSPARENT, depthRange: MAP_DEPTHS };
  return { size, view: { ...withGiven(view, options), ...chooseLayers(scene, options) } };
}

/** Each tile loops at its own length, and the map changes only when some tile does. */
function animation({ tiles }: TileMapScene): Animation {
  const animated = tiles.filter(({ frames }) => frames.length > 1);
  const lengths = animated.map(({ frames }) =>
    frames.reduce((sum, each) => sum + each.milliseconds, 0),
  );
  return {
    duration: lengths.reduce((longest, each) => Math.max(longest, each), 0) / 1000,
    differs: (before, now) => animated.some((tile) => artAt(tile, before) !== artAt(tile, now)),
  };
}

export const tiles: Kind<TileMapScene> = {
  unit: 'tile',
  count: countTiles,
  bounds: ({ bounds: { x, y, width, height } }) => ({
    min: [x, y, 0],
    max: [x + width, y + height, 0],
  }),
  details: ({ layers }) => ({ layers: layers.map(({ name }) => name) }),
  animation,
  flat: { shot, background: (scene) => scene.backgroundColour, keptOf: keptChoice },
  modes: ['colour', 'depth'],
  tools: [],
  offers: () => ({}),
  obeys: ['blend'],
  async load(context, [{ scene }]) {
    const { loadMap } = await import('../../render/tiles/renderer.ts');
    return [await loadMap(context, scene)];
  },
  paint: (surface, [map]) => drawMap(surface, map),
  unpainted: (scene, view) => (hasOutlines(scene, view) ? 'shapes, text and the grid' : undefined),
};
