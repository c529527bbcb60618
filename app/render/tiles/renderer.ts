// Each frame the host lists the sprites on the screen, and one draw a layer blends them in order.
import { asKind } from '../../core/camera.ts';
import { WHITE } from '../../core/colour.ts';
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
import type { Context2d } from '../overlay/canvas.ts';
import { Patches } from './patches.ts';
import { createPipelines } from './pipelines.ts';
import { blendOf, SHEET, type LayerRun } from './runs.ts';
import { SpriteBatch } from './sprite-batch.ts';
import { SpriteBuffers, type MapResources, type Needs } from './sprite-buffers.ts';
import { AT } from './sprite-list.ts';
import { uploadTextures } from './textures.ts';

class MapDrawable implements Drawable {
  readonly blendSpace = 'encoded';
  private readonly batch: SpriteBatch;
  private readonly buffers: Slot<SpriteBuffers>;
  private readonly patches: Patches;
  private readonly needs: Needs;
  private readonly constants = new Layer();

  constructor(
    private readonly context: LoadContext,
    scene: TileMapScene,
    private readonly resources: MapResources,
  ) {
    this.batch = new SpriteBatch(scene, resources.textures, !context.choices.blend);
    this.buffers = new Slot(context.scope, 'sprites');
    this.patches = new Patches(
      scene,
      this.batch.runs,
      context.gpu.facts.limits.maxImageDimension2D,
    );
    this.needs = { list: this.batch.list, sheet: this.patches.size };
    // A backdrop has the picture's size, which only a frame knows.
    if (!resources.pipelines.readsBackdrop) this.grow();
  }

  draw(frame: Frame, view: View, target: Target): void {
    const { commands, slot } = frame;
    const { list, runs } = this.batch;
    frame.step('list');
    this.batch.gather(view, target.size);
    this.patches.plan(view, target.size, this.batch.widestEye, list);
    const buffers = this.buffers.value?.fit(this.needs, target)
      ? this.buffers.value
      : this.grow(target);
    buffers.write(slot, list);
    this.writeViews(slot, view, target);

    if (this.needs.sheet.height > 0) {
      frame.step('shapes');
      buffers.sheet?.paint(frame, this.paintPatches);
    }

    frame.pass('draw');
    const instances = instancesFor(this.context.gpu, target.layers);
    target.begin(commands);
    vkCmdBindIndexBuffer(commands, buffers.indices.handle, 0, VK.INDEX_TYPE_UINT32);
    const hasWatchdog = this.context.gpu.facts.workASubmit < Infinity;
    let boundPipeline, boundSet;
    for (const run of runs) {
      if (run.count === 0) continue;
      if (hasWatchdog && frame.spend(target.layers * list.pixelsUnder(run, target.size), target)) {
        vkCmdBindIndexBuffer(commands, buffers.indices.handle, 0, VK.INDEX_TYPE_UINT32);
        boundPipeline = undefined;
      }
      const blends = blendOf(run) !== 'normal' && view.mode !== 'depth';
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
        const texture = isPaged ? list.floats[first * AT.end + AT.texture] : run.texture;
        const set = buffers.setFor(slot, texture);
        // A world has thousands of layers, and most are drawn as the one below was.
        if (pipeline !== boundPipeline || set !== boundSet) pipeline.bind(frame, set);
        boundPipeline = pipeline;
        boundSet = set;
        vkCmdDrawIndexed(commands, 6 * count, instances, 6 * first, 0, 0);
      }
    }
    target.end(commands);
  }

  private readonly paintPatches = (canvas: Context2d): void => this.patches.paint(canvas);

  private grow(target?: Target): SpriteBuffers {
    return this.buffers.replace(
      (scope) => new SpriteBuffers(this.context.gpu, scope, this.resources, this.needs, target),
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

  private constantsFor({ layer, nearness, table, texture }: LayerRun, view: View): Layer {
    const { constants } = this;
    // Shapes take no tint, and are painted with their layer's opacity.
    const colour = texture === SHEET ? WHITE : layer.colour;
    for (let k = 0; k < 3; k++) constants.tint[k] = colour[k] * colour[3];
    constants.tint[3] = colour[3];
    constants.nearness = nearness;
    constants.blendMode = BLEND_MODES.indexOf(layer.blendMode);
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
