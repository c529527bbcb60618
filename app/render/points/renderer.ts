// Draws a point cloud without triangles. Most points are a pixel or two wide, and setting up a
// triangle for each costs more than all the rest. Compute shaders find which point owns each pixel,
// with atomics, and one pass over the picture then gives it that point's colour and depth.
import type { Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { Slot } from '../../core/slot.ts';
import { either, TrackedImage, Uses, type Use } from '../../gpu/barriers.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as CLEAR from '../../gpu/generated/points/clear.comp.ts';
import * as SCATTER from '../../gpu/generated/points/scatter.comp.ts';
import * as SHADE from '../../gpu/generated/points/shade.frag.ts';
import { createImage } from '../../gpu/image.ts';
import {
  computePipeline,
  dispatch,
  drawCover,
  graphicsPipeline,
  OPAQUE,
} from '../../gpu/pipeline.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { VK, vkCmdDispatch } from '../../native/vulkan.ts';
import { partViewer, type Part } from '../../scene/part-view.ts';
import { pointStyleOf, type PointScene } from '../../scene/points.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { StateBuffer, writeEdits } from '../cut.ts';
import { PointConstants } from './constants.ts';
import { uploadPages, WORK_A_POINT } from './pages.ts';

/** A storage image stays in the general layout, even to be read. */
const SHADING: Use = { ...Uses.fragmentRead, layout: VK.IMAGE_LAYOUT_GENERAL };

const COPIED = VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;

export async function loadPoints(
  context: LoadContext,
  { scene, index }: Part<PointScene>,
): Promise<Drawable> {
  const { gpu, scope, pass, layers } = context;
  const style = pointStyleOf(scene);
  const pages = await uploadPages(context, scene, style);
  const states = pages.map(({ first, count }) => new StateBuffer(gpu, scope, first, count));
  const cameras = createCameraUniforms(context);
  const edits = createFrameUniforms(gpu, scope, 'edits', SCATTER.Edits);
  const constants = new PointConstants(scene, style);
  const viewOfPart = partViewer(index);

  const layout = layoutOf(gpu, CLEAR, SCATTER, COVER, SHADE);
  const [clear, scatter] = [CLEAR, SCATTER].map((shader) =>
    computePipeline(gpu, { layout, shader }),
  );
  const shade = graphicsPipeline(gpu, {
    layout,
    vertex: COVER,
    fragment: SHADE,
    pass,
    blend: OPAQUE,
    depth: 'test and write',
  });

  const createScratch = (inner: Scope, size: Size) => {
    const create = (label: string, count: number) => {
      const usage = VK.IMAGE_USAGE_STORAGE_BIT | (layers > 1 ? COPIED : 0);
      const description = { label, format: VK.FORMAT_R32_UINT, size, layers: count, usage };
      return new TrackedImage(createImage(gpu, inner, description), either(Uses.compute, SHADING));
    };
    // MoltenVK on macOS 13 has atomics only on an image of one layer, so the views take turns.
    const [nearness, owners] = [create('nearness', 1), create('owners', 1)];
    const seen = layers > 1 ? create('owners in each view', layers) : owners;
    const setsWith = ({ image }: TrackedImage) =>
      pages.map(
        ({ buffer }, page) =>
          new DescriptorSet(gpu, inner, layout, {
            ...{ cameras, edits, nearness: nearness.image, owners: image },
            points: buffer,
            states: states[page].buffer,
          }),
      );
    const sets = setsWith(owners);
    const copies = Array.from({ length: layers }, (_, baseArrayLayer) => [
      {
        srcSubresource: owners.image.range,
        dstSubresource: { ...owners.image.range, baseArrayLayer },
        extent: { ...size, depth: 1 },
      },
    ]);
    return { nearness, owners, seen, copies, sets, shadeSets: layers > 1 ? setsWith(seen) : sets };
  };
  const scratch = new Slot<ReturnType<typeof createScratch>>(scope, 'point owners');

  return {
    blendSpace: 'encoded',
    draw(frame, whole, target) {
      const view = viewOfPart(whole);
      if (view.object.isHidden) return;
      const { commands, slot } = frame;
      const { size } = target;
      const { nearness, owners, seen, copies, sets, shadeSets } = scratch.sized(
        size,
        createScratch,
      );
      writeCameras(cameras.slots[slot], view.cameras, scene.origin, size);
      writeEdits(edits.slots[slot], view, scene.origin);
      constants.setView(view);
      for (const each of states) each.follow(view.object.states);

      frame.pass('scatter');
      const workAPoint = WORK_A_POINT * Math.max(1, view.pointSize) ** 2;
      for (let layer = 0; layer < layers; layer++) {
        nearness.useAs(commands, Uses.compute);
        owners.useAs(commands, Uses.compute);
        clear.bind(frame, sets[0]);
        const columns = Math.ceil(size.width / CLEAR.workgroup[0]);
        vkCmdDispatch(commands, columns, Math.ceil(size.height / CLEAR.workgroup[1]), 1);

        for (let round = 0; round < 2; round++) {
          // Each round needs all that was written before it.
          nearness.useAs(commands, Uses.compute);
          owners.useAs(commands, Uses.compute);
          for (let page = 0; page < pages.length; page++) {
            frame.spend(workAPoint * pages[page].count);
            scatter.bind(frame, sets[page]);
            scatter.push(frame, constants.forPage(pages[page], layer, round === 1));
            dispatch(gpu, frame, Math.ceil(pages[page].count / SCATTER.workgroup[0]));
          }
        }
        if (seen !== owners) owners.copyTo(commands, seen, copies[layer]);
      }

      frame.pass('draw');
      seen.useAs(commands, SHADING);
      target.begin(commands);
      for (let page = 0; page < pages.length; page++) {
        shade.bind(frame, shadeSets[page]);
        shade.push(frame, constants.forPage(pages[page]));
        drawCover(frame);
      }
      target.end(commands);
    },
  };
}
