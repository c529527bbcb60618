import { FRAMES_IN_FLIGHT } from '../gpu/frame.ts';
import {
  VK,
  vkAllocateCommandBuffers,
  vkCreateCommandPool,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { HasDevice } from './05-device.ts';
import type { Stage } from './stage.ts';

export interface HasCommands {
  readonly commandBuffers: readonly VkCommandBuffer[];
}

export const commandsStage: Stage<HasPhysicalDevice & HasDevice, HasCommands> = {
  name: 'commands',
  chapter: 'Command buffers',
  explanation:
    'A vkCmd call draws nothing. It is recorded into a command buffer, and runs when that is ' +
    'submitted to a queue. There are two, so that the CPU can record the next frame while the ' +
    'device runs the last. Their memory comes from a pool, which serves one family of queues.',

  run({ device, objects, queueFamily }, scope) {
    const commandPool = vkCreateCommandPool(device, {
      // With this, beginning a command buffer again throws away what it held.
      flags: VK.COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      queueFamilyIndex: queueFamily,
    });
    objects.own(scope, 'VkCommandPool', 'frames', commandPool);
    const commandBuffers = vkAllocateCommandBuffers(device, {
      commandPool,
      level: VK.COMMAND_BUFFER_LEVEL_PRIMARY,
      commandBufferCount: FRAMES_IN_FLIGHT,
    });
    commandBuffers.forEach((each, slot) =>
      objects.list(scope, 'VkCommandBuffer', `frame ${slot}`, each),
    );
    return { commandBuffers };
  },

  describe: ({ facts, queueFamily, commandBuffers }) => ({
    'frames in flight': commandBuffers.length,
    'timestamp bits': facts.timestampBits[queueFamily],
  }),
};
