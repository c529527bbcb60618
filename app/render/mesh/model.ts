// One file's mesh on the device: the tutorial's triangle, with many parts and with gpu/'s helpers.
import { asKind } from '../../core/camera.ts';
import type { View } from '../../core/view.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame, Rendering } from '../../gpu/frame.ts';
import * as FRAGMENT from '../../gpu/generated/mesh/mesh.frag.ts';
import * as VERTEX from '../../gpu/generated/mesh/mesh.vert.ts';
import { instancesFor, type Pipeline } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdBindVertexBuffers,
  vkCmdDrawIndexed,
  vkCmdSetCullMode,
  vkCmdSetFrontFace,
} from '../../native/vulkan.ts';
import { clipOf, partsShown } from '../../scene/mesh-choice.ts';
import { partSorter } from '../../scene/mesh-order.ts';
import { passesOf, type PartPass } from '../../scene/mesh-passes.ts';
import { isMirrored, poseAt, restPose } from '../../scene/mesh-pose.ts';
import { allParts, type Clip, type MeshScene, type Part } from '../../scene/mesh.ts';
import { partViewer, type Part as FilePart } from '../../scene/part-view.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { PartBoxes } from './boxes.ts';
import { coverageOf, type Coverage } from './coverage.ts';
import { uploadGeometry } from './geometry.ts';
import { pipelineFor, type Canvas } from './pipelines.ts';
import { createMaterialBlocks, ShaderInputs } from './shader-inputs.ts';
import { uploadTextures } from './textures.ts';
import { PartCutter } from './work.ts';

const CULL_MODES = {
  front: VK.CULL_MODE_BACK_BIT,
  back: VK.CULL_MODE_FRONT_BIT,
  both: VK.CULL_MODE_NONE,
};

/** A picture of depths shows glass as the surface that it is. */
const withoutGlass = (part: Part): Part => ({
  ...part,
  material: { ...part.material, transmission: 0 },
});

export interface Model {
  /** Poses it for this frame, and adds where it may land to `coverage`. */
  prepare(frame: Frame, view: View, target: Target, canvas: Canvas, coverage: Coverage): void;
  drawSolid(frame: Frame, rendering: Rendering): void;
  drawSeeThrough(frame: Frame, rendering: Rendering): void;
}

export async function loadModel(context: LoadContext, file: FilePart<MeshScene>): Promise<Model> {
  const { gpu, scope } = context;
  const { scene } = file;
  const everyPart = allParts(scene);
  const materials = [...new Set(everyPart.map(({ material }) => material))];
  const buffers = await uploadGeometry(context, everyPart);
  const textures = await uploadTextures(context, materials);
  const blocks = createMaterialBlocks(context, materials);
  const cameras = createCameraUniforms(context);
  const inputs = new ShaderInputs(context, scene);
  const layout = layoutOf(gpu, VERTEX, FRAGMENT);
  const shared = { cameras, morphs: buffers.morphs, ...inputs.resources };
  const sets = new Map(
    materials.map((material, i) => [
      material,
      new DescriptorSet(gpu, scope, layout, { ...shared, ...textures[i], material: blocks[i] }),
    ]),
  );

  /** All that a frame needs, worked out when a variant or a canvas is first shown. */
  function planFor(parts: readonly Part[], canvas: Canvas) {
    const drawn = canvas.showsDepth ? parts.map(withoutGlass) : parts;
    const draws = drawn.map((part, index) => {
      const placement = buffers.placements.get(part.geometry)!;
      const stateOf = ({ layer, side }: PartPass) => ({
        pipeline: pipelineFor(context, buffers.vertexInput, canvas, part, layer),
        cullMode: CULL_MODES[side],
      });
      const { solid, seeThrough } = passesOf(part);
      return {
        part,
        ...placement,
        set: sets.get(parts[index].material)!,
        constants: inputs.constantsFor(part, placement),
        solid: solid.map(stateOf),
        seeThrough: seeThrough.map(stateOf),
      };
    });
    return { parts, canvas, draws, sort: partSorter(drawn) };
  }

  type Plan = ReturnType<typeof planFor>;
  const plans = new Map<Canvas, Plan>();
  const viewOfPart = partViewer(file.index);
  const boxes = new PartBoxes();
  const addCoverage = coverageOf(scene, boxes);
  const cutter = new PartCutter(context, everyPart, boxes);
  let clip: Clip = scene;
  let pose = restPose(scene);
  let shown: Plan | undefined;
  let order: Uint32Array;
  let instances = 1;
  const bound: { pipeline?: Pipeline; set?: DescriptorSet; frontFace?: number; cullMode?: number } =
    {};

  function bindBuffers({ commands }: Frame): void {
    vkCmdBindVertexBuffers(commands, 0, buffers.vertices, buffers.offsets);
    vkCmdBindIndexBuffer(commands, buffers.indices.handle, 0, VK.INDEX_TYPE_UINT32);
    bound.pipeline = bound.frontFace = bound.cullMode = undefined;
  }

  type Draw = Plan['draws'][number];

  function bindPart(frame: Frame, { part, set, constants }: Draw, state: Draw['solid'][number]) {
    const { commands } = frame;
    const { pipeline, cullMode } = state;
    const frontFace = isMirrored(part, pose)
      ? VK.FRONT_FACE_CLOCKWISE
      : VK.FRONT_FACE_COUNTER_CLOCKWISE;
    if (pipeline !== bound.pipeline || set !== bound.set) pipeline.bind(frame, set);
    if (frontFace !== bound.frontFace) vkCmdSetFrontFace(commands, frontFace);
    if (cullMode !== bound.cullMode) vkCmdSetCullMode(commands, cullMode);
    bound.pipeline = pipeline;
    bound.set = set;
    bound.frontFace = frontFace;
    bound.cullMode = cullMode;
    constants.matrix.set(pose.nodes[part.node].matrix);
    pipeline.push(frame, constants);
  }

  /** Only a heavy part on a GPU needs more than one draw. */
  function drawPart(frame: Frame, rendering: Rendering, draw: Draw, which: 'solid' | 'seeThrough') {
    const { indexCount, firstIndex, firstVertex } = draw;
    for (const state of draw[which]) {
      for (let done = 0, count; done < indexCount; done += count) {
        count = cutter.take(draw.part, pose, done, indexCount);
        if (frame.spend(cutter.work, rendering)) bindBuffers(frame);
        bindPart(frame, draw, state);
        vkCmdDrawIndexed(frame.commands, count, instances, firstIndex + done, firstVertex, 0);
      }
    }
  }

  return {
    prepare({ slot }, whole, target, canvas, coverage) {
      const view = viewOfPart(whole);
      shown = undefined;
      if (view.object.isHidden) return;
      const parts = partsShown(scene, view);
      if (plans.get(canvas)?.parts !== parts) plans.set(canvas, planFor(parts, canvas));
      shown = plans.get(canvas)!;
      // What the last clip moved and this one does not must go back to rest.
      if (clip !== clipOf(scene, view)) [clip, pose] = [clipOf(scene, view), restPose(scene)];
      inputs.write(slot, view, poseAt(scene, view.seconds, clip, pose));
      writeCameras(cameras.slots[slot], view.cameras, scene.origin, target.size);
      order = shown.sort(pose, asKind('perspective', view.cameras[0]).forward);
      instances = instancesFor(gpu, target.layers);
      addCoverage(pose, view, coverage);
      cutter.aim(view, scene.origin, target.size);
    },
    drawSolid(frame, rendering) {
      if (!shown) return;
      bindBuffers(frame);
      for (const draw of shown.draws) drawPart(frame, rendering, draw, 'solid');
    },
    drawSeeThrough(frame, rendering) {
      if (!shown || order.length === 0) return;
      bindBuffers(frame);
      for (const index of order) drawPart(frame, rendering, shown.draws[index], 'seeThrough');
    },
  };
}
