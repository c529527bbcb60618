import { createCommandBuffer, type PooledCommands } from '../gpu/commands.ts';
import { FRAMES_IN_FLIGHT } from '../gpu/frame.ts';
import { PassTimer } from '../gpu/pass-timer.ts';
import type { HasDevice } from './05-device.ts';
import type { Stage } from './stage.ts';

export interface HasCommands {
  readonly commandBuffers: readonly PooledCommands[];
  readonly timers: readonly PassTimer[];
}

export const commandsStage: Stage<HasDevice, HasCommands> = {
  name: 'commands',
  chapter: 'Command buffers',
  explanation:
    'A vkCmd call draws nothing. It is recorded into a command buffer, and runs when that is ' +
    'submitted to a queue. There are two, so that the CPU can record the next frame while the ' +
    'device runs the last. Each has timestamp queries, which time its passes.',

  run({ gpu }, scope) {
    const commandBuffers = Array.from({ length: FRAMES_IN_FLIGHT }, (_, slot) =>
      createCommandBuffer(gpu, scope, `frame ${slot}`),
    );
    const timers = commandBuffers.map(({ commands }) => new PassTimer(gpu, scope, commands));
    return { commandBuffers, timers };
  },

  describe: ({ gpu, commandBuffers }) => ({
    'frames in flight': commandBuffers.length,
    'timestamp bits': gpu.facts.queueFamilies[gpu.queueFamily].timestampBits,
  }),
};
