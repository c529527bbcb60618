// Mistakes that break no rule, so that the layer has nothing to say. They only draw wrongly.
import { PREMULTIPLIED } from '../gpu/pipeline.ts';
import * as vk from '../native/vulkan.ts';
import { VK, type CallHook } from '../native/vulkan.ts';
import { FRAGMENT } from '../stages/09-shaders.ts';
import { changing } from './hooks.ts';
import { MISTAKES, type Lesson } from './mistakes.ts';
import type { Made } from './stages.ts';

export interface SilentMistake extends Lesson {
  /** For both pictures: what the plain triangle lacks for the mistake to show. */
  readonly setting?: CallHook;
  /** For the wrong picture only, as is the next. */
  readonly tamper?: CallHook;
  /** Runs once the frame is recorded, before it is submitted. */
  readonly spoil?: (made: Made) => void;
}

type PipelineInfo = vk.VkGraphicsPipelineCreateInfo;

const inPipeline = (changes: (info: PipelineInfo) => Partial<PipelineInfo>): CallHook =>
  changing('vkCreateGraphicsPipelines', 'pCreateInfos', changes);

const rasterizing = (changes: vk.VkPipelineRasterizationStateCreateInfo): CallHook =>
  inPipeline((info) => ({ pRasterizationState: { ...info.pRasterizationState, ...changes } }));

const blendingBy = (srcColorBlendFactor: vk.VkBlendFactor): Partial<PipelineInfo> => ({
  pColorBlendState: {
    pAttachments: [{ ...PREMULTIPLIED, srcColorBlendFactor, colorWriteMask: 0b1111 }],
  },
});

const HALF_OPAQUE = {
  pMapEntries: [{ constantID: FRAGMENT.constants.OPACITY, offset: 0, size: 4 }],
  pData: new Uint8Array(Float32Array.of(0.5).buffer),
};

export const COMPARED_SIZE = { width: 360, height: 240 };

/** Draws the triangle again, smaller, to the right, and at the far end of the depth range. */
const addingOneBehind: CallHook = ({ name, args }, proceed) => {
  const output = proceed();
  if (name !== 'vkCmdDraw' || args.firstInstance !== 0) return output;
  const commands = args.commandBuffer as vk.VkCommandBuffer;
  const { width, height } = COMPARED_SIZE;
  const place = { x: 0.3 * width, y: 0.1 * height, width: 0.7 * width, height: 0.7 * height };
  vk.vkCmdSetViewport(commands, 0, [{ ...place, minDepth: 0.99, maxDepth: 1 }]);
  vk.vkCmdDraw(commands, 3, 1, 0, 1);
  return output;
};

export const SILENT_MISTAKES: Record<string, SilentMistake> = {
  winding: {
    stage: 'pipeline',
    title: 'The wrong winding',
    explanation:
      'We told the pipeline that front faces run clockwise. On the screen our vertices run counter-clockwise, so the triangle counts as a back face and is culled.',
    fix: 'Match frontFace to your models. Anything that mirrors, such as flipping Y, reverses the winding. When nothing shows, try CULL_MODE_NONE first.',
    tamper: rasterizing({ frontFace: VK.FRONT_FACE_CLOCKWISE }),
  },
  'flipped-y': {
    stage: 'buffers',
    title: "OpenGL's projection, with Y left as it is",
    explanation:
      "We put an OpenGL-style projection in the uniforms. Its Y points up, and Y in Vulkan's clip space points down. Culling is off in both pictures: the flip also reverses the winding, so the triangle would vanish.",
    fix: "Negate the projection's [1][1], or give the viewport a negative height.",
    setting: rasterizing({ cullMode: VK.CULL_MODE_NONE }),
    spoil({ uniforms }) {
      for (const matrix of uniforms[0].block.toClip)
        for (let y = 1; y < 16; y += 4) matrix[y] *= -1;
    },
  },
  'no-depth-test': {
    stage: 'pipeline',
    title: 'No depth test',
    explanation:
      'We left depthTestEnable false. Both pictures draw a second, smaller triangle behind the first, and after it. With no test, what is drawn last wins.',
    fix: 'A depth attachment does nothing by itself. Set depthTestEnable, depthWriteEnable and depthCompareOp.',
    setting: addingOneBehind,
    tamper: inPipeline(() => ({ pDepthStencilState: { depthTestEnable: false } })),
  },
  'straight-alpha': {
    stage: 'pipeline',
    title: 'Straight alpha under premultiplied factors',
    explanation:
      'In both pictures the shader writes its full colour with an alpha of 0.5. We blended it with the source factor ONE, which expects a colour already multiplied by its alpha. It glows, where it should fade.',
    fix: 'Use the source factor SRC_ALPHA, or better, multiply the colour by its alpha in the shader.',
    setting: inPipeline(({ pStages = [] }) => ({
      ...blendingBy(VK.BLEND_FACTOR_SRC_ALPHA),
      pStages: pStages.with(1, { ...pStages[1], pSpecializationInfo: HALF_OPAQUE }),
    })),
    tamper: inPipeline(() => blendingBy(VK.BLEND_FACTOR_ONE)),
  },
  'unorm-texture': {
    stage: 'texture',
    title: 'UNORM for an sRGB texture',
    explanation:
      'We gave the checker a UNORM format. Its bytes are encoded as sRGB, and the sampler now hands them over as if they were linear light. They are encoded again on output, which washes the dark squares out.',
    fix: 'Give textures of colour an SRGB format. Keep UNORM for data, such as normals and roughness.',
    tamper({ args }, proceed) {
      const info = args.pCreateInfo as { format?: vk.VkFormat } | undefined;
      if (info?.format === VK.FORMAT_R8G8B8A8_SRGB)
        args.pCreateInfo = { ...info, format: VK.FORMAT_R8G8B8A8_UNORM };
      return proceed();
    },
  },
};

/** Every mistake of either kind, by its name. */
export const LESSONS: Record<string, Lesson> = { ...MISTAKES, ...SILENT_MISTAKES };
