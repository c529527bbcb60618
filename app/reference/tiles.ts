// Draws a map's layers bottom first, tile by tile. Shapes, text and the grid are painted by
// Skia, and are not part of the reference.
import { asKind } from '../core/camera.ts';
import type { Rgba } from '../core/colour.ts';
import { clamp } from '../core/geometry.ts';
import { levelFor } from '../scene/tiles/art-levels.ts';
import { isShown } from '../scene/tiles/layer-choice.ts';
import { layerNearness } from '../scene/tiles/layer-depth.ts';
import { layerOrigin, SpriteLister } from '../scene/tiles/sprites.ts';
import { tileOf, type MapLayer, type TileMapScene } from '../scene/tiles/tile-map.ts';
import { flipsOf } from '../scene/tiles/cell-blocks.ts';
import { levelsOfArt, readArea } from './area-filter.ts';
import { composite } from './blend-modes.ts';
import type { TileContribution, Vec2 } from './contribution.ts';
import { barycentric, forEachCovered, signedArea } from './edges.ts';
import { premultiply, unpremultiply, type NumberedPart, type Surface } from './surface.ts';
import { sumOf, type Texels } from './texels.ts';

/** One picture on the map: a tile, a tile object, or an image layer. */
interface Sprite {
  readonly layer: MapLayer;
  /** Where its top left, top right, bottom left and bottom right land, in the picture's pixels. */
  readonly corners: readonly Vec2[];
  readonly levels: readonly Texels[];
  /** Where its art starts in its image. */
  readonly inImage: Vec2;
  /** How many copies of the art it is wide and high. */
  readonly copies: Vec2;
  readonly tint: Rgba;
  readonly tile: TileContribution['tile'];
}

function tileIn(scene: TileMapScene, cell: number): Sprite['tile'] {
  if (cell === 0) return undefined;
  const { tileset, id } = tileOf(scene, cell);
  return { tileset, id, flips: flipsOf(cell) };
}

const distance = (a: Vec2, b: Vec2): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

function drawSprite(surface: Surface, sprite: Sprite, part: number): void {
  const { layer, levels, copies, tint, inImage } = sprite;
  const [topLeft, topRight, bottomLeft, bottomRight] = sprite.corners;
  const [{ width, height }] = levels;
  const firstHalf = [topLeft, topRight, bottomLeft] as const;

  const texelsAPixel = Math.max(
    (width * copies[0]) / distance(topLeft, topRight),
    (height * copies[1]) / distance(topLeft, bottomLeft),
  );
  const level = levelFor(texelsAPixel, levels.length);
  // Half of what a pixel spans of the art, and at most one texel.
  const twiceArea = 2 * Math.abs(signedArea(firstHalf));
  const radii: Vec2 = [
    Math.min((copies[0] * distance(topLeft, bottomLeft)) / twiceArea, 1 / levels[level].width),
    Math.min((copies[1] * distance(topLeft, topRight)) / twiceArea, 1 / levels[level].height),
  ];
  const [red, green, blue, alpha] = premultiply(tint);
  const withinCopy = (share: number, count: number): number =>
    share * count - clamp(Math.floor(share * count), 0, count - 1);

  const shade = (x: number, y: number): void => {
    const [, across, down] = barycentric(firstHalf, x + 0.5, y + 0.5);
    const uv: Vec2 = [withinCopy(across, copies[0]), withinCopy(down, copies[1])];
    const texels = readArea(levels[level], level, uv, radii);
    const mean = sumOf(texels);
    const colour: Rgba = [mean[0] * red, mean[1] * green, mean[2] * blue, mean[3] * alpha];
    const pixel = surface.pixelAt(x, y);
    if (colour[3] > 0)
      surface.write(pixel, composite(layer.blendMode, colour, surface.read(pixel)));
    if (!surface.log) return;

    const column = clamp(Math.floor(uv[0] * width), 0, width - 1);
    const row = clamp(Math.floor(uv[1] * height), 0, height - 1);
    surface.log.push({
      kind: 'tile',
      part,
      layer: layer.name,
      tile: sprite.tile,
      texel: [column, row],
      imageTexel: [inImage[0] + column, inImage[1] + row],
      texels,
      tint,
      blendMode: layer.blendMode,
      colour: unpremultiply(colour),
    });
  };
  forEachCovered(firstHalf, surface.window, shade);
  forEachCovered([bottomLeft, topRight, bottomRight], surface.window, shade);
}

export function drawMap(surface: Surface, { scene, view, part }: NumberedPart<TileMapScene>): void {
  const { region, focus, eyeOffset } = asKind('flat', view.cameras[0]);
  const { size, window } = surface;
  const [scaleX, scaleY] = [size.width / region.width, size.height / region.height];
  const nearness = layerNearness(scene);
  const lister = new SpriteLister(scene);
  const levelsByArt: Texels[][] = [];
  surface.blendIn('encoded');

  scene.layers.forEach((layer, index) => {
    if (!isShown(layer, view)) return;
    // The picture's top left, in the layer's own coordinates.
    const eyeShift = (eyeOffset * nearness[index]) / scaleX;
    const left = region.x - layerOrigin(layer, 0, focus?.[0]) + eyeShift;
    const top = region.y - layerOrigin(layer, 1, focus?.[1]);
    const inWindow = {
      x: left + window.x / scaleX,
      y: top + window.y / scaleY,
      width: window.width / scaleX,
      height: window.height / scaleY,
    };
    lister.list(layer, inWindow, view.seconds, (corners, artIndex, opacity, cell) => {
      const art = scene.arts[artIndex];
      const isImageLayer = cell === 0;
      const across = isImageLayer ? Math.round((corners[2] - corners[0]) / art.width) : 1;
      const down = isImageLayer ? Math.round((corners[5] - corners[1]) / art.height) : 1;
      const [red, green, blue, alpha] = layer.colour;
      const onPicture = (at: number): Vec2 => [
        (corners[at] - left) * scaleX,
        (corners[at + 1] - top) * scaleY,
      ];
      const sprite: Sprite = {
        layer,
        corners: [0, 2, 4, 6].map(onPicture),
        levels: (levelsByArt[artIndex] ??= levelsOfArt(art)),
        inImage: [art.x, art.y],
        copies: [across, down],
        tint: [red, green, blue, alpha * opacity],
        tile: tileIn(scene, cell),
      };
      drawSprite(surface, sprite, part);
    });
  });
}
