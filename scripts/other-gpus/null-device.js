// RADV's null device has the real compiler, and crashes on images. So this hook lets through only
// what a pipeline needs, and answers the rest itself: vitrail runs as usual, and nothing is drawn.
import { addressOf } from '../../dist/native/ffi.js';
import { VK } from '../../dist/native/vulkan.js';

const REAL =
  /^vk(Create|Destroy)(Device|ShaderModule|DescriptorSetLayout|PipelineLayout|\w*Pipelines?)$/;

/** It lists no memory of its own. */
const MEMORY = {
  memoryTypeCount: 1,
  memoryTypes: [
    {
      heapIndex: 0,
      propertyFlags:
        VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
        VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK.MEMORY_PROPERTY_HOST_COHERENT_BIT,
    },
  ],
  memoryHeapCount: 1,
  memoryHeaps: [{ size: 2 ** 32, flags: 0 }],
};

export function pipelinesOnly() {
  let lastHandle = 0n;
  const sizes = new Map();
  const mapped = new Map();
  function create(size) {
    sizes.set(++lastHandle, size);
    return lastHandle;
  }
  const requiring = (size) => ({ size, alignment: 256, memoryTypeBits: 0xffffffff });
  const answers = {
    vkGetPhysicalDeviceMemoryProperties: () => MEMORY,
    vkGetDeviceQueue: () => create(),
    vkCreateBuffer: ({ pCreateInfo }) => create(pCreateInfo.size),
    vkGetBufferMemoryRequirements: ({ buffer }) => requiring(sizes.get(buffer)),
    vkGetImageMemoryRequirements: () => requiring(256),
    vkAllocateMemory: ({ pAllocateInfo }) => create(pAllocateInfo.allocationSize),
    vkMapMemory({ memory }) {
      mapped.set(memory, new ArrayBuffer(sizes.get(memory)));
      return BigInt(addressOf(mapped.get(memory)));
    },
    vkAllocateDescriptorSets: ({ pAllocateInfo }) => pAllocateInfo.pSetLayouts.map(() => create()),
    vkAllocateCommandBuffers: ({ pAllocateInfo }) =>
      Array.from({ length: pAllocateInfo.commandBufferCount }, () => create()),
  };
  return ({ name, args }, proceed) => {
    if (name in answers) return answers[name](args);
    const isForDevice = ['device', 'queue', 'commandBuffer'].some((owner) => owner in args);
    if (!isForDevice || REAL.test(name)) return proceed();
    return name.startsWith('vkCreate') ? create() : VK.SUCCESS;
  };
}
