import type { Scope } from '../core/scope.ts';
import { mebibytes } from '../core/text.ts';
import { FRAMES_IN_FLIGHT } from '../gpu/frame.ts';
import { chooseMemoryType, type Residence } from '../gpu/memory.ts';
import { memoryAt } from '../native/ffi.ts';
import {
  VK,
  vkAllocateCommandBuffers,
  vkAllocateMemory,
  vkBeginCommandBuffer,
  vkBindBufferMemory,
  vkCmdCopyBuffer,
  vkCmdPipelineBarrier2,
  vkCreateBuffer,
  vkCreateCommandPool,
  vkCreateFence,
  vkEndCommandBuffer,
  vkGetBufferMemoryRequirements,
  vkMapMemory,
  vkQueueSubmit2,
  vkWaitForFences,
  type VkBuffer,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { HasDevice } from './05-device.ts';
import { VERTEX } from './09-shaders.ts';
import type { Stage } from './stage.ts';

export interface HasBuffers {
  readonly vertices: VkBuffer;
  /** One for each frame in flight, so that we never write what the device is reading. */
  readonly uniforms: readonly { readonly buffer: VkBuffer; readonly block: VERTEX.Eyes }[];
}

type Needs = HasPhysicalDevice & HasDevice;

// Texture coordinates run outside 0 to 1, where the sampler's addressing decides.
// prettier-ignore
const TRIANGLE = Float32Array.of(
  // x, y, z       red, green, blue   u, v
   0,  0.866, 0,   1, 0, 0,            0.5,  -0.05,
  -1, -0.866, 0,   0, 1, 0,           -0.25,  1.25,
   1, -0.866, 0,   0, 0, 1,            1.25,  1.25,
);

/** A timeout that stands for none. */
export const FOR_EVER = 2n ** 64n - 1n;

function createBuffer(
  { device, objects, facts }: Needs,
  scope: Scope,
  label: string,
  { size, usage, residence }: { size: number; usage: number; residence: Residence },
) {
  const buffer = objects.own(scope, 'VkBuffer', label, vkCreateBuffer(device, { size, usage }));
  const needed = vkGetBufferMemoryRequirements(device, buffer);
  const memoryTypeIndex = chooseMemoryType(facts.memoryTypes, needed.memoryTypeBits, residence);
  const memory = vkAllocateMemory(device, { allocationSize: needed.size, memoryTypeIndex });
  objects.own(scope, 'VkDeviceMemory', label, memory);
  vkBindBufferMemory(device, buffer, memory, 0);
  // The memory that we map is coherent: what is written reaches the device with no further call.
  const map = (): ArrayBuffer => memoryAt(vkMapMemory(device, memory, 0, size, 0), size);
  return { buffer, map };
}

/** Puts `data` in a staging buffer, runs the commands that `copy` records, and waits for them. */
export function upload(
  input: Needs,
  scope: Scope,
  data: Uint8Array,
  copy: (commands: VkCommandBuffer, staging: VkBuffer) => void,
): void {
  const { device, objects, queue, queueFamily } = input;
  const brief = scope.child('upload');
  const usage = VK.BUFFER_USAGE_TRANSFER_SRC_BIT;
  const staging = createBuffer(input, brief, 'staging', {
    size: data.length,
    usage,
    residence: 'upload',
  });
  new Uint8Array(staging.map()).set(data);

  // Even a copy is a command, which the device runs later. Stages 14 and 15 say more of these.
  const commandPool = vkCreateCommandPool(device, { queueFamilyIndex: queueFamily });
  objects.own(brief, 'VkCommandPool', 'upload', commandPool);
  const [commands] = vkAllocateCommandBuffers(device, { commandPool, commandBufferCount: 1 });
  vkBeginCommandBuffer(commands, { flags: VK.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT });
  copy(commands, staging.buffer);
  vkEndCommandBuffer(commands);

  const done = objects.own(brief, 'VkFence', 'upload', vkCreateFence(device, {}));
  vkQueueSubmit2(queue, [{ pCommandBufferInfos: [{ commandBuffer: commands }] }], done);
  vkWaitForFences(device, [done], true, FOR_EVER);
  brief.close();
}

const PROPERTIES = [
  [VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 'device-local'],
  [VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT, 'host-visible'],
  [VK.MEMORY_PROPERTY_HOST_COHERENT_BIT, 'coherent'],
  [VK.MEMORY_PROPERTY_HOST_CACHED_BIT, 'cached'],
] as const;

export const buffersStage: Stage<Needs, HasBuffers> = {
  name: 'buffers',
  chapter: 'Vertex buffer creation; Staging buffer; Descriptor layout and buffer',
  explanation:
    "A buffer has no memory until we allocate some and bind it. A GPU's fastest memory is " +
    'often hidden from the CPU, so the vertices are written to a staging buffer that both can ' +
    'see and copied across. Uniforms change every frame, and stay where the CPU can write them.',

  run(input, scope) {
    const size = TRIANGLE.byteLength;
    const { buffer: vertices } = createBuffer(input, scope, 'vertices', {
      size,
      usage: VK.BUFFER_USAGE_VERTEX_BUFFER_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT,
      residence: 'device',
    });
    upload(input, scope, new Uint8Array(TRIANGLE.buffer), (commands, staging) => {
      vkCmdCopyBuffer(commands, staging, vertices, [{ size }]);
      // Commands overlap unless a barrier orders them. This one reads: copy first, then fetch vertices.
      const barrier = {
        srcStageMask: VK.PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
        srcAccessMask: VK.ACCESS_2_TRANSFER_WRITE_BIT,
        dstStageMask: VK.PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
        dstAccessMask: VK.ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT,
      };
      vkCmdPipelineBarrier2(commands, { pMemoryBarriers: [barrier] });
    });

    const uniforms = Array.from({ length: FRAMES_IN_FLIGHT }, (_, slot) => {
      const { buffer, map } = createBuffer(input, scope, `uniforms ${slot}`, {
        size: VERTEX.Eyes.bytes,
        usage: VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT,
        residence: 'upload',
      });
      return { buffer, block: new VERTEX.Eyes(map()) };
    });
    return { vertices, uniforms };
  },

  describe: ({ facts }) => ({
    'memory types': facts.memoryTypes.map(({ flags, heapBytes }, index) => {
      const words = PROPERTIES.filter(([bit]) => flags & bit).map(([, word]) => word);
      return `${index}: ${words.join(', ') || 'plain'}; heap of ${mebibytes(heapBytes)}`;
    }),
  }),
};
