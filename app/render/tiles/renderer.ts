// Each frame the host lists the sprites on the screen, and one draw a layer blends them in order.
import { asKind } from '../../core/camera.ts';
import { sameSize } from '../../core/geometry.ts';
import { Kept } from '../../core/kept.ts';
import type { Scope } from '../../core/scope.ts';
import type { View } from '../../core/view.ts';
import { Backdrop } from '../../gpu/backdrop.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import {
  createDescriptorSet,
  createLayout,
  GRAPHICS,
  type DescriptorSet,
  type ImageBinding,
} from '../../gpu/descriptors.ts';
import {
  createFrameUniforms,
  FRAMES_IN_FLIGHT,
  type Frame,
  type FrameUniforms,
} from '../../gpu/frame.ts';
import { createSampler } from '../../gpu/image.ts';
import { tooLarge } from '../../gpu/memory.ts';
import {
  createGraphicsPipeline,
  instancesFor,
  PREMULTIPLIED,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import {
  defineRenderer,
  type Drawable,
  type Renderer,
  type StepContext,
} from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import { MOST_VIEWS, type Target } from '../../gpu/target.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, vkCmdDraw } from '../../native/vulkan.ts';
import {
  BLEND_MODES,
  isShown,
  type MapLayer,
  type TileMapScene,
} from '../../scene/tiles/tile-map.ts';
import { createSheetPipeline, Sheet } from '../overlay/sheet.ts';
import { buildAtlas } from './atlas.ts';
import { paintOutlines } from './outlines.ts';
import { uploadOverview } from './overview.ts';
import { SPRITE_FLOATS, SpriteBatch } from './sprite-batch.ts';

const VERTEX = 'tiles/sprite.vert';
const PLAIN = 'tiles/sprite.frag';
const BLENDED = 'tiles/blended-sprite.frag';

const hasBlendModes = ({ layers }: TileMapScene): boolean =>
  layers.some(({ blendMode }) => blendMode !== 'normal');

function createPipelines(
  { gpu, scope, pass, choices }: StepContext,
  shaders: Shaders,
  blends: boolean,
) {
  const label = 'sprites';
  const bindings = [
    'frameUniforms',
    'storageBuffer',
    'texture',
    'texture',
    ...(blends ? ['texture' as const] : []),
  ] as const;
  const layout = createLayout(gpu, scope, {
    label,
    stages: GRAPHICS,
    bindings,
    pushConstantBytes: 28,
  });
  /** For tiles, and for an overview. */
  const pair = (fragment: string): Pipeline[] =>
    [0, 1].map((isOverview) =>
      createGraphicsPipeline(gpu, scope, {
        label,
        layout,
        vertex: shaders[VERTEX],
        fragment: shaders[fragment],
        constants: [isOverview],
        pass,
        blend: choices.blend ?? PREMULTIPLIED,
      }),
    );
  return {
    layout,
    plain: pair(PLAIN),
    blended: blends ? pair(BLENDED) : [],
    sheet: createSheetPipeline(gpu, scope, pass),
  };
}

async function uploadTextures(context: StepContext, scene: TileMapScene) {
  const { gpu, scope, job } = context;
  const atlas = await buildAtlas(context, scene.arts);
  const description = {
    label: 'tile atlas',
    format: VK.FORMAT_R8G8B8A8_UNORM,
    ...rowsOf(atlas.bitmap),
    mipmapped: false,
  };
  const { view } = await uploadTexture(gpu, scope, description, job);
  const overviews = [];
  for (const layer of scene.layers)
    overviews.push(await uploadOverview(context, scene, layer, atlas));
  const sampling = { filter: VK.FILTER_LINEAR, addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE };
  return {
    atlas: {
      view,
      sampler: createSampler(gpu, scope, 'tile atlas', { ...sampling, inTexels: true }),
    },
    overviewSampler: createSampler(gpu, scope, 'overview', sampling),
    overviews,
    places: atlas.places,
  };
}

/** What has to be made again when the picture's size changes, or the sprites outgrow their buffer. */
interface Sized {
  readonly target: Target['size'];
  readonly capacity: number;
  readonly backdrop?: Backdrop;
  /** By frame slot. Sets are by layer. */
  readonly slots: readonly { floats: Float32Array; sets: readonly DescriptorSet[] }[];
}

class MapDrawable implements Drawable {
  readonly blendSpace = 'encoded';
  private readonly batch: SpriteBatch;
  private readonly sized: Kept<Sized>;
  private readonly sheet: Kept<Sheet>;
  private readonly floats = new Float32Array(7);
  private readonly integers = new Int32Array(this.floats.buffer);

  constructor(
    private readonly context: StepContext,
    private readonly scene: TileMapScene,
    private readonly pipelines: ReturnType<typeof createPipelines>,
    private readonly uniforms: FrameUniforms,
    private readonly textures: Awaited<ReturnType<typeof uploadTextures>>,
  ) {
    this.batch = new SpriteBatch(scene, textures.places, textures.overviews);
    this.sized = new Kept(context.scope, 'sprites');
    this.sheet = new Kept(context.scope, 'outlines');
  }

  draw(frame: Frame, view: View, target: Target): void {
    const { batch, scene, pipelines } = this;
    const { commands, slot } = frame;
    batch.gather(view, target.size);
    let sized = this.sized.value;
    if (!sized || batch.count > sized.capacity || !sameSize(sized.target, target.size)) {
      sized = this.sized.replace((scope) => this.createSized(scope, target));
    }
    sized.slots[slot].floats.set(batch.floats.subarray(0, batch.count * SPRITE_FLOATS));
    const { floats, dynamicOffsets } = this.uniforms.slots[slot];
    for (let i = 0; i < view.cameras.length; i++) {
      floats[4 * i] = target.size.width;
      floats[4 * i + 1] = target.size.height;
      floats[4 * i + 2] = asKind('flat', view.cameras[i]).eyeOffset;
    }
    const sheet = this.paintSheet(frame, view, target);

    target.begin(commands);
    for (let index = 0; index < scene.layers.length; index++) {
      const { first, count, isOverview, nearness } = batch.runs[index];
      if (count === 0) continue;
      const blends = scene.layers[index].blendMode !== 'normal' && view.mode !== 'depth';
      if (blends && sized.backdrop) this.refresh(sized.backdrop, frame, target);
      const pipeline = (blends ? pipelines.blended : pipelines.plain)[Number(isOverview)];
      pipeline.bind(commands, sized.slots[slot].sets[index], dynamicOffsets);
      pipeline.push(commands, this.constantsFor(scene.layers[index], nearness, view));
      vkCmdDraw(commands, 6 * count, instancesFor(this.context.gpu, target.layers), 6 * first, 0);
    }
    sheet?.draw(frame, 0, 0);
    target.end(commands);
  }

  private refresh(backdrop: Backdrop, { commands }: Frame, target: Target): void {
    target.end(commands);
    backdrop.take(commands, target);
    target.begin(commands);
  }

  /** As the Layer block in tiles/layer.glsl. */
  private constantsFor(
    { colour, blendMode }: MapLayer,
    nearness: number,
    view: View,
  ): Float32Array {
    const { floats, integers } = this;
    for (let k = 0; k < 3; k++) floats[k] = colour[k] * colour[3];
    floats[3] = colour[3];
    floats[4] = nearness;
    integers[5] = BLEND_MODES.indexOf(blendMode);
    integers[6] = Number(view.mode === 'depth');
    return floats;
  }

  private paintSheet(frame: Frame, view: View, { size }: Target): Sheet | undefined {
    const { scene, context, pipelines } = this;
    const hasShapes = scene.layers.some(
      (layer) => layer.type === 'objects' && layer.shapes.length > 0 && isShown(layer, view),
    );
    if (view.mode === 'depth' || !(hasShapes || view.showGrid)) return undefined;
    let sheet = this.sheet.value;
    if (!sheet || !sameSize(sheet.size, size))
      sheet = this.sheet.replace((scope) => new Sheet(context.gpu, scope, pipelines.sheet, size));
    sheet.paint(frame, (canvas) => paintOutlines(canvas, scene, view, size));
    return sheet;
  }

  private createSized(scope: Scope, target: Target): Sized {
    const { gpu } = this.context;
    const { atlas, overviews, overviewSampler } = this.textures;
    const most = Math.floor(gpu.facts.limits.maxStorageBufferRange / (4 * SPRITE_FLOATS));
    if (this.batch.count > most)
      throw tooLarge(gpu, 'too many tiles are in view; show a smaller region');
    const capacity = Math.min(this.batch.floats.length / SPRITE_FLOATS, most);
    const backdrop = hasBlendModes(this.scene) ? new Backdrop(gpu, scope, target) : undefined;

    const slots = Array.from({ length: FRAMES_IN_FLIGHT }, () => {
      const description = {
        label: 'sprites',
        size: capacity * 4 * SPRITE_FLOATS,
        usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
      };
      const buffer = createMappedBuffer(gpu, scope, description, 'upload');
      const setWith = (view: ImageBinding['view']): DescriptorSet =>
        createDescriptorSet(gpu, scope, this.pipelines.layout, [
          this.uniforms,
          buffer,
          atlas,
          { view, sampler: overviewSampler },
          ...(backdrop ? [backdrop.binding] : []),
        ]);
      // A layer with no overview never reads that binding, but something valid must be there.
      const common = setWith(atlas.view);
      return {
        floats: new Float32Array(buffer.contents),
        sets: overviews.map((each) => (each ? setWith(each.view) : common)),
      };
    });
    return { target: target.size, capacity, backdrop, slots };
  }
}

export const tileRenderer = (scene: TileMapScene): Renderer =>
  defineRenderer({
    shaders: () => [VERTEX, PLAIN, ...(hasBlendModes(scene) ? [BLENDED] : [])],
    pipeline: (context, shaders) => createPipelines(context, shaders, hasBlendModes(scene)),
    buffers: ({ gpu, scope }) => createFrameUniforms(gpu, scope, 'views', 16 * MOST_VIEWS),
    texture: (context) => uploadTextures(context, scene),
    descriptors: (context, { pipelines, buffers, textures }) =>
      new MapDrawable(context, scene, pipelines, buffers, textures),
  });
