// The renderer to read first: it is the tutorial's triangle, with many parts and with gpu/'s helpers.
import { asKind } from '../../core/camera.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { Drawable, LoadContext } from '../../gpu/drawable.ts';
import * as FRAGMENT from '../../gpu/generated/mesh/mesh.frag.ts';
import * as VERTEX from '../../gpu/generated/mesh/mesh.vert.ts';
import { graphicsPipeline, instancesFor, OPAQUE, PREMULTIPLIED } from '../../gpu/pipeline.ts';
import {
  VK,
  vkCmdBindIndexBuffer,
  vkCmdBindVertexBuffers,
  vkCmdDrawIndexed,
  vkCmdSetCullMode,
  vkCmdSetFrontFace,
} from '../../native/vulkan.ts';
import { partSorter } from '../../scene/mesh-order.ts';
import { isMirrored, poseAt, restPose } from '../../scene/mesh-pose.ts';
import type { Material, MeshScene } from '../../scene/mesh.ts';
import { partViewer, type Part } from '../../scene/part-view.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { uploadGeometry, vertexInputFor } from './geometry.ts';
import { ShaderInputs } from './shader-inputs.ts';
import { uploadTextures } from './textures.ts';

/** A draw for each. Blending needs the far side of a shape before its near side. */
function cullModesOf({ isDoubleSided, alphaMode }: Material): number[] {
  if (!isDoubleSided) return [VK.CULL_MODE_BACK_BIT];
  if (alphaMode !== 'blend') return [VK.CULL_MODE_NONE];
  return [VK.CULL_MODE_FRONT_BIT, VK.CULL_MODE_BACK_BIT];
}

export async function loadMesh(context: LoadContext, file: Part<MeshScene>): Promise<Drawable> {
  const { gpu, scope, pass, choices } = context;
  const { scene } = file;
  const { vertices, offsets, indices, morphs, placements } = await uploadGeometry(context, scene);
  const textures = await uploadTextures(context, scene);
  const cameras = createCameraUniforms(context);
  const inputs = new ShaderInputs(context, scene);

  // Blending and depth writes are pipeline state, so each alpha mode in use has its own.
  const vertexInput = vertexInputFor(scene);
  const pipelineFor = (mode: Material['alphaMode']) =>
    graphicsPipeline(gpu, {
      vertex: VERTEX,
      fragment: FRAGMENT,
      constants: { MASKS: mode === 'mask', BLENDS: mode === 'blend' },
      vertexInput,
      pass,
      blend: choices.blend ?? (mode === 'blend' ? PREMULTIPLIED : OPAQUE),
      depth: mode === 'blend' ? 'test' : 'test and write',
      culls: true,
    });
  const layout = layoutOf(gpu, VERTEX, FRAGMENT);
  const looks = new Map(
    Array.from(textures, ([material, images]) => {
      const resources = { cameras, morphs, ...inputs.resources, ...images };
      const set = new DescriptorSet(gpu, scope, layout, resources);
      return [
        material,
        { set, pipeline: pipelineFor(material.alphaMode), cullModes: cullModesOf(material) },
      ];
    }),
  );
  const draws = scene.parts.map((part) => {
    const placement = placements.get(part.geometry)!;
    return {
      ...placement,
      ...looks.get(part.material)!,
      constants: inputs.constantsFor(part, placement),
    };
  });
  const viewOfPart = partViewer(file.index);
  const pose = restPose(scene);
  const sortParts = partSorter(scene);

  return {
    blendSpace: 'linear',
    draw(frame, whole, target) {
      const view = viewOfPart(whole);
      if (view.object.isHidden) return;
      const { commands, slot } = frame;
      frame.step('pose');
      writeCameras(cameras.slots[slot], view.cameras, scene.origin, target.size);
      inputs.write(slot, view, poseAt(scene, view.seconds, pose));
      const order = sortParts(pose, asKind('perspective', view.cameras[0]).forward);

      frame.pass('draw');
      const instances = instancesFor(gpu, target.layers);
      target.begin(commands);
      vkCmdBindVertexBuffers(commands, 0, vertices, offsets);
      vkCmdBindIndexBuffer(commands, indices.handle, 0, VK.INDEX_TYPE_UINT32);
      for (const index of order) {
        const part = scene.parts[index];
        const { pipeline, set, constants, cullModes, firstIndex, firstVertex } = draws[index];
        pipeline.bind(frame, set);
        pipeline.push(frame, constants);
        vkCmdSetFrontFace(
          commands,
          isMirrored(part, pose) ? VK.FRONT_FACE_CLOCKWISE : VK.FRONT_FACE_COUNTER_CLOCKWISE,
        );
        const indexCount = part.geometry.indices.length;
        for (const cullMode of cullModes) {
          vkCmdSetCullMode(commands, cullMode);
          vkCmdDrawIndexed(commands, indexCount, instances, firstIndex, firstVertex, 0);
        }
      }
      target.end(commands);
    },
  };
}
