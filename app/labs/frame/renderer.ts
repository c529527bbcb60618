// The frame that every lab shares: its panels are drawn offscreen, set side by side, and captioned.
import { WHITE } from '../../core/colour.ts';
import { sameSize } from '../../core/geometry.ts';
import { Slot } from '../../core/slot.ts';
import type { View } from '../../core/view.ts';
import type { Drawable, LoadContext, Loader } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as FRAGMENT from '../../gpu/generated/labs/panel.frag.ts';
import * as VERTEX from '../../gpu/generated/labs/panel.vert.ts';
import { graphicsPipeline, OPAQUE } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, type VkImageView } from '../../native/vulkan.ts';
import { Sheet, sheetPipeline } from '../../render/overlay/sheet.ts';
import type { Values } from '../controls.ts';
import type { Lab } from '../lab.ts';
import type { LabTexture } from '../panel.ts';
import { paintCaptions } from './captions.ts';
import { DrawRecorder, type TextureViews } from './draws.ts';
import { layOut, type PlacedPanel } from './layout.ts';
import { PanelImage } from './panel-image.ts';
import { paintImage } from './shapes.ts';

const createPipelines = ({ gpu, pass }: LoadContext) => ({
  panel: graphicsPipeline(gpu, { vertex: VERTEX, fragment: FRAGMENT, pass, blend: OPAQUE }),
  sheet: sheetPipeline(gpu, pass),
});

async function uploadTextures({ gpu, scope, job }: LoadContext, lab: Lab): Promise<TextureViews> {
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
  private readonly images: Slot<PanelImage>[] = [];
  private readonly sheet: Slot<Sheet>;

  constructor(
    private readonly context: LoadContext,
    private readonly lab: Lab,
    private readonly currentValues: () => Values,
    private readonly pipelines: ReturnType<typeof createPipelines>,
    textures: TextureViews,
  ) {
    this.recorder = new DrawRecorder(context.gpu, context.scope, textures);
    this.sheet = new Slot(context.scope, 'lab captions');
  }

  draw(frame: Frame, { seconds }: View, target: Target): void {
    const { commands } = frame;
    const { size } = target;
    frame.step('lay out');
    const placed = layOut(this.lab, this.currentValues(), seconds, size);
    const images = placed.map((panel, index) => this.imageFor(panel, index));
    const allDraws = placed.flatMap(({ picture }) => picture.draws);
    const record = this.recorder.startFrame(frame, allDraws);
    frame.pass('panels');
    placed.forEach(({ panel, picture }, i) =>
      images[i].draw(commands, panel, picture.draws, record),
    );

    frame.pass('draw');
    const sheet = this.sheetFor(target);
    sheet.paint(frame, (canvas) => paintCaptions(canvas, size, this.lab, placed));
    target.begin(commands);
    placed.forEach(({ area }, i) => images[i].show(frame, area, size));
    sheet.draw(frame, 0, 0);
    target.end(commands);
  }

  private imageFor({ panel, area }: PlacedPanel, index: number): PanelImage {
    const { context, pipelines } = this;
    const { space = 'encoded', pretendPixels } = panel;
    const size = pretendPixels ?? { width: area.width, height: area.height };
    const kept = (this.images[index] ??= new Slot(context.scope, 'lab panel'));
    if (kept.value?.space === space && sameSize(kept.value.size, size)) return kept.value;
    return kept.replace((scope) => new PanelImage(context, scope, pipelines.panel, size, space));
  }

  private sheetFor({ size }: Target): Sheet {
    const { sheet, context, pipelines } = this;
    return sheet.sized(size, (scope) => new Sheet(context.gpu, scope, pipelines.sheet, size));
  }
}

/** Every frame asks for the values afresh, and covers the whole target. It needs no camera. */
export const labLoader =
  (lab: Lab, currentValues: () => Values): Loader =>
  async (context) =>
    new LabDrawable(
      context,
      lab,
      currentValues,
      createPipelines(context),
      await uploadTextures(context, lab),
    );
