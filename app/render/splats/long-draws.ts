// Splits the blend path's one draw, where it could outlast a watchdog. How many pixels the quads
// cover is known only on the device, so it adds them up, and the host waits to read that. An earlier
// frame is no guide: one jump of the camera can make every splat as large as the picture.
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, layoutOf, type Resources } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as FILL from '../../gpu/generated/splats/fill.comp.ts';
import { computePipeline, dispatch } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { VK, vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';

const QUADS_A_RUN = 32;
/** Its four vertices and two triangles, in blended pixels. */
const WORK_A_QUAD = 16;

const AFTER_THE_SORT = memoryBarrier(Uses.compute, Uses.compute);
const TO_HOST = memoryBarrier(Uses.compute, either(Uses.hostRead, Uses.vertexRead));

export class DrawSplitter {
  private readonly pipeline;
  private readonly set: DescriptorSet;
  private readonly pixels: Float32Array;
  private readonly constants = new FILL.Runs();
  private frame!: Frame;
  private quads = 0;

  constructor(
    private readonly context: LoadContext,
    slotsAView: number,
    sorted: Resources<'draw' | 'order' | 'footprints'>,
  ) {
    const { gpu, scope, layers } = context;
    const size = 4 * Math.ceil(slotsAView / QUADS_A_RUN);
    const description = { label: 'fill', size, usage: VK.BUFFER_USAGE_STORAGE_BUFFER_BIT };
    const fill = createMappedBuffer(gpu, scope, description, 'readback');
    this.pixels = new Float32Array(fill.contents);
    this.pipeline = computePipeline(gpu, { shader: FILL });
    this.set = new DescriptorSet(gpu, scope, layoutOf(gpu, FILL), { ...sorted, fill });
    this.constants.assign({ slotsAView, views: layers, quadsARun: QUADS_A_RUN });
  }

  /** After the sort. Returns false if one draw is safe with no look at it. */
  measure(frame: Frame, target: Target, quads: number, orderAView: number): boolean {
    const { constants, context } = this;
    const pixelsAView = target.size.width * target.size.height;
    const worst = quads * target.layers * (pixelsAView + WORK_A_QUAD);
    if (worst <= context.gpu.facts.workASubmit) {
      frame.spend(worst);
      return false;
    }

    this.frame = frame;
    this.quads = quads;
    const runs = Math.ceil(quads / QUADS_A_RUN);
    constants.runs = runs;
    constants.orderAView = orderAView;
    constants.pixelsAView = pixelsAView;
    frame.pass('measure');
    vkCmdPipelineBarrier2(frame.commands, AFTER_THE_SORT);
    this.pipeline.bind(frame, this.set);
    this.pipeline.push(frame, constants);
    dispatch(context.gpu, frame, Math.ceil(runs / FILL.workgroup[0]));
    vkCmdPipelineBarrier2(frame.commands, TO_HOST);
    frame.waitForPasses();
    return true;
  }

  /** After `measure`, with no pass pending: charges for the part that starts at this quad. */
  endOfPart(first: number): number {
    const { pixels, quads, context } = this;
    const forVertices = QUADS_A_RUN * context.layers * WORK_A_QUAD;
    let end = first;
    let work = 0;
    for (; end < quads; end += QUADS_A_RUN) {
      const more = pixels[end / QUADS_A_RUN] + forVertices;
      if (work + more > context.gpu.facts.workASubmit && end > first) break;
      work += more;
    }
    this.frame.spend(work);
    return Math.min(end, quads);
  }
}
