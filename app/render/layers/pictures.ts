import { TRANSPARENT, type Bitmap } from '../../core/colour.ts';
import type { Job } from '../../core/job.ts';
import type { Scope } from '../../core/scope.ts';
import { DescriptorSet } from '../../gpu/descriptors.ts';
import { framesOf } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler, UNFILTERED } from '../../gpu/image.ts';
import { drawCover, OPAQUE } from '../../gpu/pipeline.ts';
import { createTarget, splitLayers, type Target } from '../../gpu/target.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK } from '../../native/vulkan.ts';
import { sheetPipeline } from '../overlay/sheet.ts';

const label = 'eye picture';

/** A target with a layer for each picture. They are of one size, and each pixel is opaque or all 0. */
export async function targetOf(
  gpu: Gpu,
  scope: Scope,
  pictures: readonly Bitmap[],
  job: Job = {},
): Promise<Target> {
  // Half floats hold every 8-bit value.
  const target = createTarget(
    gpu,
    scope,
    pictures[0],
    pictures.length,
    VK.FORMAT_R16G16B16A16_SFLOAT,
  );
  await scope.during(label, async (scope) => {
    const parts = splitLayers(gpu, scope, target);
    const pipeline = sheetPipeline(gpu, parts[0].format, OPAQUE);
    const sampler = createSampler(gpu, scope, label, UNFILTERED);
    for (const [layer, part] of parts.entries()) {
      const upload = {
        label,
        format: VK.FORMAT_R8G8B8A8_UNORM,
        mipmapped: false,
        ...rowsOf(pictures[layer]),
      };
      const { view } = await uploadTexture(gpu, scope, upload, job);
      const set = new DescriptorSet(gpu, scope, pipeline.layout, { sheet: { view, sampler } });
      const frame = framesOf(gpu).begin();
      frame.pass(label);
      part.start(TRANSPARENT, 'encoded');
      part.begin(frame.commands);
      pipeline.bind(frame, set);
      drawCover(frame);
      part.end(frame.commands);
      part.finish(frame.commands);
      frame.submit();
    }
    target.adopt(parts[0]);
  });
  return target;
}
