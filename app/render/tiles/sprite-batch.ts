// Decides, each frame, how each layer is drawn: tile by tile, from a cell table, or as an overview.
import { asKind } from '../../core/camera.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { levelFor } from '../../scene/tiles/art-levels.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import { layerNearness } from '../../scene/tiles/layer-depth.ts';
import { layerOrigin, SpriteLister } from '../../scene/tiles/sprites.ts';
import type { MapLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { AtlasIndex } from './atlas.ts';
import { CellTable } from './cell-table.ts';
import { Occlusion } from './occlusion.ts';
import type { Overview } from './overview.ts';
import { AT, SpriteList, type Run, type Screen } from './sprite-list.ts';

const UNIT: Rectangle = { x: 0, y: 0, width: 1, height: 1 };
/** One texel to a pixel, with room for rounding. */
const ACTUAL_SIZE = 1.0001;

export interface LayerRun extends Run {
  readonly layer: MapLayer;
  readonly nearness: number;
  readonly table?: CellTable;
  readonly overview?: Overview;
}

export class SpriteBatch {
  readonly list = new SpriteList();
  /** By layer. */
  readonly runs: readonly LayerRun[];

  private readonly lister: SpriteLister;
  private readonly occlusion = new Occlusion();
  private readonly screen: Screen = { x: 0, y: 0, scaleX: 1, scaleY: 1, visible: { ...UNIT } };
  private hasMinified = false;

  constructor(
    scene: TileMapScene,
    private readonly atlas: AtlasIndex,
    overviews: readonly (Overview | undefined)[],
    /** Unset if the pipelines blend in some way that lets what is below show through. */
    private readonly opaqueHides: boolean,
  ) {
    this.lister = new SpriteLister(scene);
    this.runs = layerNearness(scene).map((nearness, index) => ({
      first: 0,
      count: 0,
      source: 'art',
      isMinified: false,
      layer: scene.layers[index],
      nearness,
      table: CellTable.for(scene, scene.layers[index], atlas, this.list),
      overview: overviews[index],
    }));
  }

  gather(view: View, size: Size): void {
    const { screen, runs, list } = this;
    const { visible } = screen;
    const { region, focus } = asKind('flat', view.cameras[0]);
    screen.scaleX = size.width / region.width;
    screen.scaleY = size.height / region.height;
    let widestEye = 0;
    for (const camera of view.cameras)
      widestEye = Math.max(widestEye, Math.abs(asKind('flat', camera).eyeOffset));

    list.count = 0;
    for (const run of runs) {
      const margin = (widestEye * Math.abs(run.nearness)) / screen.scaleX;
      screen.x = region.x - layerOrigin(run.layer, 0, focus?.[0]);
      screen.y = region.y - layerOrigin(run.layer, 1, focus?.[1]);
      visible.x = screen.x - margin;
      visible.y = screen.y;
      visible.width = region.width + 2 * margin;
      visible.height = region.height;

      run.first = list.count;
      if (isShown(run.layer, view)) this.addLayer(run, view.seconds);
      run.count = list.count - run.first;
    }
    // An eye that is off centre sees round the layers in front.
    if (this.opaqueHides && widestEye === 0) this.dropHidden(size);
  }

  private addLayer(run: LayerRun, seconds: number): void {
    const { screen } = this;
    const { layer, overview, table } = run;
    if (overview && Math.sqrt(screen.scaleX * screen.scaleY) < overview.belowZoom) {
      run.source = 'overview';
      for (let page = 0; page < overview.pages.length; page++) {
        const at = this.list.add(overview.pages[page].corners, screen, UNIT);
        this.list.floats[at + AT.page] = page;
      }
    } else if (table?.addIfQuicker(run, screen, seconds)) {
      run.source = 'cell table';
    } else {
      run.source = 'art';
      this.hasMinified = false;
      this.lister.list(layer, screen.visible, seconds, this.addArt);
      run.isMinified = this.hasMinified;
    }
  }

  private dropHidden(size: Size): void {
    const { occlusion, runs, list } = this;
    occlusion.clear(size);
    for (let index = runs.length - 1; index >= 0; index--) {
      const { colour, blendMode } = runs[index].layer;
      occlusion.cull(list.floats, runs[index], colour[3] === 1 && blendMode === 'normal');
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
