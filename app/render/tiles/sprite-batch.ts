import { asKind } from '../../core/camera.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { levelFor } from '../../scene/tiles/art-levels.ts';
import { layerNearness } from '../../scene/tiles/layer-depth.ts';
import { layerOrigin, SpriteLister } from '../../scene/tiles/sprites.ts';
import { isShown, type TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Atlas } from './atlas.ts';
import { needsOverview, type Overview } from './overview.ts';

/** As the Sprite struct in tiles/sprite.vert. */
export const SPRITE_FLOATS = 16;

const UNIT: Rectangle = { x: 0, y: 0, width: 1, height: 1 };

/** Each frame's sprites: those on the screen, moved into its pixels while still in doubles. */
export class SpriteBatch {
  floats = new Float32Array(1024 * SPRITE_FLOATS);
  count = 0;
  /** For each layer, its share of the sprites. */
  readonly runs: readonly { first: number; count: number; isOverview: boolean; nearness: number }[];

  private readonly lister: SpriteLister;
  /** The picture's top left in the layer's coordinates, and its pixels to a map pixel. */
  private readonly screen = { x: 0, y: 0, scaleX: 1, scaleY: 1 };
  private readonly visible = { x: 0, y: 0, width: 0, height: 0 };

  constructor(
    private readonly scene: TileMapScene,
    private readonly places: Atlas['places'],
    private readonly overviews: readonly (Overview | undefined)[],
  ) {
    this.lister = new SpriteLister(scene);
    this.runs = layerNearness(scene).map((nearness) => ({
      first: 0,
      count: 0,
      isOverview: false,
      nearness,
    }));
  }

  gather(view: View, size: Size): void {
    const { cameras, seconds } = view;
    const { screen, visible, scene } = this;
    const { region, focus } = asKind('flat', cameras[0]);
    screen.scaleX = size.width / region.width;
    screen.scaleY = size.height / region.height;
    let widestEye = 0;
    for (const camera of cameras)
      widestEye = Math.max(widestEye, Math.abs(asKind('flat', camera).eyeOffset));

    this.count = 0;
    for (let index = 0; index < scene.layers.length; index++) {
      const layer = scene.layers[index];
      const run = this.runs[index];
      const overview = this.overviews[index];
      const margin = (widestEye * Math.abs(run.nearness)) / screen.scaleX;
      screen.x = region.x - layerOrigin(layer, 0, focus?.[0]);
      screen.y = region.y - layerOrigin(layer, 1, focus?.[1]);
      visible.x = screen.x - margin;
      visible.y = screen.y;
      visible.width = region.width + 2 * margin;
      visible.height = region.height;

      run.first = this.count;
      run.isOverview =
        !!overview &&
        layer.type === 'tiles' &&
        needsOverview(layer, Math.sqrt(screen.scaleX * screen.scaleY));
      if (!isShown(layer, view)) run.isOverview = false;
      else if (overview && run.isOverview) this.add(overview.corners, UNIT, 1, 1, 1);
      else this.lister.list(layer, visible, seconds, this.addArt);
      run.count = this.count - run.first;
    }
  }

  private readonly addArt = (
    corners: Float64Array,
    art: number,
    opacity: number,
    cell: number,
  ): void => {
    const { scaleX, scaleY } = this.screen;
    const levels = this.places[art];
    const { width, height } = levels[0];
    const isImageLayer = cell === 0;
    const across = isImageLayer ? Math.round((corners[2] - corners[0]) / width) : 1;
    const down = isImageLayer ? Math.round((corners[5] - corners[1]) / height) : 1;
    const squaredWidth =
      ((corners[2] - corners[0]) * scaleX) ** 2 + ((corners[3] - corners[1]) * scaleY) ** 2;
    const squaredHeight =
      ((corners[4] - corners[0]) * scaleX) ** 2 + ((corners[5] - corners[1]) * scaleY) ** 2;
    const texelsAPixel = Math.sqrt(
      Math.max((width * across) ** 2 / squaredWidth, (height * down) ** 2 / squaredHeight),
    );
    this.add(corners, levels[levelFor(texelsAPixel, levels.length)], across, down, opacity);
  };

  private add(
    corners: Float64Array,
    art: Rectangle,
    across: number,
    down: number,
    opacity: number,
  ): void {
    const at = this.count++ * SPRITE_FLOATS;
    if (at === this.floats.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.floats);
      this.floats = larger;
    }
    const { floats, screen } = this;
    for (let i = 0; i < 8; i += 2) {
      floats[at + i] = (corners[i] - screen.x) * screen.scaleX;
      floats[at + i + 1] = (corners[i + 1] - screen.y) * screen.scaleY;
    }
    floats[at + 8] = art.x;
    floats[at + 9] = art.y;
    floats[at + 10] = art.width;
    floats[at + 11] = art.height;
    floats[at + 12] = across;
    floats[at + 13] = down;
    floats[at + 14] = opacity;
  }
}
