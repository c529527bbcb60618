// Each frame the host lists the sprites on the screen, and one draw a layer blends them in order.
import { asKind } from '../../core/camera.ts';
import { Kept } from '../../core/kept.ts';
import type { View } from '../../core/view.ts';
import { createFrameUniforms, type Frame } from '../../gpu/frame.ts';
import { instancesFor } from '../../gpu/pipeline.ts';
import {
  defineRenderer,
  type Drawable,
  type Renderer,
  type StepContext,
} from '../../gpu/renderer.ts';
import { MOST_VIEWS, type Target } from '../../gpu/target.ts';
import { VK, vkCmdBindIndexBuffer, vkCmdDrawIndexed } from '../../native/vulkan.ts';
import { BLEND_MODES, type TileMapScene } from '../../scene/tiles/tile-map.ts';
import { OutlineSheet } from './outline-sheet.ts';
import { createPipelines, LAYER_FLOATS, shadersFor } from './pipelines.ts';
import { SpriteBatch, type LayerRun } from './sprite-batch.ts';
import { SpriteBuffers, type MapResources } from './sprite-buffers.ts';
import { AT } from './sprite-list.ts';
import { uploadTextures } from './textures.ts';

class MapDrawable implements Drawable {
  readonly blendSpace = 'encoded';
  private readonly batch: SpriteBatch;
  private readonly buffers: Kept<SpriteBuffers>;
  private readonly outlines: OutlineSheet;
  private readonly floats = new Float32Array(LAYER_FLOATS);
  private readonly integers = new Int32Array(this.floats.buffer);

  constructor(
    private readonly context: StepContext,
    scene: TileMapScene,
    private readonly resources: MapResources,
  ) {
    const { index, overviews } = resources.textures;
    this.batch = new SpriteBatch(scene, index, overviews, !context.choices.blend);
    this.buffers = new Kept(context.scope, 'sprites');
    this.outlines = new OutlineSheet(context, scene, resources.pipelines.outlines);
    // A backdrop has the picture's size, which only a frame knows.
    if (!resources.pipelines.readsBackdrop) this.grow();
  }

  draw(frame: Frame, view: View, target: Target): void {
    const { commands, slot } = frame;
    const { list, runs } = this.batch;
    this.batch.gather(view, target.size);
    const buffers = this.buffers.value?.fit(list, target) ? this.buffers.value : this.grow(target);
    buffers.write(slot, list);
    const dynamicOffsets = this.writeViews(slot, view, target);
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
      pipeline.push(commands, this.constantsFor(run, view));
      // Each page of an overview is a texture, and so a draw, of its own.
      const isPaged = run.source === 'overview';
      const count = isPaged ? 1 : run.count;
      for (let first = run.first; first < run.first + run.count; first += count) {
        const page = isPaged ? list.floats[first * AT.end + AT.page] : 0;
        pipeline.bind(commands, buffers.slots[slot].sets[index][page], dynamicOffsets);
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

  /** As the Views block in tiles/sprite.vert. Returns where this frame's copy of it is. */
  private writeViews(slot: number, { cameras }: View, { size }: Target): readonly number[] {
    const { floats, dynamicOffsets } = this.resources.uniforms.slots[slot];
    for (let i = 0; i < cameras.length; i++) {
      floats[4 * i] = size.width;
      floats[4 * i + 1] = size.height;
      floats[4 * i + 2] = asKind('flat', cameras[i]).eyeOffset;
    }
    return dynamicOffsets;
  }

  /** As the Layer block in tiles/layer.glsl. */
  private constantsFor({ layer, nearness, table }: LayerRun, view: View): Float32Array {
    const { floats, integers } = this;
    const { colour, blendMode } = layer;
    for (let k = 0; k < 3; k++) floats[k] = colour[k] * colour[3];
    floats[3] = colour[3];
    floats[4] = nearness;
    integers[5] = BLEND_MODES.indexOf(blendMode);
    integers[6] = Number(view.mode === 'depth');
    if (table) floats.set(table.constants, 7);
    return floats;
  }
}

export const tileRenderer = (scene: TileMapScene): Renderer =>
  defineRenderer({
    obeys: ['blend'],
    shaders: () => shadersFor(scene),
    pipeline: (context, shaders) => createPipelines(context, shaders, scene),
    buffers: ({ gpu, scope }) => createFrameUniforms(gpu, scope, 'views', 16 * MOST_VIEWS),
    texture: (context) => uploadTextures(context, scene),
    descriptors: (context, { pipelines, buffers, textures }) =>
      new MapDrawable(context, scene, { pipelines, uniforms: buffers, textures }),
  });
