// Each frame the host lists the sprites on the screen, and one draw a layer blends them in order.
import { asKind } from '../../core/camera.ts';
import { Slot } from '../../core/slot.ts';
import type { View } from '../../core/view.ts';
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import { Layer, Views } from '../../gpu/generated/tiles/sprite.vert.ts';
import { instancesFor } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { VK, vkCmdBindIndexBuffer, vkCmdDrawIndexed } from '../../native/vulkan.ts';
import { BLEND_MODES, type TileMapScene } from '../../scene/tiles/tile-map.ts';
import { OutlineSheet } from './outline-sheet.ts';
import { createPipelines } from './pipelines.ts';
import { SpriteBatch, type LayerRun } from './sprite-batch.ts';
import { SpriteBuffers, type MapResources } from './sprite-buffers.ts';
import { AT } from './sprite-list.ts';
import { uploadTextures } from './textures.ts';

class MapDrawable implements Drawable {
  readonly blendSpace = 'encoded';
  private readonly batch: SpriteBatch;
  private readonly buffers: Slot<SpriteBuffers>;
  private readonly outlines: OutlineSheet;
  private readonly constants = new Layer();

  constructor(
    private readonly context: LoadContext,
    scene: TileMapScene,
    private readonly resources: MapResources,
  ) {
    const { index, overviews } = resources.textures;
    this.batch = new SpriteBatch(scene, index, overviews, !context.choices.blend);
    this.buffers = new Slot(context.scope, 'sprites');
    this.outlines = new OutlineSheet(context, scene, resources.pipelines.outlines);
    // A backdrop has the picture's size, which only a frame knows.
    if (!resources.pipelines.readsBackdrop) this.grow();
  }

  draw(frame: Frame, view: View, target: Target): void {
    const { commands, slot } = frame;
    const { list, runs } = this.batch;
    frame.step('list');
    this.batch.gather(view, target.size);
    const buffers = this.buffers.value?.fit(list, target) ? this.buffers.value : this.grow(target);
    buffers.write(slot, list);
    this.writeViews(slot, view, target);

    frame.pass('draw');
    const sheet = this.outlines.prepare(frame, view, target);
    const instances = instancesFor(this.context.gpu, target.layers);
    target.begin(commands);
    vkCmdBindIndexBuffer(commands, buffers.indices.handle, 0, VK.INDEX_TYPE_UINT32);
    for (let index = 0; index < runs.length; index++) {
      const run = runs[index];
      if (run.count === 0) continue;
      const blends = run.layer.blendMode !== 'normal' && view.mode !== 'depth';
      if (blends) {
        target.end(commands);
        buffers.backdrop?.take(commands, target);
        target.begin(commands);
      }
      const pipeline = this.resources.pipelines.forRun(run, blends);
      pipeline.push(frame, this.constantsFor(run, view));
      // Each page of an overview is a texture, and so a draw, of its own.
      const isPaged = run.source === 'overview';
      const count = isPaged ? 1 : run.count;
      for (let first = run.first; first < run.first + run.count; first += count) {
        const page = isPaged ? list.floats[first * AT.end + AT.page] : 0;
        pipeline.bind(frame, buffers.slots[slot].sets[index][page]);
        vkCmdDrawIndexed(commands, 6 * count, instances, 6 * first, 0, 0);
      }
    }
    sheet?.draw(frame, 0, 0);
    target.end(commands);
  }

  private grow(target?: Target): SpriteBuffers {
    return this.buffers.replace(
      (scope) =>
        new SpriteBuffers(this.context.gpu, scope, this.resources, this.batch.list, target),
    );
  }

  private writeViews(slot: number, { cameras }: View, { size }: Target): void {
    const { views } = this.resources.views.slots[slot];
    for (let i = 0; i < cameras.length; i++) {
      views[i].size[0] = size.width;
      views[i].size[1] = size.height;
      views[i].eyeOffset = asKind('flat', cameras[i]).eyeOffset;
    }
  }

  private constantsFor({ layer, nearness, table }: LayerRun, view: View): Layer {
    const { constants } = this;
    const { colour, blendMode } = layer;
    for (let k = 0; k < 3; k++) constants.tint[k] = colour[k] * colour[3];
    constants.tint[3] = colour[3];
    constants.nearness = nearness;
    constants.blendMode = BLEND_MODES.indexOf(blendMode);
    constants.showsDepth = view.mode === 'depth';
    if (!table) return constants;
    constants.lineShift = table.lineShift;
    constants.tileSteps.set(table.tileSteps);
    return constants;
  }
}

export const loadMap = async (context: LoadContext, scene: TileMapScene): Promise<Drawable> =>
  new MapDrawable(context, scene, {
    pipelines: createPipelines(context, scene),
    views: createFrameUniforms(context.gpu, context.scope, 'views', Views),
    textures: await uploadTextures(context, scene),
  });
