// Decides, each frame, how each layer is drawn: tile by tile, from a cell table, or as an overview.
import { asKind } from '../../core/camera.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { levelFor } from '../../scene/tiles/art-levels.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import { layerOrigin, overlaps, SpriteLister } from '../../scene/tiles/sprites.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { AtlasIndex } from './atlas.ts';
import { CellTable } from './cell-table.ts';
import { Occlusion } from './occlusion.ts';
import { runsOf, SHEET, showsOverview, type LayerRun } from './runs.ts';
import { AT, SpriteList, type Screen } from './sprite-list.ts';
import type { MapTextures, Overview } from './textures.ts';

const UNIT: Rectangle = { x: 0, y: 0, width: 1, height: 1 };
/** One texel to a pixel, with room for rounding. */
const ACTUAL_SIZE = 1.0001;
/** In place of a cell. Only an image layer, whose cell is 0, may repeat. */
const ONE_COPY = 1;

export class SpriteBatch {
  readonly list = new SpriteList();
  readonly runs: readonly LayerRun[];
  /** The farthest that an eye of this frame is off centre, in pixels. */
  widestEye = 0;

  private readonly lister: SpriteLister;
  private readonly occlusion = new Occlusion();
  /** These three are of the run in hand. */
  private screen!: Screen;
  private atlas!: AtlasIndex;
  private hasMinified = false;

  constructor(
    scene: TileMapScene,
    private readonly textures: Pick<MapTextures, 'atlas' | 'all' | 'overviews'>,
    /** Unset if the pipelines blend in some way that lets what is below show through. */
    private readonly opaqueHides: boolean,
  ) {
    this.lister = new SpriteLister(scene);
    const entries = new Uint32Array(scene.tiles.length + 1);
    this.runs = runsOf(scene, textures.overviews, (layer) =>
      CellTable.for(scene, layer, textures.atlas, this.list, entries),
    );
  }

  /** From the top down, so that the list never holds more than one layer's hidden sprites. */
  gather(view: View, size: Size): void {
    const { runs, list, occlusion } = this;
    this.widestEye = 0;
    for (const camera of view.cameras)
      this.widestEye = Math.max(this.widestEye, Math.abs(asKind('flat', camera).eyeOffset));
    // An eye that is off centre sees round the layers in front.
    const dropsHidden = this.opaqueHides && this.widestEye === 0;
    if (dropsHidden) occlusion.clear(size);

    list.count = 0;
    for (let index = runs.length - 1; index >= 0; index--) {
      const run = runs[index];
      run.count = 0;
      if ((run.role === 'grid' && !view.showGrid) || !isShown(run.layer, view)) continue;
      this.aim(run, view, size);
      if (run.texture === SHEET) continue;
      run.first = list.count;
      this.addRun(run, view.seconds);
      run.count = list.count - run.first;
      const { colour, blendMode } = run.layer;
      if (dropsHidden) occlusion.cull(list.floats, run, colour[3] === 1 && blendMode === 'normal');
      list.count = run.first + run.count;
    }
  }

  private aim({ screen, layer, nearness }: LayerRun, view: View, size: Size): void {
    const { region, focus } = asKind('flat', view.cameras[0]);
    const { visible } = screen;
    screen.scaleX = size.width / region.width;
    screen.scaleY = size.height / region.height;
    screen.x = region.x - layerOrigin(layer, 0, focus?.[0]);
    screen.y = region.y - layerOrigin(layer, 1, focus?.[1]);
    const margin = (this.widestEye * Math.abs(nearness)) / screen.scaleX;
    visible.x = screen.x - margin;
    visible.y = screen.y;
    visible.width = region.width + 2 * margin;
    visible.height = region.height;
  }

  private addRun(run: LayerRun, seconds: number): void {
    const { layer, screen, overview, table } = run;
    const isFar = showsOverview(run);
    this.screen = screen;
    this.atlas = this.textures.atlas;
    this.hasMinified = false;
    run.source = 'art';
    if (run.role === 'overview') {
      if (isFar && overview) this.addOverview(run, overview);
    } else if (isFar) {
      if (layer.type === 'objects')
        this.lister.listObjects(layer, screen.visible, seconds, this.addArt, true);
    } else if (table?.addIfQuicker(run, screen, seconds)) {
      run.source = 'cell table';
      return;
    } else this.lister.list(layer, screen.visible, seconds, this.addArt);
    run.isMinified = this.hasMinified;
  }

  private addOverview(run: LayerRun, { pages, texture, firstArt }: Overview): void {
    const { list } = this;
    const { atlas } = this.textures.all[texture];
    if (atlas) this.atlas = atlas;
    else run.source = 'overview';
    for (let page = 0; page < pages.length; page++) {
      if (!overlaps(pages[page], run.screen.visible)) continue;
      if (atlas) this.addArt(pages[page], firstArt + page, 1, ONE_COPY);
      else {
        const at = list.add(pages[page], run.screen, UNIT);
        list.floats[at + AT.texture] = texture + page;
      }
    }
  }

  private readonly addArt = (
    corners: Float64Array,
    art: number,
    opacity: number,
    cell: number,
  ): void => {
    const { screen, list, atlas } = this;
    const { scaleX, scaleY } = screen;
    const levels = atlas.places[art];
    const { width, height } = levels[0];
    const isImageLayer = cell === 0;
    const across = isImageLayer ? Math.round((corners[2] - corners[0]) / width) : 1;
    const down = isImageLayer ? Math.round((corners[5] - corners[1]) / height) : 1;
    const acrossX = ((corners[2] - corners[0]) * scaleX) / across;
    const acrossY = ((corners[3] - corners[1]) * scaleY) / across;
    const downX = ((corners[4] - corners[0]) * scaleX) / down;
    const downY = ((corners[5] - corners[1]) * scaleY) / down;
    const texelsAPixel = Math.max(
      width / Math.sqrt(acrossX * acrossX + acrossY * acrossY),
      height / Math.sqrt(downX * downX + downY * downY),
    );
    // A turned sprite in a stretched picture is sheared, and a pixel then spans more of it.
    if (texelsAPixel > ACTUAL_SIZE || Math.abs(acrossX * downX + acrossY * downY) > 1e-3)
      this.hasMinified = true;

    const at = list.add(corners, screen, levels[levelFor(texelsAPixel, levels.length)]);
    list.floats[at + AT.repeats] = across;
    list.floats[at + AT.repeats + 1] = down;
    list.floats[at + AT.opacity] = opacity;
    list.floats[at + AT.isOpaque] = opacity === 1 && atlas.isOpaque[art] ? 1 : 0;
  };
}
