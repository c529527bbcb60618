// The frame that every lab shares: its panels are drawn offscreen, set side by side, and captioned.
import { WHITE } from '../../core/colour.ts';
import { sameSize } from '../../core/geometry.ts';
import { Kept } from '../../core/kept.ts';
import type { View } from '../../core/view.ts';
import { createLayout, GRAPHICS } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import { createGraphicsPipeline, OPAQUE } from '../../gpu/pipeline.ts';
import {
  defineRenderer,
  type Drawable,
  type Renderer,
  type StepContext,
} from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import type { Target } from '../../gpu/target.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, type VkImageView } from '../../native/vulkan.ts';
import { createSheetPipeline, Sheet } from '../../render/overlay/sheet.ts';
import type { Values } from '../controls.ts';
import type { Lab, LabTexture } from '../lab.ts';
import { paintCaptions } from './captions.ts';
import { DrawRecorder, type TextureViews } from './draws.ts';
import { layOut, type PlacedPanel } from './layout.ts';
import { PanelImage } from './panel-image.ts';
import { paintImage } from './shapes.ts';

const [VERTEX, FRAGMENT] = ['labs/panel.vert', 'labs/panel.frag'];

function createPipelines({ gpu, scope, pass }: StepContext, shaders: Shaders) {
  const label = 'lab panel';
  const layout = createLayout(gpu, scope, {
    label,
    stages: GRAPHICS,
    bindings: ['texture'],
    pushConstantBytes: 28,
  });
  const stages = { vertex: shaders[VERTEX], fragment: shaders[FRAGMENT] };
  return {
    panel: createGraphicsPipeline(gpu, scope, { label, layout, ...stages, pass, blend: OPAQUE }),
    sheet: createSheetPipeline(gpu, scope, pass),
  };
}

async function uploadTextures({ gpu, scope, job }: StepContext, lab: Lab): Promise<TextureViews> {
  const blank: LabTexture = { image: paintImage(1, 1, () => WHITE) };
  const views = new Map<LabTexture | undefined, VkImageView>();
  for (const texture of [undefined, ...(lab.textures ?? [])]) {
    const { image, isSrgb, mipmapped = false } = texture ?? blank;
    const format = isSrgb ? VK.FORMAT_R8G8B8A8_SRGB : VK.FORMAT_R8G8B8A8_UNORM;
    const description = { label: 'lab texture', format, mipmapped, ...rowsOf(image) };
    views.set(texture, (await uploadTexture(gpu, scope, description, job)).view);
  }
  return views;
}

class LabDrawable implements Drawable {
  readonly blendSpace = 'encoded';
  private readonly recorder: DrawRecorder;
  private readonly images: Kept<PanelImage>[] = [];
  private readonly sheet: Kept<Sheet>;

  constructor(
    private readonly context: StepContext,
    private readonly lab: Lab,
    private readonly currentValues: () => Values,
    private readonly pipelines: ReturnType<typeof createPipelines>,
    textures: TextureViews,
  ) {
    this.recorder = new DrawRecorder(context.gpu, context.scope, textures);
    this.sheet = new Kept(context.scope, 'lab captions');
  }

  draw(frame: Frame, { seconds }: View, target: Target): void {
    const { commands } = frame;
    const { size } = target;
    const placed = layOut(this.lab, this.currentValues(), seconds, size);
    const images = placed.map((panel, index) => this.imageFor(panel, index));
    const allDraws = placed.flatMap(({ picture }) => picture.draws);
    const record = this.recorder.startFrame(frame, allDraws);
    placed.forEach(({ panel, picture }, i) =>
      images[i].draw(commands, panel, picture.draws, record),
    );

    const sheet = this.sheetFor(target);
    sheet.paint(frame, (canvas) => paintCaptions(canvas, size, this.lab, placed));
    target.begin(commands);
    placed.forEach(({ area }, i) => images[i].show(commands, area, size));
    sheet.draw(frame, 0, 0);
    target.end(commands);
  }

  private imageFor({ panel, area }: PlacedPanel, index: number): PanelImage {
    const { context, pipelines } = this;
    const { space = 'encoded', pretendPixels } = panel;
    const size = pretendPixels ?? { width: area.width, height: area.height };
    const kept = (this.images[index] ??= new Kept(context.scope, 'lab panel'));
    if (kept.value?.space === space && sameSize(kept.value.size, size)) return kept.value;
    return kept.replace((scope) => new PanelImage(context, scope, pipelines.panel, size, space));
  }

  private sheetFor({ size }: Target): Sheet {
    const { sheet, context, pipelines } = this;
    if (sheet.value && sameSize(sheet.value.size, size)) return sheet.value;
    return sheet.replace((scope) => new Sheet(context.gpu, scope, pipelines.sheet, size));
  }
}

/** Every frame asks for the values afresh, and covers the whole target. It needs no camera. */
export const labRenderer = (lab: Lab, currentValues: () => Values): Renderer =>
  defineRenderer({
    shaders: () => [VERTEX, FRAGMENT],
    pipeline: createPipelines,
    buffers: () => undefined,
    texture: (context) => uploadTextures(context, lab),
    descriptors: (context, { pipelines, textures }) =>
      new LabDrawable(context, lab, currentValues, pipelines, textures),
  });
